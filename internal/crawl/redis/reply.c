/* Acting on what lua/update.lua returns. */
#include "base/clock.h"
#include "base/error.h"
#include "crawl/redis/member.h"

enum {
    PART_STATE,
    PART_NEWS,
    PART_PAUSES,
    PART_TURNS,
    PART_ENTRIES,
    PART_COUNT
};

enum {
    STATE_FINISHED,
    STATE_LOST,
    STATE_CUT,
    STATE_FINDINGS,
    STATE_LEVEL,
    STATE_BACKLOG,
    STATE_PAGES,
    STATE_ERRORS,
};

enum {
    MAX_ROUND_TRIP_MS = 500
};

static sm_status fail_as_damaged(sm_member *member, sm_error *error)
{
    return sm_fail(error, SM_ERR_FORMAT,
                   "the shared crawl %s holds something that this version did not write",
                   sm_buf_text(&member->update.redis.name));
}

static sm_status read_news(sm_member *member, const redisReply *news, sm_error *error)
{
    const sm_frontier_host *host = member->host;
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < news->elements; i++)
        status = host->learn(host->context, sm_redis_text(news, i), error);
    member->update.news_known += (int64_t)news->elements;
    return status;
}

/* Work that was finished after its lease was lost will be handed out again, perhaps to us. */
static sm_status remove_acknowledgements(sm_member *member, sm_error *error)
{
    const sm_acknowledgement *sent = (const sm_acknowledgement *)(void *)member->durable.data;
    size_t count = member->update.acknowledgements;
    sm_status status = SM_OK;
    for (size_t i = 0; member->has_lost_leases && status == SM_OK && i < count; i++) {
        if (!sent[i].is_repeat)
            status = sm_member_note_done(member, sent[i].id, sent[i].is_page, error);
    }
    sm_buf_drop(&member->durable, count * sizeof *sent);
    member->unreported -= count;
    return status;
}

/* Those that sites asked of other processes. */
static sm_status read_pauses(sm_member *member, const redisReply *pauses, int64_t now_us,
                             sm_error *error)
{
    for (size_t i = 0; i < pauses->elements; i += 2) {
        sm_host *host =
            sm_hosts_for_site(&member->scheduler.hosts, sm_redis_text(pauses, i), SM_ENTRY_PAGE);
        if (!host)
            return sm_fail_memory(error);
        sm_pace_pause(&host->pace, now_us + sm_redis_number(pauses, i + 1));
    }
    return SM_OK;
}

static sm_status schedule(sm_member *member, sm_entry *entry, sm_receipt *receipt, bool is_cut,
                          sm_error *error)
{
    bool is_fresh = !(entry->flags & (SM_ENTRY_REPEAT | SM_ENTRY_AGAIN));
    bool is_done = false;
    sm_visit visit = {.id = entry->id, .mark = SM_MARK_CLAIMED};
    sm_status status = member->visited.ops->raise(member->visited.self, &visit, 1, error);
    if (status == SM_OK && is_fresh)
        status = sm_member_recall_done(member, entry->id, &is_done, &receipt->was_recorded, error);
    if (status != SM_OK)
        return status;

    /* Deferring an entry finished its earlier lease, but not its URL. */
    if (is_done && (receipt->was_recorded || !(entry->flags & SM_ENTRY_DEFERRED)))
        entry->flags = (entry->flags | SM_ENTRY_REPEAT) & ~SM_ENTRY_START;
    else if (is_cut && is_fresh && entry->skip == SM_SKIP_NONE)
        entry->skip = SM_SKIP_LIMIT;
    return sm_scheduler_push(&member->scheduler, entry,
                             (sm_str){(const char *)receipt, sizeof *receipt}, error);
}

