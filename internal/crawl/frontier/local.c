/*
 * The frontier of a single process: a visited set in front of a scheduler.
 *
 * An entry for the current level claims its URL and is scheduled. One for a later level only
 * waits, and claims when its level begins, since a redirect may reach the URL sooner. One that is
 * passed over claims last of all. Resuming needs no more than this: until `open` everything waits,
 * and what earlier runs did is claimed meanwhile.
 */
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/thread.h"
#include "crawl/frontier/scheduler.h"

enum {
    SKIPS_AT_ONCE = 1024,
    NO_LEVEL = INT32_MAX
};

typedef struct local {
    sm_visited visited; /* has its own locks */
    bool started;
    bool by_level;
    bool is_open;

    pthread_mutex_t lock; /* guards the rest */
    sm_scheduler scheduler;
    /* Changes only while nothing is leased, and so while nothing is added: `add` needs no lock. */
    uint32_t level;
    uint32_t next_level; /* the lowest among the waiting */
    sm_spool waiting;
    sm_spool deferred;
    bool has_recorded; /* since the deferred entries were last released */
    sm_spool passed_over;
    uint64_t queue_peak;
} local;

static sm_status local_start(void *self, const sm_frontier_host *host, sm_error *error)
{
    (void)error;
    local *frontier = self;
    sm_scheduler_init(&frontier->scheduler, host->config, host->scratch_dir);
    if (host->config->max_pages != SM_UNLIMITED)
        frontier->scheduler.allowance = (uint64_t)host->config->max_pages;
    frontier->by_level = host->config->depth != SM_UNLIMITED;
    frontier->next_level = NO_LEVEL;
    frontier->started = true;
    return SM_OK;
}

static sm_status raise_marks(local *frontier, sm_visit *visits, size_t count, sm_error *error)
{
    return frontier->visited.ops->raise(frontier->visited.self, visits, count, error);
}

static sm_status local_restore(void *self, const sm_id *id, bool recorded, sm_error *error)
{
    local *frontier = self;
    if (recorded && frontier->scheduler.allowance)
        frontier->scheduler.allowance--;
    return raise_marks(frontier, &(sm_visit){.id = *id, .mark = SM_MARK_CLAIMED}, 1, error);
}

static bool is_due(const local *frontier, const sm_entry *entry)
{
    return frontier->is_open && (!frontier->by_level || sm_entry_level(entry) <= frontier->level);
}

static sm_status hold(local *frontier, const sm_entry *entry, sm_error *error)
{
    frontier->next_level = SM_MIN(frontier->next_level, sm_entry_level(entry));
    return sm_entry_push(&frontier->waiting, &frontier->scheduler.spill, entry, SM_ABSENT, error);
}

static sm_status place(local *frontier, const sm_entry *entry, const sm_visit *visit,
                       sm_error *error)
{
    sm_scheduler *scheduler = &frontier->scheduler;
    if (entry->flags & SM_ENTRY_DEFERRED)
        return sm_entry_push(&frontier->deferred, &scheduler->spill, entry, SM_ABSENT, error);
    if (visit->mark == SM_MARK_PASSED_OVER)
        return sm_entry_push(&frontier->passed_over, &scheduler->spill, entry, SM_ABSENT, error);
    if (visit->mark == SM_MARK_WAITING)
        return hold(frontier, entry, error);

    sm_entry claimed = *entry;
    if (visit->before == SM_MARK_CLAIMED && !(entry->flags & SM_ENTRY_AGAIN))
        claimed.flags |= SM_ENTRY_REPEAT;
    return sm_scheduler_push(scheduler, &claimed, SM_ABSENT, error);
}

static uint64_t count_queued(const local *frontier)
{
    return frontier->scheduler.queued + frontier->waiting.count + frontier->deferred.count;
}

static void note_queue_peak(local *frontier)
{
    if (frontier->is_open)
        frontier->queue_peak = SM_MAX(frontier->queue_peak, count_queued(frontier));
}

static sm_status local_add(void *self, const sm_entry *entries, size_t count, sm_error *error)
{
    local *frontier = self;
    sm_status status = SM_OK;
    for (const sm_entry *entry = entries; status == SM_OK && count--; entry++) {
        sm_visit visit = {.id = entry->id, .mark = sm_entry_mark(entry, is_due(frontier, entry))};
        status = raise_marks(frontier, &visit, 1, error);
        if (status != SM_OK || !sm_entry_is_wanted(entry, &visit))
            continue;
        SM_LOCK_SCOPE(&frontier->lock);
        status = place(frontier, entry, &visit, error);
        note_queue_peak(frontier);
    }
    return status;
}

static sm_status local_add_local(void *self, const sm_entry *entry, sm_error *error)
{
    local *frontier = self;
    SM_LOCK_SCOPE(&frontier->lock);
    return sm_scheduler_push_local(&frontier->scheduler, entry, error);
}

/* Schedules the oldest entry of `spool` if it is due and still unclaimed. */
static sm_status release_one(local *frontier, sm_spool *spool, sm_error *error)
{
    sm_unpacker from = {0};
    sm_status status = sm_spool_pop(spool, &frontier->scheduler.spill, &from.rest, error);
    if (status != SM_OK)
        return status;
    sm_entry entry;
    sm_entry_unpack(&from, &entry);

    if (spool == &frontier->deferred) {
        entry.skip = frontier->has_recorded ? SM_SKIP_NONE : SM_SKIP_TRAP;
        return sm_scheduler_push(&frontier->scheduler, &entry, SM_ABSENT, error);
    }
    bool due = entry.skip != SM_SKIP_NONE || is_due(frontier, &entry);
    sm_visit visit = {.id = entry.id, .mark = due ? SM_MARK_CLAIMED : SM_MARK_WAITING};
    status = raise_marks(frontier, &visit, 1, error);
    if (status != SM_OK || visit.before == SM_MARK_CLAIMED)
        return status;
    return due ? sm_scheduler_push(&frontier->scheduler, &entry, SM_ABSENT, error)
               : hold(frontier, &entry, error);
}

