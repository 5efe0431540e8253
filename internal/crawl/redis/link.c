/* The thread that talks to Redis: one exchange at a time, each with all that has piled up. */
#include "base/clock.h"
#include "crawl/redis/member.h"
#include "crawl/redis/scripts.h"

enum {
    BATCHING_MS = 10,   /* while there is something to tell, and no hurry */
    POLLING_MS = 25,    /* while waiting for entries */
    HEARTBEAT_MS = 50,  /* which also bounds how late a process hears of a pause */
    RECONNECT_MS = 100, /* well within the shortest lease */
};

static int64_t interval_ms(const sm_member *member)
{
    const sm_scheduler *scheduler = &member->scheduler;
    bool has_news = member->outbox.count || member->durable.len;
    bool wants_entries = sm_member_appetite(member) > 0;
    bool is_starving = member->is_hungry && scheduler->queued == 0;
    if (member->is_leaving || member->pauses.len || member->news.len || scheduler->hosts.turnless ||
        member->outbox.count >= SM_EXCHANGE_BATCH)
        return 0;
    if (is_starving && wants_entries && (has_news || member->may_get_more))
        return scheduler->unsettled ? 1 : 0;
    if (has_news || (wants_entries && member->may_get_more))
        return BATCHING_MS;
    return wants_entries ? POLLING_MS : HEARTBEAT_MS;
}

static int64_t due_us(const sm_member *member)
{
    return member->link.sent_us + interval_ms(member) * SM_US_PER_MS;
}

void sm_member_nudge(sm_member *member)
{
    if (member->link_due_us && due_us(member) < member->link_due_us) {
        member->link_due_us = 0;
        pthread_cond_signal(&member->link_needed);
    }
}

/* Returns whether this exchange is the last. */
static bool wait_until_due(sm_member *member)
{
    pthread_mutex_lock(&member->lock);
    while ((member->link_due_us = due_us(member)) > sm_now_us())
        sm_member_wait(member, &member->link_needed, member->link_due_us);
    member->link_due_us = 0;
    bool is_last = member->is_leaving && member->outbox.count <= SM_EXCHANGE_BATCH &&
                   member->durable.len <= SM_EXCHANGE_BATCH * sizeof(sm_acknowledgement);
    pthread_mutex_unlock(&member->lock);
    return is_last;
}

/* Returns false if the process is leaving. */
static bool rest(sm_member *member)
{
    pthread_mutex_lock(&member->lock);
    if (!member->is_leaving)
        sm_member_wait(member, &member->link_needed, sm_now_us() + RECONNECT_MS * SM_US_PER_MS);
    bool stays = !member->is_leaving;
    pthread_mutex_unlock(&member->lock);
    return stays;
}

static sm_status send_request(sm_member *member, sm_error *error)
{
    sm_link_state *link = &member->link;
    return sm_redis_run(&link->redis, sm_redis_exchange_script, &link->request, error);
}

/* Sends the same request until Redis answers, or the process leaves or runs out of patience. */
static sm_status outlast_outage(sm_member *member, sm_status status, sm_error *error)
{
    const sm_redis *redis = &member->link.redis;
    double wait_s = member->host->config->outage_wait_s;
    int64_t since_us = sm_now_us();
    sm_member_say(member, "%s; waiting up to %g s", error->message, wait_s);
    while (redis->is_away && rest(member)) {
        status = send_request(member, error);
        if (redis->is_away && (double)(sm_now_us() - since_us) >= wait_s * SM_US_PER_S)
            return sm_fail(error, status, "%s; it stayed away for %g s", error->message, wait_s);
    }
    if (status == SM_OK)
        sm_member_say(member, "Redis is back");
    return status;
}

static sm_status exchange(sm_member *member, bool is_last, sm_error *error)
{
    sm_status status = sm_member_write_request(member, is_last, error);
    if (status != SM_OK)
        return status;
    status = send_request(member, error);
    if (member->link.redis.is_away)
        status = outlast_outage(member, status, error);
    return status == SM_OK ? sm_member_read_reply(member, error) : status;
}

void *sm_member_link_main(void *self)
{
    sm_member *member = self;
    sm_error error;
    sm_status status = SM_OK;
    for (bool is_last = false; status == SM_OK && !is_last && !member->is_finished;) {
        is_last = wait_until_due(member);
        status = exchange(member, is_last, &error);
    }
    if (status == SM_OK)
        return NULL;
    if (member->link.redis.is_away && !rest(member))
        sm_member_say(member, "leaving without Redis: this process's work returns to the others "
                              "when its lease runs out");
    else
        sm_member_fail(member, status, &error);
    return NULL;
}
