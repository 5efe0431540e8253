/*
 * Hands out claimed entries: hosts take turns, each at its own pace, within an allowance of pages.
 * It is the half of a frontier that stays in the process. The caller provides the lock.
 */
#ifndef SM_FRONTIER_SCHEDULER_H
#define SM_FRONTIER_SCHEDULER_H

#include "crawl/frontier/hosts.h"
#include "crawl/frontier/timers.h"

typedef struct sm_scheduler {
    sm_hosts hosts;
    sm_spill spill;
    bool takes_turns; /* with other processes: see redis/turns.c */

    /* The owner may change these two at any time. */
    uint64_t allowance; /* how many more pages may be leased */
    bool cut;           /* no allowance will come: the rest is leased with SM_SKIP_LIMIT */

    uint64_t queued;
    uint64_t unsettled;
    uint64_t foreign_in_flight;
    uint64_t unacknowledged; /* leased and not requeued, settled or not */
    uint64_t reserved;       /* allowance in the hands of leases that may yet give it back */

    sm_lease *out;
    sm_spool unrequested; /* entries that take no request */
    sm_timers sleeping_hosts;
    sm_timers delayed_leases;
} sm_scheduler;

void sm_scheduler_init(sm_scheduler *scheduler, const sm_config *config, const char *scratch_dir);
void sm_scheduler_deinit(sm_scheduler *scheduler);

/* Copies the entry and the receipt. */
sm_status sm_scheduler_push(sm_scheduler *scheduler, const sm_entry *entry, sm_str receipt,
                            sm_error *error);

sm_status sm_scheduler_push_local(sm_scheduler *scheduler, const sm_entry *entry, sm_error *error);

/* Sets `count`, `wait_ms` and `more`. */
sm_status sm_scheduler_lease(sm_scheduler *scheduler, sm_leases *leases, int64_t now_us,
                             sm_error *error);

sm_status sm_scheduler_settle(sm_scheduler *scheduler, sm_entry *entry, const sm_outcome *outcome,
                              int64_t now_us, sm_error *error);

/* Frees the lease. */
void sm_scheduler_acknowledge(sm_scheduler *scheduler, sm_entry *entry);

sm_host_work sm_scheduler_host_work(const sm_scheduler *scheduler, sm_entry *entry);

/* As `space` of a frontier. */
sm_status sm_scheduler_space(sm_scheduler *scheduler, sm_str url, uint32_t gap_ms, sm_error *error);

/* Forgets every entry that is neither leased nor local. */
sm_status sm_scheduler_drop_queued(sm_scheduler *scheduler, sm_error *error);

static inline bool sm_scheduler_is_idle(const sm_scheduler *scheduler)
{
    return scheduler->queued == 0 && scheduler->unacknowledged == 0;
}

#endif
