/* The operations of a shared crawl's frontier. member.h has the design. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/thread.h"
#include "crawl/redis/member.h"
#include "parse/url/url.h"
#include "sitemapper/shared.h"

enum {
    RATE_PERIOD_MS = 100
};

static sm_status shared_start(void *self, const sm_frontier_host *host, sm_error *error)
{
    sm_member *member = self;
    member->host = host;
    sm_scheduler_init(&member->scheduler, host->config, host->scratch_dir);
    member->scheduler.takes_turns = true;
    sm_status status = sm_member_join(member, error);
    if (status == SM_OK)
        status = sm_thread_start(&member->sync_thread, sm_member_sync_main, member, error);
    member->sync_runs = status == SM_OK;
    if (status == SM_OK)
        status = sm_thread_start(&member->update_thread, sm_member_update_main, member, error);
    member->update_runs = status == SM_OK;
    return status;
}

static sm_status unlock(sm_member *member, sm_status status)
{
    sm_member_reschedule(member);
    pthread_mutex_unlock(&member->lock);
    return status;
}

static sm_status shared_restore(void *self, const sm_id *id, bool recorded, sm_error *error)
{
    sm_member *member = self;
    pthread_mutex_lock(&member->lock);
    return unlock(member, sm_member_note_done(member, *id, recorded, error));
}

static sm_status add_one(sm_member *member, const sm_entry *entry, sm_error *error)
{
    bool is_due =
        member->host->config->depth == SM_UNLIMITED || sm_entry_level(entry) <= member->level;
    sm_visit visit = {.id = entry->id, .mark = sm_entry_mark(entry, is_due)};
    sm_status status = member->visited.ops->raise(member->visited.self, &visit, 1, error);
    if (status != SM_OK || !sm_entry_is_wanted(entry, &visit))
        return status;

    pthread_mutex_lock(&member->lock);
    status = sm_fail_again(&member->failure, error);
    if (status == SM_OK && !member->is_finished) {
        status = sm_entry_push(&member->outbox, &member->scheduler.spill, entry, SM_ABSENT, error);
        member->added_count++;
    }
    return unlock(member, status);
}

static sm_status shared_add(void *self, const sm_entry *entries, size_t count, sm_error *error)
{
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < count; i++)
        status = add_one(self, &entries[i], error);
    return status;
}

static sm_status shared_add_local(void *self, const sm_entry *entry, sm_error *error)
{
    sm_member *member = self;
    pthread_mutex_lock(&member->lock);
    return unlock(member, sm_scheduler_push_local(&member->scheduler, entry, error));
}

static sm_status shared_open(void *self, sm_error *error)
{
    (void)error;
    sm_member *member = self;
    pthread_mutex_lock(&member->lock);
    member->is_open = true;
    member->errors_told = *member->host->errors;
    return unlock(member, SM_OK);
}

static void count_leases(sm_member *member, size_t leased, int64_t now_us)
{
    int64_t elapsed_ms = (now_us - member->period_start_us) / SM_US_PER_MS;
    if (elapsed_ms >= RATE_PERIOD_MS) {
        member->lease_rate = member->lease_count * RATE_PERIOD_MS / (uint64_t)elapsed_ms;
        member->lease_count = 0;
        member->period_start_us = now_us;
    }
    member->lease_count += leased;
}

static sm_status shared_lease(void *self, sm_leases *leases, sm_error *error)
{
    sm_member *member = self;
    sm_scheduler *scheduler = &member->scheduler;
    *leases =
        (sm_leases){leases->entries, leases->room, leases->is_full, .wait_ms = RATE_PERIOD_MS};
    pthread_mutex_lock(&member->lock);
    int64_t now_us = sm_now_us();
    sm_status status = sm_fail_again(&member->failure, error);
    if (status == SM_OK && member->has_lost_leases)
        status = sm_scheduler_drop_queued(scheduler, error);
    /* That leaves the local entries, which the jobs that are still here may be waiting for. */
    bool may_lease =
        member->has_lost_leases || (sm_member_is_ready(member) && now_us < member->leases_end_us);
    if (status == SM_OK && may_lease)
        status = sm_scheduler_lease(scheduler, leases, now_us, error);
    count_leases(member, leases->count, now_us);
    if (leases->room)
        member->has_idle_jobs = leases->count < leases->room;
    leases->finished = member->is_finished && sm_scheduler_is_idle(scheduler);
    return unlock(member, status);
}

/* The update thread must not read a list with half an item. */
static sm_status check_list(sm_buf *packed, sm_error *error)
{
    if (!packed->failed)
        return SM_OK;
    sm_buf_reset(packed);
    return sm_fail_memory(error);
}

static sm_status shared_settle(void *self, sm_entry *entry, const sm_outcome *outcome,
                               sm_error *error)
{
    sm_member *member = self;
    int64_t now_us = sm_now_us();
    sm_url url;
    pthread_mutex_lock(&member->lock);
    if (outcome->feedback.pause_ms && sm_url_split(entry->url, &url)) {
        sm_pack_str(&member->pauses, sm_url_site(&url));
        sm_pack_number(&member->pauses,
                       (uint64_t)(now_us + outcome->feedback.pause_ms * SM_US_PER_MS));
    }
    sm_status status = sm_scheduler_settle(&member->scheduler, entry, outcome, now_us, error);
    return unlock(member, status == SM_OK ? check_list(&member->pauses, error) : status);
}

