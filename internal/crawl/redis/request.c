/* The arguments of an exchange, in the order in which lua/exchange.lua reads them. */
#include "base/clock.h"
#include "base/error.h"
#include "crawl/frontier/turns.h"
#include "crawl/redis/member.h"

/* WAYS in the script. */
typedef enum way {
    WAY_LINK,
    WAY_SHORTCUT,
    WAY_CHAIN,
    WAY_AGAIN,
    WAY_PASSED,
} way;

static way way_of(const sm_entry *entry)
{
    if (entry->skip != SM_SKIP_NONE)
        return WAY_PASSED;
    if (entry->flags & SM_ENTRY_AGAIN)
        return WAY_AGAIN;
    if (entry->chain.len)
        return WAY_CHAIN;
    return entry->flags & SM_ENTRY_SHORTCUT ? WAY_SHORTCUT : WAY_LINK;
}

static void add_header(sm_member *member, bool leaving)
{
    sm_link_state *link = &member->link;
    sm_redis_command *request = &link->request;
    const sm_frontier_host *host = member->host;
    bool ready = sm_member_is_ready(member) && !member->is_leaving;
    sm_redis_add_text(request, member->name);
    sm_redis_add_number(request, ++link->number);
    sm_redis_add_number(request, member->lease_us);
    sm_redis_add_text(request, leaving ? "leaving" : ready ? "ready" : "busy");
    sm_redis_add_number(request, member->outbox.count > SM_EXCHANGE_BATCH);
    sm_redis_add_number(request, (int64_t)sm_member_appetite(member));
    sm_redis_add_number(request, (int64_t)(member->scheduler.queued + member->scheduler.unsettled));
    sm_redis_add_number(request, host->pool_findings(host->context, 0));
    sm_redis_add_number(request, link->news_known);
}

static void add_news(sm_member *member)
{
    for (sm_unpacker from = {.rest = sm_buf_str(&member->news)}; from.rest.len;)
        sm_redis_add(&member->link.request, sm_unpack_str(&from));
    sm_redis_end_list(&member->link.request);
    sm_buf_reset(&member->news);
}

static void add_entry(sm_member *member, sm_str packed)
{
    sm_entry entry;
    sm_entry_unpack(&(sm_unpacker){.rest = packed}, &entry);
    uint32_t level = member->host->config->depth == SM_UNLIMITED ? 0 : sm_entry_level(&entry);
    uint32_t wire_level = htole32(level);

    sm_buf *item = &member->link.scratch;
    item->len = 0;
    sm_buf_add_char(item, (char)way_of(&entry));
    sm_buf_append(item, &wire_level, sizeof wire_level);
    sm_buf_add(item, packed);
    sm_redis_add(&member->link.request, sm_buf_str(item));
}

static sm_status add_entries(sm_member *member, sm_error *error)
{
    for (size_t i = 0; i < SM_EXCHANGE_BATCH && member->outbox.count; i++) {
        sm_str packed;
        sm_status status = sm_spool_pop(&member->outbox, &member->scheduler.spill, &packed, error);
        if (status != SM_OK)
            return status;
        add_entry(member, packed);
    }
    sm_redis_end_list(&member->link.request);
    return SM_OK;
}

/* They stay in `durable` until the reply says whether they counted. */
static void add_acknowledgements(sm_member *member)
{
    sm_redis_command *request = &member->link.request;
    const sm_acknowledgement *all = (const sm_acknowledgement *)(void *)member->durable.data;
    size_t most = SM_MIN(member->durable.len / sizeof *all, SM_EXCHANGE_BATCH);
    uint64_t sent_count = member->added_count - member->outbox.count;
    size_t count = 0;
    for (; count < most && all[count].added_count <= sent_count; count++) {
        sm_redis_add_text(request, all[count].receipt.stream_id);
        sm_redis_add_number(request, all[count].receipt.stream);
        sm_redis_add_text(request, all[count].is_page ? "page" : "other");
    }
    sm_redis_end_list(request);
    member->link.acknowledgements = count;
}

static void add_pauses(sm_member *member, int64_t now_us)
{
    sm_redis_command *request = &member->link.request;
    for (sm_unpacker from = {.rest = sm_buf_str(&member->pauses)}; from.rest.len;) {
        sm_redis_add(request, sm_unpack_str(&from));
        sm_redis_add_number(request, (int64_t)sm_unpack_number(&from) - now_us);
    }
    sm_redis_end_list(request);
    sm_buf_reset(&member->pauses);
}

static void add_ended_turns(sm_member *member, int64_t now_us)
{
    sm_link_state *link = &member->link;
    sm_buf *still_held = &link->scratch;
    still_held->len = 0;
    for (sm_unpacker from = {.rest = sm_buf_str(&link->held_turns)}; from.rest.len;) {
        sm_str site = sm_unpack_str(&from);
        int64_t free_us = sm_turns_end_us(&member->scheduler.hosts, site, now_us);
        if (free_us == INT64_MAX) {
            sm_pack_str(still_held, site);
        } else {
            sm_redis_add(&link->request, site);
            sm_redis_add_number(&link->request, free_us - now_us);
        }
    }
    sm_redis_end_list(&link->request);
    link->held_turns.len = 0;
    sm_buf_add(&link->held_turns, sm_buf_str(still_held));
}

static void add_wishes(sm_member *member)
{
    sm_link_state *link = &member->link;
    sm_str site;
    sm_turn_wish wish;
    while (sm_turns_take_wish(&member->scheduler.hosts, &site, &wish)) {
        sm_redis_add(&link->request, site);
        /* Not knowing when within a round trip Redis looked at its clock costs that much. */
        sm_redis_add_number(&link->request, wish.length_us + link->round_trip_us);
        sm_redis_add_number(&link->request, wish.gap_us);
        sm_redis_add_number(&link->request, member->host->config->delay_s > 0);
    }
    sm_redis_end_list(&link->request);
}

sm_status sm_member_write_request(sm_member *member, bool leaving, sm_error *error)
{
    sm_link_state *link = &member->link;
    sm_buf_reset(&link->request.arguments);
    link->request.count = 0;

    pthread_mutex_lock(&member->lock);
    link->sent_us = sm_now_us();
    add_header(member, leaving);
    add_news(member);
    sm_status status = add_entries(member, error);
    add_acknowledgements(member);
    add_pauses(member, link->sent_us);
    add_ended_turns(member, link->sent_us);
    add_wishes(member);
    pthread_mutex_unlock(&member->lock);
    return link->scratch.failed || link->held_turns.failed ? sm_fail_memory(error) : status;
}
