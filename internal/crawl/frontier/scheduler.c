#include "crawl/frontier/scheduler.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/error.h"

enum {
    QUEUE_MEMORY_BYTES = 4 << 20
};

void sm_scheduler_init(sm_scheduler *scheduler, const sm_config *config, const char *scratch_dir)
{
    *scheduler = (sm_scheduler){.hosts = {.config = config}, .allowance = UINT64_MAX};
    scheduler->spill = (sm_spill){.dir = scratch_dir, .memory_left = QUEUE_MEMORY_BYTES};
}

void sm_scheduler_deinit(sm_scheduler *scheduler)
{
    sm_hosts_deinit(&scheduler->hosts);
    for (sm_lease *late; (late = sm_timers_take(&scheduler->delayed_leases, INT64_MAX));)
        free(late);
    sm_lease_free_list(scheduler->out);
    sm_timers_deinit(&scheduler->delayed_leases);
    sm_timers_deinit(&scheduler->sleeping_hosts);
    sm_spool_deinit(&scheduler->unrequested);
    sm_spill_deinit(&scheduler->spill);
}

/* Other sites, however slow, never take all the room. */
static sm_host *first_ready(const sm_scheduler *scheduler)
{
    uint64_t all = (uint64_t)scheduler->hosts.config->concurrency;
    uint64_t most_foreign = all ? all - all / 4 : SM_FOREIGN_CONCURRENCY;
    if (scheduler->hosts.ready || scheduler->foreign_in_flight >= most_foreign)
        return scheduler->hosts.ready;
    return scheduler->hosts.ready_foreign;
}

static void queue_paid(sm_host *host, sm_lease *lease)
{
    if ((lease->entry.flags & SM_ENTRY_ALONE) || lease->entry.tries.is_retest)
        DL_PREPEND(host->paid, lease);
    else
        DL_APPEND(host->paid, lease);
}

static sm_status push_paid(sm_host *host, const sm_entry *entry, sm_str receipt, sm_error *error)
{
    sm_lease *lease = sm_lease_new(entry, receipt);
    if (!lease)
        return sm_fail_memory(error);
    queue_paid(host, lease);
    return SM_OK;
}

sm_status sm_scheduler_push(sm_scheduler *scheduler, const sm_entry *entry, sm_str receipt,
                            sm_error *error)
{
    scheduler->queued++;
    if (!sm_entry_takes_request(entry))
        return sm_entry_push(&scheduler->unrequested, &scheduler->spill, entry, receipt, error);

    sm_host *host = sm_hosts_for_url(&scheduler->hosts, entry->url, entry->kind);
    if (!host)
        return sm_fail_memory(error);
    sm_hosts_make_ready(&scheduler->hosts, host);
    if (entry->flags & SM_ENTRY_AGAIN)
        return push_paid(host, entry, receipt, error);
    sm_spool *spool = entry->chain.len ? &host->ahead : &host->queue;
    return sm_entry_push(spool, &scheduler->spill, entry, receipt, error);
}

sm_status sm_scheduler_push_local(sm_scheduler *scheduler, const sm_entry *entry, sm_error *error)
{
    sm_entry local = *entry;
    local.flags |= SM_ENTRY_LOCAL | SM_ENTRY_AGAIN;
    return sm_scheduler_push(scheduler, &local, SM_ABSENT, error);
}

static sm_status sleep_until(sm_scheduler *scheduler, sm_host *host, int64_t start_us,
                             sm_error *error)
{
    sm_host_move(host, NULL);
    if (start_us == INT64_MAX || (host->alarm_us && host->alarm_us <= start_us))
        return SM_OK;
    host->alarm_us = start_us;
    return sm_timers_add(&scheduler->sleeping_hosts, start_us, host) ? SM_OK
                                                                     : sm_fail_memory(error);
}

static void release_delayed(sm_scheduler *scheduler, int64_t now_us)
{
    for (sm_lease *lease; (lease = sm_timers_take(&scheduler->delayed_leases, now_us));) {
        queue_paid(lease->host, lease);
        sm_hosts_make_ready(&scheduler->hosts, lease->host);
    }
}

static bool may_lease_fresh(const sm_scheduler *scheduler)
{
    return scheduler->allowance || scheduler->cut;
}