static void note_written(sm_member *member, const sm_lease *lease)
{
    sm_acknowledgement done = {
        .id = lease->entry.id,
        .is_repeat = lease->entry.flags & SM_ENTRY_REPEAT,
        .added_count = member->added_count,
    };
    memcpy(&done.receipt, lease->receipt.ptr, sizeof done.receipt);
    done.is_page = done.receipt.was_recorded || lease->spent;
    sm_buf_append(&member->written, &done, sizeof done);
    member->unreported++;
}

static sm_status shared_acknowledge(void *self, sm_entry *const *entries, size_t count,
                                    sm_error *error)
{
    sm_member *member = self;
    pthread_mutex_lock(&member->lock);
    bool is_first = member->written.len == 0;
    for (size_t i = 0; i < count; i++) {
        if (!(entries[i]->flags & SM_ENTRY_LOCAL))
            note_written(member, sm_lease_of(entries[i]));
        sm_scheduler_acknowledge(&member->scheduler, entries[i]);
    }
    if (is_first || sm_scheduler_is_idle(&member->scheduler))
        pthread_cond_signal(&member->sync_needed);
    return unlock(member, member->written.failed ? sm_fail_memory(error) : SM_OK);
}

static sm_host_work shared_host_work(void *self, sm_entry *entry)
{
    sm_member *member = self;
    SM_LOCK_SCOPE(&member->lock);
    return sm_scheduler_host_work(&member->scheduler, entry);
}

static sm_status shared_space(void *self, sm_str url, uint32_t gap_ms, sm_error *error)
{
    sm_member *member = self;
    pthread_mutex_lock(&member->lock);
    return unlock(member, sm_scheduler_space(&member->scheduler, url, gap_ms, error));
}

static sm_status shared_share(void *self, sm_str news, sm_error *error)
{
    sm_member *member = self;
    pthread_mutex_lock(&member->lock);
    sm_pack_str(&member->news, news);
    return unlock(member, check_list(&member->news, error));
}

static void shared_stats(void *self, sm_frontier_stats *stats)
{
    sm_member *member = self;
    SM_LOCK_SCOPE(&member->lock);
    *stats = (sm_frontier_stats){
        .queued = member->backlog + member->scheduler.queued,
        .queue_peak = member->backlog_peak,
        .shared_pages = member->pages,
        .shared_errors = member->errors,
        .unsettled = member->scheduler.unsettled,
    };
}

static void end_thread(sm_member *member, pthread_t thread, bool *order, pthread_cond_t *signal)
{
    pthread_mutex_lock(&member->lock);
    *order = true;
    pthread_cond_signal(signal);
    pthread_mutex_unlock(&member->lock);
    pthread_join(thread, NULL);
}

/* In this order, so that the last update acknowledges all that was written. */
static void end_threads(sm_member *member)
{
    if (member->sync_runs)
        end_thread(member, member->sync_thread, &member->should_stop_syncing, &member->sync_needed);
    if (member->update_runs)
        end_thread(member, member->update_thread, &member->is_leaving, &member->update_needed);
    member->sync_runs = member->update_runs = false;
}

static sm_status shared_stop(void *self, sm_error *error)
{
    sm_member *member = self;
    end_threads(member);
    if (member->is_finished)
        sm_member_notify(member, "the shared crawl is over; pages of all its processes: %llu",
                         (unsigned long long)member->pages);
    return sm_fail_again(&member->failure, error);
}

static void shared_destroy(void *self)
{
    sm_member *member = self;
    end_threads(member);
    sm_buf *buffers[] = {
        &member->news,
        &member->pauses,
        &member->written,
        &member->durable,
        &member->update.scratch,
        &member->update.request.arguments,
        &member->update.held_turns,
    };
    for (size_t i = 0; i < SM_COUNT(buffers); i++)
        sm_buf_deinit(buffers[i]);
    sm_redis_deinit(&member->update.redis);
    sm_spool_deinit(&member->outbox);
    if (member->host)
        sm_scheduler_deinit(&member->scheduler);
    member->visited.ops->destroy(member->visited.self);
    pthread_cond_destroy(&member->update_needed);
    pthread_cond_destroy(&member->sync_needed);
    pthread_mutex_destroy(&member->lock);
    free(member);
}

sm_status sm_frontier_shared(sm_visited visited, sm_frontier *out, sm_error *error)
{
    static const sm_frontier_ops ops = {
        .start = shared_start,
        .restore = shared_restore,
        .add = shared_add,
        .add_local = shared_add_local,
        .open = shared_open,
        .lease = shared_lease,
        .settle = shared_settle,
        .acknowledge = shared_acknowledge,
        .host_work = shared_host_work,
        .space = shared_space,
        .share = shared_share,
        .stats = shared_stats,
        .stop = shared_stop,
        .destroy = shared_destroy,
    };
    sm_member *member = calloc(1, sizeof *member);
    if (!member) {
        visited.ops->destroy(visited.self);
        return sm_fail_memory(error);
    }
    member->visited = visited;
    pthread_mutex_init(&member->lock, NULL);
    pthread_cond_init(&member->update_needed, NULL);
    pthread_cond_init(&member->sync_needed, NULL);
    *out = (sm_frontier){&ops, member};
    return SM_OK;
}
