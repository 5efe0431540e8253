/* The thread that talks to Redis: one update at a time, each with all that is pending. */
#include "base/clock.h"
#include "crawl/redis/member.h"
#include "crawl/redis/scripts.h"

enum {
    BATCHING_MS = 10,   /* while there is output that is not urgent */
    POLLING_MS = 25,    /* while waiting for entries */
    HEARTBEAT_MS = 50,  /* which also bounds how late a process learns of a pause */
    RECONNECT_MS = 100, /* well within the shortest lease */
};

static int64_t interval_ms(const sm_member *member)
{
    const sm_scheduler *scheduler = &member->scheduler;
    bool has_output = member->outbox.count || member->durable.len;
    bool wants_entries = sm_member_entries_wanted(member) > 0;
    bool is_out_of_work = member->has_idle_jobs && scheduler->queued == 0;
    if (member->is_leaving || member->pauses.len || member->news.len || scheduler->hosts.turnless ||
        member->outbox.count >= SM_UPDATE_BATCH)
        return 0;
    if (is_out_of_work && wants_entries && (has_output || member->may_get_more))
        return scheduler->unsettled ? 1 : 0;
    if (has_output || (wants_entries && member->may_get_more))
        return BATCHING_MS;
    return wants_entries ? POLLING_MS : HEARTBEAT_MS;
}

static int64_t due_us(const sm_member *member)
{
    return member->update.sent_us + interval_ms(member) * SM_US_PER_MS;
}

void sm_member_reschedule(sm_member *member)
{
    if (member->update_due_us && due_us(member) < member->update_due_us) {
        member->update_due_us = 0;
        pthread_cond_signal(&member->update_needed);
    }
}

/* Returns whether this update is the last. */
static bool wait_until_due(sm_member *member)
{
    SM_LOCK_SCOPE(&member->lock);
    while ((member->update_due_us = due_us(member)) > sm_now_us())
        sm_member_wait(member, &member->update_needed, member->update_due_us);
    member->update_due_us = 0;
    return member->is_leaving && member->outbox.count <= SM_UPDATE_BATCH &&
           member->durable.len <= SM_UPDATE_BATCH * sizeof(sm_acknowledgement);
}

/* Returns false if the process is leaving. */
static bool wait_to_retry(sm_member *member)
{
    SM_LOCK_SCOPE(&member->lock);
    if (!member->is_leaving)
        sm_member_wait(member, &member->update_needed, sm_now_us() + RECONNECT_MS * SM_US_PER_MS);
    return !member->is_leaving;
}

static sm_status send_request(sm_member *member, sm_error *error)
{
    sm_update_state *update = &member->update;
    return sm_redis_run(&update->redis, sm_redis_update_script, &update->request, error);
}

/* Sends the same request until Redis answers, or the process leaves, or --outage-wait is over. */
static sm_status retry_during_outage(sm_member *member, sm_status status, sm_error *error)
{
    const sm_redis *redis = &member->update.redis;
    double wait_s = member->host->config->outage_wait_s;
    int64_t since_us = sm_now_us();
    sm_member_notify(member, "%s; waiting up to %g s", error->message, wait_s);
    while (redis->is_unavailable && wait_to_retry(member)) {
        status = send_request(member, error);
        if (redis->is_unavailable && (double)(sm_now_us() - since_us) >= wait_s * SM_US_PER_S)
            return sm_fail(error, status, "%s; it stayed away for %g s", error->message, wait_s);
    }
    if (status == SM_OK)
        sm_member_notify(member, "Redis is back");
    return status;
}

static sm_status run_update(sm_member *member, bool is_last, sm_error *error)
{
    sm_status status = sm_member_write_request(member, is_last, error);
    if (status != SM_OK)
        return status;
    status = send_request(member, error);
    if (member->update.redis.is_unavailable)
        status = retry_during_outage(member, status, error);
    return status == SM_OK ? sm_member_read_reply(member, error) : status;
}

void *sm_member_update_main(void *self)
{
    sm_member *member = self;
    sm_error error;
    sm_status status = SM_OK;
    for (bool is_last = false; status == SM_OK && !is_last && !member->is_finished;) {
        is_last = wait_until_due(member);
        status = run_update(member, is_last, &error);
    }
    if (status == SM_OK)
        return NULL;
    if (member->update.redis.is_unavailable && !wait_to_retry(member))
        sm_member_notify(member, "leaving without Redis: this process's work returns to the others "
                                 "when its lease runs out");
    else
        sm_member_fail(member, status, &error);
    return NULL;
}
