#include "crawl/redis/member.h"

#include <stdio.h>

#include "base/clock.h"

enum {
    MANY_HOSTS_STOCK = 4000
};

static bool may_span_hosts(const sm_config *config)
{
    return config->start_urls.count > 1 || config->subdomains || config->hosts.count ||
           config->request_external;
}

/*
 * The stock is one round of requests and what was lately used in a tenth of a second: enough to
 * hide a round trip, and little to keep from others. If hands are idle all the same, the stock may
 * be all for a slow host, with work for other hosts further down the queue.
 */
uint64_t sm_member_appetite(const sm_member *member)
{
    const sm_config *config = member->host->config;
    const sm_scheduler *scheduler = &member->scheduler;
    uint64_t stock = config->concurrency ? (uint64_t)config->concurrency : SM_DEFAULT_CONCURRENCY;
    stock += SM_MAX(member->lease_pace, member->lease_count);
    if (member->is_hungry && may_span_hosts(config))
        stock = SM_MAX(stock, MANY_HOSTS_STOCK);
    if (!sm_member_is_ready(member) || 4 * scheduler->queued > 3 * stock)
        return 0;
    return SM_MIN(stock - scheduler->queued, SM_EXCHANGE_BATCH);
}

/* Finished work shares the visited set, under ids of its own. */
static sm_status visit_done(sm_member *member, sm_visit *visit, sm_error *error)
{
    visit->id.bytes[0] ^= 1;
    return member->visited.ops->raise(member->visited.self, visit, 1, error);
}

sm_status sm_member_note_done(sm_member *member, sm_id id, bool is_page, sm_error *error)
{
    member->has_done_work = true;
    sm_visit visit = {.id = id, .mark = is_page ? SM_MARK_CLAIMED : SM_MARK_PASSED_OVER};
    return visit_done(member, &visit, error);
}

sm_status sm_member_recall_done(sm_member *member, sm_id id, bool *is_done, bool *is_page,
                                sm_error *error)
{
    sm_visit visit = {.id = id};
    sm_status status = member->has_done_work ? visit_done(member, &visit, error) : SM_OK;
    *is_done = visit.before != SM_MARK_UNSEEN;
    *is_page = visit.before == SM_MARK_CLAIMED;
    return status;
}

void sm_member_wait(sm_member *member, pthread_cond_t *signal, int64_t until_us)
{
    struct timespec until = sm_timespec_of(until_us);
    pthread_cond_clockwait(signal, &member->lock, CLOCK_MONOTONIC, &until);
}

void sm_member_fail(sm_member *member, sm_status status, const sm_error *error)
{
    pthread_mutex_lock(&member->lock);
    if (member->failure.status == SM_OK) {
        member->failure = *error;
        member->failure.status = status;
    }
    pthread_mutex_unlock(&member->lock);
    member->host->wake(member->host->context);
}

void sm_member_say(const sm_member *member, const char *format, ...)
{
    char text[1200];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    member->host->notify(member->host->context, text);
}