static void fire_timers(sm_scheduler *scheduler, int64_t now_us)
{
    for (sm_host *host; (host = sm_timers_take(&scheduler->sleeping_hosts, now_us));) {
        host->alarm_us = 0;
        sm_hosts_make_ready(&scheduler->hosts, host);
    }
    release_delayed(scheduler, now_us);
    while (scheduler->hosts.starved && may_lease_fresh(scheduler))
        sm_hosts_make_ready(&scheduler->hosts, scheduler->hosts.starved);
}

static sm_room room_for(const sm_lease *lease)
{
    const sm_entry *entry = &lease->entry;
    if (entry->flags & SM_ENTRY_ALONE)
        return SM_ROOM_ALL;
    if (entry->tries.is_retest)
        return SM_ROOM_ALL_AT_FIRST;
    return entry->tries.refusals + entry->tries.failures > 1 ? SM_ROOM_DOUBLE : SM_ROOM_USUAL;
}

/* Takes hosts that cannot send now off the ready list, until its first one can. */
static sm_status find_sender(sm_scheduler *scheduler, bool is_full, int64_t now_us, sm_error *error)
{
    sm_status status = SM_OK;
    for (sm_host *host; status == SM_OK && (host = first_ready(scheduler));) {
        bool fresh = !host->paid;
        int64_t start_us =
            sm_pace_next_start_us(&host->pace, fresh ? SM_ROOM_USUAL : room_for(host->paid));
        if (fresh && sm_host_count_fresh(host) == 0)
            sm_host_move(host, NULL);
        else if (fresh && (is_full || !may_lease_fresh(scheduler)))
            sm_host_move(host, &scheduler->hosts.starved);
        else if (start_us > now_us && !(fresh && scheduler->cut))
            status = sleep_until(scheduler, host, start_us, error);
        else if (scheduler->takes_turns && sm_pace_lacks_turn(&host->pace, now_us))
            sm_host_move(host, &scheduler->hosts.turnless);
        else
            break;
    }
    return status;
}

static sm_status take_from_sender(sm_scheduler *scheduler, int64_t now_us, sm_lease **out,
                                  sm_error *error)
{
    sm_host *host = first_ready(scheduler);
    sm_host_move(host, host->list);
    sm_lease *lease = host->paid;
    sm_room room = lease ? room_for(lease) : SM_ROOM_USUAL;
    if (lease) {
        DL_DELETE(host->paid, lease);
    } else {
        sm_spool *spool = host->ahead.count ? &host->ahead : &host->queue;
        sm_status status = sm_lease_pop(spool, &scheduler->spill, &lease, error);
        if (status != SM_OK)
            return status;
        if (scheduler->cut)
            lease->entry.skip = SM_SKIP_LIMIT;
        lease->reserved = !scheduler->cut;
        scheduler->allowance -= lease->reserved;
        scheduler->reserved += lease->reserved;
    }
    if (sm_entry_takes_request(&lease->entry)) {
        lease->host = host;
        scheduler->foreign_in_flight += host->foreign;
        lease->has_slot = true;
        lease->ticket = sm_pace_start(&host->pace, room, now_us);
    }
    *out = lease;
    return SM_OK;
}

static uint32_t ms_until_next_timer(const sm_scheduler *scheduler, int64_t now_us)
{
    int64_t host_us = sm_timers_next_us(&scheduler->sleeping_hosts);
    int64_t lease_us = sm_timers_next_us(&scheduler->delayed_leases);
    int64_t wait_ms = (SM_MIN(host_us, lease_us) - now_us - 1) / SM_US_PER_MS + 1;
    return (uint32_t)SM_MIN(wait_ms, UINT32_MAX);
}

sm_status sm_scheduler_lease(sm_scheduler *scheduler, sm_leases *leases, int64_t now_us,
                             sm_error *error)
{
    fire_timers(scheduler, now_us);
    leases->count = 0;
    for (;;) {
        sm_status status = find_sender(scheduler, leases->is_full, now_us, error);
        leases->more = scheduler->unrequested.count || first_ready(scheduler);
        if (status != SM_OK || !leases->more || leases->count == leases->room) {
            leases->wait_ms = ms_until_next_timer(scheduler, now_us);
            return status;
        }
        sm_lease *lease = NULL;
        status = scheduler->unrequested.count
                     ? sm_lease_pop(&scheduler->unrequested, &scheduler->spill, &lease, error)
                     : take_from_sender(scheduler, now_us, &lease, error);
        if (status != SM_OK)
            return status;
        DL_APPEND(scheduler->out, lease);
        scheduler->queued--;
        scheduler->unsettled++;
        scheduler->unacknowledged++;
        leases->entries[leases->count++] = &lease->entry;
    }
}

