#include "crawl/redis/member.h"

#include <stdio.h>

#include "base/clock.h"
#include "config/private.h"

enum {
    MANY_HOSTS_PREFETCH = 4000
};

static bool may_span_hosts(const sm_config *config)
{
    return config->start_urls.count > 1 || config->subdomains || config->hosts.count ||
           sm_private(config)->request_external;
}

/*
 * Prefetches one round of requests, plus as many entries as were leased in the last 100 ms: enough
 * to hide a round trip, and few enough to leave work for other processes. If jobs are idle anyway,
 * the prefetched entries may all be for one slow host, so it reads further down the queue.
 */
uint64_t sm_member_entries_wanted(const sm_member *member)
{
    const sm_config *config = member->host->config;
    const sm_scheduler *scheduler = &member->scheduler;
    uint64_t prefetch =
        config->concurrency ? (uint64_t)config->concurrency : SM_DEFAULT_CONCURRENCY;
    prefetch += SM_MAX(member->lease_rate, member->lease_count);
    if (member->has_idle_jobs && may_span_hosts(config))
        prefetch = SM_MAX(prefetch, MANY_HOSTS_PREFETCH);
    if (!sm_member_is_ready(member) || 4 * scheduler->queued > 3 * prefetch)
        return 0;
    return SM_MIN(prefetch - scheduler->queued, SM_UPDATE_BATCH);
}

/* Finished URLs are kept in the visited set too, with one bit of the id flipped. */
static sm_status visit_done(sm_member *member, sm_visit *visit, sm_error *error)
{
    visit->id.bytes[0] ^= 1;
    return member->visited.ops->raise(member->visited.self, visit, 1, error);
}

sm_status sm_member_note_done(sm_member *member, sm_id id, bool is_page, sm_error *error)
{
    member->has_finished_work = true;
    sm_visit visit = {.id = id, .mark = is_page ? SM_MARK_CLAIMED : SM_MARK_PASSED_OVER};
    return visit_done(member, &visit, error);
}

sm_status sm_member_recall_done(sm_member *member, sm_id id, bool *is_done, bool *is_page,
                                sm_error *error)
{
    sm_visit visit = {.id = id};
    sm_status status = member->has_finished_work ? visit_done(member, &visit, error) : SM_OK;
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

void sm_member_notify(const sm_member *member, const char *format, ...)
{
    char text[1200];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    member->host->notify(member->host->context, text);
}
