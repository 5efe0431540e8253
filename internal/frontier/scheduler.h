/*
 * Hands out claimed entries: hosts take turns, each at its own pace, within an allowance of pages.
 * It is the half of a frontier that stays in the process. The caller provides the lock.
 */
#ifndef SM_FRONTIER_SCHEDULER_H
#define SM_FRONTIER_SCHEDULER_H

#include "frontier/pace.h"
#include "frontier/spool.h"
#include "frontier/timers.h"

typedef struct sm_scheduler {
    const sm_config *config;
    sm_spill spill;
    bool takes_turns; /* with other processes: see sm_turn_wish */

    /* The owner may change these two at any time. */
    uint64_t allowance; /* how many more pages may be leased */
    bool cut;           /* no allowance will come: the rest is leased with SM_SKIP_LIMIT */

    uint64_t queued;
    uint64_t unsettled;
    uint64_t foreign_in_flight;
    uint64_t unacknowledged; /* leased and not requeued, settled or not */
    uint64_t reserved;       /* allowance in the hands of leases that may yet give it back */

    struct sm_host *hosts;
    struct sm_host *last_host;
    struct sm_host *ready;         /* in turn order */
    struct sm_host *ready_foreign; /* other sites, which get the turns that are left */
    struct sm_host *starved;       /* held back by the allowance alone */
    struct sm_host *turnless;      /* held back by the want of a turn alone */
    struct sm_lease *out;
    sm_spool unrequested; /* entries that take no request */
    sm_timers sleeping_hosts;
    sm_timers delayed_leases;
} sm_scheduler;

void sm_scheduler_init(sm_scheduler *scheduler, const sm_config *config, const char *scratch_dir);
void sm_scheduler_deinit(sm_scheduler *scheduler);

/* Copies the entry and the receipt. */
sm_status sm_scheduler_push(sm_scheduler *scheduler, const sm_entry *entry, sm_str receipt,
                            sm_error *error);

/* Sets `count`, `wait_ms` and `more`. */
sm_status sm_scheduler_lease(sm_scheduler *scheduler, sm_leases *leases, int64_t now_us,
                             sm_error *error);

sm_status sm_scheduler_settle(sm_scheduler *scheduler, sm_entry *entry, const sm_outcome *outcome,
                              int64_t now_us, sm_error *error);

/* Frees the lease. */
void sm_scheduler_acknowledge(sm_scheduler *scheduler, sm_entry *entry);

sm_status sm_scheduler_space(sm_scheduler *scheduler, sm_str url, uint32_t gap_ms, sm_error *error);

/* What was pushed with a leased entry. */
sm_str sm_scheduler_receipt(const sm_entry *entry);

/* Whether a settled entry has used up allowance. */
bool sm_scheduler_has_spent(const sm_entry *entry);

/* Forgets every entry that is not leased. */
sm_status sm_scheduler_drop_queued(sm_scheduler *scheduler, sm_error *error);

/* False if no host lacks a turn. Otherwise its `site` waits for sm_scheduler_grant. */
bool sm_scheduler_take_wish(sm_scheduler *scheduler, sm_str *site, sm_turn_wish *wish);

/* An `end_us` of 0 grants nothing: the host then wishes again at `start_us`. */
void sm_scheduler_grant(sm_scheduler *scheduler, sm_str site, int64_t start_us, int64_t end_us);

/* When others may follow a granted turn; INT64_MAX until it and its requests are over. */
int64_t sm_scheduler_turn_end_us(const sm_scheduler *scheduler, sm_str site, int64_t now_us);

sm_status sm_scheduler_pause(sm_scheduler *scheduler, sm_str site, int64_t until_us,
                             sm_error *error);

static inline bool sm_scheduler_is_idle(const sm_scheduler *scheduler)
{
    return scheduler->queued == 0 && scheduler->unacknowledged == 0;
}

#endif