static sm_status release(local *frontier, sm_spool *spool, uint64_t count, sm_error *error)
{
    sm_status status = SM_OK;
    for (; status == SM_OK && count; count--)
        status = release_one(frontier, spool, error);
    return status;
}

/* When a level is done, begins the next; after the last, what was deferred or passed over. */
static sm_status advance(local *frontier, sm_error *error)
{
    sm_status status = SM_OK;
    while (status == SM_OK && sm_scheduler_is_idle(&frontier->scheduler) &&
           frontier->waiting.count) {
        frontier->level = frontier->next_level;
        frontier->next_level = NO_LEVEL;
        status = release(frontier, &frontier->waiting, frontier->waiting.count, error);
        note_queue_peak(frontier);
    }
    if (status == SM_OK && sm_scheduler_is_idle(&frontier->scheduler) && frontier->deferred.count) {
        status = release(frontier, &frontier->deferred, frontier->deferred.count, error);
        frontier->has_recorded = false;
    }
    sm_spool *last = &frontier->passed_over;
    while (status == SM_OK && sm_scheduler_is_idle(&frontier->scheduler) && last->count)
        status = release(frontier, last, SM_MIN(last->count, SKIPS_AT_ONCE), error);
    return status;
}

static sm_status local_open(void *self, sm_error *error)
{
    local *frontier = self;
    frontier->is_open = true;
    frontier->has_recorded = true;
    return advance(frontier, error);
}

static sm_status local_lease(void *self, sm_leases *leases, sm_error *error)
{
    local *frontier = self;
    sm_scheduler *scheduler = &frontier->scheduler;
    SM_LOCK_SCOPE(&frontier->lock);
    scheduler->cut = scheduler->allowance == 0 && scheduler->reserved == 0;
    sm_status status = advance(frontier, error);
    if (status == SM_OK)
        status = sm_scheduler_lease(scheduler, leases, sm_now_us(), error);
    leases->finished = sm_scheduler_is_idle(scheduler);
    return status;
}

static sm_status local_settle(void *self, sm_entry *entry, const sm_outcome *outcome,
                              sm_error *error)
{
    local *frontier = self;
    int64_t now_us = sm_now_us();
    SM_LOCK_SCOPE(&frontier->lock);
    frontier->has_recorded |= outcome->recorded;
    return sm_scheduler_settle(&frontier->scheduler, entry, outcome, now_us, error);
}

static sm_status local_acknowledge(void *self, sm_entry *const *entries, size_t count,
                                   sm_error *error)
{
    (void)error;
    local *frontier = self;
    SM_LOCK_SCOPE(&frontier->lock);
    for (size_t i = 0; i < count; i++)
        sm_scheduler_acknowledge(&frontier->scheduler, entries[i]);
    return SM_OK;
}

static sm_host_work local_host_work(void *self, sm_entry *entry)
{
    local *frontier = self;
    SM_LOCK_SCOPE(&frontier->lock);
    return sm_scheduler_host_work(&frontier->scheduler, entry);
}

static sm_status local_space(void *self, sm_str url, uint32_t gap_ms, sm_error *error)
{
    local *frontier = self;
    SM_LOCK_SCOPE(&frontier->lock);
    return sm_scheduler_space(&frontier->scheduler, url, gap_ms, error);
}

static void local_stats(void *self, sm_frontier_stats *stats)
{
    local *frontier = self;
    SM_LOCK_SCOPE(&frontier->lock);
    *stats = (sm_frontier_stats){
        .queued = count_queued(frontier),
        .queue_peak = frontier->queue_peak,
        .unsettled = frontier->scheduler.unsettled,
    };
}

static void local_destroy(void *self)
{
    local *frontier = self;
    sm_spool_deinit(&frontier->waiting);
    sm_spool_deinit(&frontier->deferred);
    sm_spool_deinit(&frontier->passed_over);
    if (frontier->started)
        sm_scheduler_deinit(&frontier->scheduler);
    frontier->visited.ops->destroy(frontier->visited.self);
    pthread_mutex_destroy(&frontier->lock);
    free(frontier);
}

sm_status sm_frontier_local(sm_visited visited, sm_frontier *out, sm_error *error)
{
    static const sm_frontier_ops ops = {
        .start = local_start,
        .restore = local_restore,
        .add = local_add,
        .add_local = local_add_local,
        .open = local_open,
        .lease = local_lease,
        .settle = local_settle,
        .acknowledge = local_acknowledge,
        .host_work = local_host_work,
        .space = local_space,
        .stats = local_stats,
        .destroy = local_destroy,
    };
    local *frontier = calloc(1, sizeof *frontier);
    if (!frontier) {
        visited.ops->destroy(visited.self);
        return sm_fail_memory(error);
    }
    frontier->visited = visited;
    pthread_mutex_init(&frontier->lock, NULL);
    *out = (sm_frontier){&ops, frontier};
    return SM_OK;
}