static sm_status requeue(sm_scheduler *scheduler, sm_lease *lease, const sm_outcome *outcome,
                         int64_t now_us, sm_error *error)
{
    int64_t due_us = now_us + outcome->requeue_ms * SM_US_PER_MS;
    if (!sm_timers_add(&scheduler->delayed_leases, due_us, lease))
        return sm_fail_memory(error);
    DL_DELETE(scheduler->out, lease);
    scheduler->unacknowledged--;
    scheduler->queued++;
    return SM_OK;
}

sm_status sm_scheduler_settle(sm_scheduler *scheduler, sm_entry *entry, const sm_outcome *outcome,
                              int64_t now_us, sm_error *error)
{
    sm_lease *lease = sm_lease_of(entry);
    scheduler->unsettled -= !outcome->is_interim;
    if (!lease->host)
        return SM_OK;
    if (lease->has_slot) {
        lease->has_slot = false;
        scheduler->foreign_in_flight -= lease->host->foreign;
        sm_pace_settle(&lease->host->pace, lease->ticket, outcome->feedback, now_us);
    } else {
        sm_pace_amend(&lease->host->pace, lease->ticket, outcome->feedback, now_us);
    }
    sm_hosts_make_ready(&scheduler->hosts, lease->host);
    if (outcome->is_interim)
        return SM_OK;
    if (outcome->requeue)
        return requeue(scheduler, lease, outcome, now_us, error);
    lease->spent = lease->reserved && outcome->recorded;
    scheduler->reserved -= lease->reserved;
    scheduler->allowance += lease->reserved && !outcome->recorded;
    return SM_OK;
}

void sm_scheduler_acknowledge(sm_scheduler *scheduler, sm_entry *entry)
{
    sm_lease *lease = sm_lease_of(entry);
    DL_DELETE(scheduler->out, lease);
    scheduler->unacknowledged--;
    free(lease);
}

sm_host_work sm_scheduler_host_work(const sm_scheduler *scheduler, sm_entry *entry)
{
    const sm_host *host = sm_lease_of(entry)->host;
    return (sm_host_work){
        .has_queue = host->paid || (sm_host_count_fresh(host) && scheduler->allowance),
        .is_being_asked = host->pace.in_flight,
    };
}

sm_status sm_scheduler_space(sm_scheduler *scheduler, sm_str url, uint32_t gap_ms, sm_error *error)
{
    sm_host *host = sm_hosts_for_url(&scheduler->hosts, url, SM_ENTRY_PAGE);
    if (!host)
        return sm_fail_memory(error);
    host->pace.rule_gap_us = SM_MAX(host->pace.rule_gap_us, gap_ms * SM_US_PER_MS);
    return SM_OK;
}

static sm_status empty_spool(sm_scheduler *scheduler, sm_spool *spool, sm_error *error)
{
    sm_status status = SM_OK;
    for (sm_str packed; status == SM_OK && spool->count;)
        status = sm_spool_pop(spool, &scheduler->spill, &packed, error);
    return status;
}

static void drop_paid(sm_scheduler *scheduler, sm_host *host)
{
    sm_lease *lease;
    sm_lease *next;
    DL_FOREACH_SAFE (host->paid, lease, next) {
        if (lease->entry.flags & SM_ENTRY_LOCAL) {
            scheduler->queued++;
        } else {
            DL_DELETE(host->paid, lease);
            free(lease);
        }
    }
}

sm_status sm_scheduler_drop_queued(sm_scheduler *scheduler, sm_error *error)
{
    release_delayed(scheduler, INT64_MAX);
    scheduler->queued = 0;
    sm_status status = empty_spool(scheduler, &scheduler->unrequested, error);
    for (sm_host *host = scheduler->hosts.table; status == SM_OK && host; host = host->hh.next) {
        drop_paid(scheduler, host);
        status = empty_spool(scheduler, &host->ahead, error);
        if (status == SM_OK)
            status = empty_spool(scheduler, &host->queue, error);
    }
    return status;
}