static sm_status read_entries(sm_member *member, const redisReply *entries, bool is_cut,
                              sm_error *error)
{
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < entries->elements; i += 4) {
        sm_receipt receipt = {.stream = (uint8_t)sm_redis_number(entries, i)};
        sm_str stream_id = sm_redis_text(entries, i + 1);
        sm_unpacker from = {.rest = sm_redis_text(entries, i + 3)};
        sm_entry entry;
        sm_entry_unpack(&from, &entry);
        if (from.failed || from.rest.len || entry.kind > SM_ENTRY_SITEMAP ||
            entry.skip >= SM_SKIP_REASON_COUNT || !stream_id.len ||
            stream_id.len >= sizeof receipt.stream_id)
            return fail_as_damaged(member, error);
        memcpy(receipt.stream_id, stream_id.ptr, stream_id.len);
        if (sm_str_equal(sm_redis_text(entries, i + 2), SM_STR("repeat")))
            entry.flags |= SM_ENTRY_REPEAT;
        if (sm_str_equal(sm_redis_text(entries, i + 2), SM_STR("refused")))
            entry.skip = SM_SKIP_TRAP;
        status = schedule(member, &entry, &receipt, is_cut, error);
    }
    member->may_get_more = entries->elements && member->backlog;
    return status;
}

static void read_state(sm_member *member, const redisReply *state)
{
    member->leases_end_us = member->update.sent_us + member->lease_us;
    member->is_finished = sm_redis_number(state, STATE_FINISHED);
    member->has_lost_leases |= sm_redis_number(state, STATE_LOST) != 0;
    member->level = (uint32_t)sm_redis_number(state, STATE_LEVEL);
    member->backlog = (uint64_t)sm_redis_number(state, STATE_BACKLOG);
    member->backlog_peak = SM_MAX(member->backlog_peak, member->backlog);
    member->pages = (uint64_t)sm_redis_number(state, STATE_PAGES);
    member->errors = (uint64_t)sm_redis_number(state, STATE_ERRORS);
}

static sm_status read_work(sm_member *member, const redisReply *reply, int64_t now_us,
                           sm_error *error)
{
    const redisReply *state = sm_redis_item(reply, PART_STATE);
    read_state(member, state);
    sm_status status = remove_acknowledgements(member, error);
    if (member->has_lost_leases && sm_scheduler_is_idle(&member->scheduler) && !member->unreported)
        member->has_lost_leases = false;
    if (status == SM_OK)
        status = read_pauses(member, sm_redis_item(reply, PART_PAUSES), now_us, error);
    sm_member_read_turns(member, sm_redis_item(reply, PART_TURNS), now_us);
    if (status == SM_OK)
        status = read_entries(member, sm_redis_item(reply, PART_ENTRIES),
                              sm_redis_number(state, STATE_CUT), error);
    return status;
}

sm_status sm_member_read_reply(sm_member *member, sm_error *error)
{
    const sm_frontier_host *host = member->host;
    const redisReply *reply = member->update.redis.reply;
    const redisReply *state = sm_redis_item(reply, PART_STATE);
    int64_t now_us = sm_now_us();
    member->update.round_trip_us =
        SM_MIN(now_us - member->update.sent_us, MAX_ROUND_TRIP_MS * SM_US_PER_MS);
    if (reply->elements != PART_COUNT)
        return fail_as_damaged(member, error);
    if (sm_redis_number(state, STATE_LOST))
        sm_member_notify(member,
                         "this process was silent for too long, and its work went to others");

    /* These two come first, as they decide the scope of the entries and how the crawl ends. */
    host->pool_findings(host->context, (unsigned)sm_redis_number(state, STATE_FINDINGS));
    sm_status status = read_news(member, sm_redis_item(reply, PART_NEWS), error);
    if (status != SM_OK)
        return status;

    pthread_mutex_lock(&member->lock);
    status = read_work(member, reply, now_us, error);
    bool should_wake = member->is_finished || member->has_lost_leases ||
                       (member->has_idle_jobs && member->scheduler.queued);
    pthread_mutex_unlock(&member->lock);
    if (should_wake)
        host->wake(host->context);
    return status;
}
