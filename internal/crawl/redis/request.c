/* The arguments of an update, in the order in which lua/update.lua reads them. */
#include "base/clock.h"
#include "base/error.h"
#include "crawl/redis/member.h"

/* ROUTES in the script. */
typedef enum route {
    ROUTE_LINK,
    ROUTE_SHORTCUT,
    ROUTE_CHAIN,
    ROUTE_AGAIN,
    ROUTE_PASSED,
    ROUTE_DEFERRED,
} route;

static route route_of(const sm_entry *entry)
{
    if (entry->flags & SM_ENTRY_DEFERRED)
        return ROUTE_DEFERRED;
    if (entry->skip != SM_SKIP_NONE)
        return ROUTE_PASSED;
    if (entry->flags & SM_ENTRY_AGAIN)
        return ROUTE_AGAIN;
    if (entry->chain.len)
        return ROUTE_CHAIN;
    return entry->flags & SM_ENTRY_SHORTCUT ? ROUTE_SHORTCUT : ROUTE_LINK;
}

static void add_header(sm_member *member, bool leaving)
{
    sm_update_state *update = &member->update;
    sm_redis_command *request = &update->request;
    const sm_frontier_host *host = member->host;
    bool ready = sm_member_is_ready(member) && !member->is_leaving;
    sm_redis_add_text(request, member->name);
    sm_redis_add_number(request, ++update->number);
    sm_redis_add_number(request, member->lease_us);
    sm_redis_add_text(request, leaving ? "leaving" : ready ? "ready" : "busy");
    sm_redis_add_number(request, member->outbox.count > SM_UPDATE_BATCH);
    sm_redis_add_number(request, (int64_t)sm_member_entries_wanted(member));
    sm_redis_add_number(request, (int64_t)(member->scheduler.queued + member->scheduler.unsettled));
    sm_redis_add_number(request, host->pool_findings(host->context, 0));
    sm_redis_add_number(request, update->news_known);
    uint64_t errors = member->is_open ? *host->errors : 0;
    sm_redis_add_number(request, (int64_t)(errors - member->errors_told));
    member->errors_told = errors;
}

static void add_news(sm_member *member)
{
    for (sm_unpacker from = {.rest = sm_buf_str(&member->news)}; from.rest.len;)
        sm_redis_add(&member->update.request, sm_unpack_str(&from));
    sm_redis_end_list(&member->update.request);
    sm_buf_reset(&member->news);
}

static void add_entry(sm_member *member, sm_str packed)
{
    sm_entry entry;
    sm_entry_unpack(&(sm_unpacker){.rest = packed}, &entry);
    uint32_t level = member->host->config->depth == SM_UNLIMITED ? 0 : sm_entry_level(&entry);
    uint32_t wire_level = htole32(level);

    sm_buf *item = &member->update.scratch;
    item->len = 0;
    sm_buf_add_char(item, (char)route_of(&entry));
    sm_buf_append(item, &wire_level, sizeof wire_level);
    sm_buf_add(item, packed);
    sm_redis_add(&member->update.request, sm_buf_str(item));
}

static sm_status add_entries(sm_member *member, sm_error *error)
{
    for (size_t i = 0; i < SM_UPDATE_BATCH && member->outbox.count; i++) {
        sm_str packed;
        sm_status status = sm_spool_pop(&member->outbox, &member->scheduler.spill, &packed, error);
        if (status != SM_OK)
            return status;
        add_entry(member, packed);
    }
    sm_redis_end_list(&member->update.request);
    return SM_OK;
}

/* They stay in `durable` until the reply says whether they counted. */
static void add_acknowledgements(sm_member *member)
{
    sm_redis_command *request = &member->update.request;
    const sm_acknowledgement *all = (const sm_acknowledgement *)(void *)member->durable.data;
    size_t most = SM_MIN(member->durable.len / sizeof *all, SM_UPDATE_BATCH);
    uint64_t sent_count = member->added_count - member->outbox.count;
    size_t count = 0;
    for (; count < most && all[count].added_count <= sent_count; count++) {
        sm_redis_add_text(request, all[count].receipt.stream_id);
        sm_redis_add_number(request, all[count].receipt.stream);
        sm_redis_add_text(request, all[count].is_page ? "page" : "other");
    }
    sm_redis_end_list(request);
    member->update.acknowledgements = count;
}

static void add_pauses(sm_member *member, int64_t now_us)
{
    sm_redis_command *request = &member->update.request;
    for (sm_unpacker from = {.rest = sm_buf_str(&member->pauses)}; from.rest.len;) {
        sm_redis_add(request, sm_unpack_str(&from));
        sm_redis_add_number(request, (int64_t)sm_unpack_number(&from) - now_us);
    }
    sm_redis_end_list(request);
    sm_buf_reset(&member->pauses);
}

sm_status sm_member_write_request(sm_member *member, bool leaving, sm_error *error)
{
    sm_update_state *update = &member->update;
    sm_buf_reset(&update->request.arguments);
    update->request.count = 0;

    SM_LOCK_SCOPE(&member->lock);
    update->sent_us = sm_now_us();
    add_header(member, leaving);
    add_news(member);
    sm_status status = add_entries(member, error);
    add_acknowledgements(member);
    add_pauses(member, update->sent_us);
    sm_member_add_ended_turns(member);
    sm_member_add_turn_requests(member);
    return update->scratch.failed || update->held_turns.failed ? sm_fail_memory(error) : status;
}
