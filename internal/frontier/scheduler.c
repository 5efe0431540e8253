#include "frontier/scheduler.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/hash.h"
#include "url/url.h"

enum {
    QUEUE_MEMORY_BYTES = 4 << 20
};

typedef struct sm_lease {
    sm_entry entry; /* first, so that an entry leads back to its lease */
    sm_str receipt;
    struct sm_host *host; /* NULL while it takes no request */
    sm_pace_ticket ticket;
    bool reserved;
    bool spent;
    bool wary;
    struct sm_lease *prev, *next;
    char packed[];
} lease;

typedef struct sm_host {
    lease *retries; /* go first, and need no allowance */
    sm_spool ahead;
    sm_spool queue;
    sm_pace pace;
    bool foreign;
    int64_t alarm_us;      /* its earliest timer, or 0 */
    struct sm_host **list; /* the scheduler's list that it is on, or NULL */
    struct sm_host *prev, *next;
    UT_hash_handle hh;
    sm_str site;
    char site_text[];
} host;

void sm_scheduler_init(sm_scheduler *scheduler, const sm_config *config, const char *scratch_dir)
{
    *scheduler = (sm_scheduler){.config = config, .allowance = UINT64_MAX};
    sm_spill_init(&scheduler->spill, scratch_dir, QUEUE_MEMORY_BYTES);
}

static void free_leases(lease *first)
{
    lease *item;
    lease *next;
    DL_FOREACH_SAFE (first, item, next)
        free(item);
}

void sm_scheduler_deinit(sm_scheduler *scheduler)
{
    host *item = scheduler->hosts;
    HASH_CLEAR(hh, scheduler->hosts);
    while (item) {
        host *next = item->hh.next;
        free_leases(item->retries);
        sm_spool_deinit(&item->ahead);
        sm_spool_deinit(&item->queue);
        free(item);
        item = next;
    }
    for (lease *late; (late = sm_timers_take(&scheduler->delayed_leases, INT64_MAX));)
        free(late);
    free_leases(scheduler->out);
    sm_timers_deinit(&scheduler->delayed_leases);
    sm_timers_deinit(&scheduler->sleeping_hosts);
    sm_spool_deinit(&scheduler->unrequested);
    sm_spill_deinit(&scheduler->spill);
}

static host *add_host(sm_scheduler *scheduler, sm_str site, sm_entry_kind kind)
{
    static const sm_config unpaced = {.concurrency = INT32_MAX};
    host *added = calloc(1, sizeof *added + site.len);
    if (!added)
        return NULL;
    added->site = (sm_str){memcpy(added->site_text, site.ptr, site.len), site.len};
    added->foreign = kind == SM_ENTRY_FOREIGN;
    sm_pace_init(&added->pace, kind == SM_ENTRY_MOUNTED ? &unpaced : scheduler->config,
                 added->foreign);
    HASH_ADD_KEYPTR(hh, scheduler->hosts, added->site.ptr, site.len, added);
    if (added->hh.tbl)
        return added;
    free(added);
    return NULL;
}

static host *find_host(const sm_scheduler *scheduler, sm_str site)
{
    host *found = scheduler->last_host;
    if (!found || !sm_str_equal(found->site, site))
        HASH_FIND(hh, scheduler->hosts, site.ptr, site.len, found);
    return found;
}

/* All folders are one host, with no name. NULL when memory ran out. */
static host *host_of(sm_scheduler *scheduler, sm_str text, sm_entry_kind kind)
{
    sm_url url;
    sm_str site =
        kind != SM_ENTRY_MOUNTED && sm_url_split(text, &url) ? sm_url_site(&url) : SM_STR("");
    host *found = find_host(scheduler, site);
    scheduler->last_host = found ? found : add_host(scheduler, site, kind);
    return scheduler->last_host;
}

/* Puts `item` at the end of `list`, or on none. */
static void move_host(host *item, host **list)
{
    if (item->list)
        DL_DELETE(*item->list, item);
    if (list)
        DL_APPEND(*list, item);
    item->list = list;
}

/* A ready host is only worth a look: its turn decides whether it may send. */
static void make_ready(sm_scheduler *scheduler, host *item)
{
    host **list = item->foreign ? &scheduler->ready_foreign : &scheduler->ready;
    if (item->list != list)
        move_host(item, list);
}

/* Other sites, however slow, never take all the room. */
static host *first_ready(const sm_scheduler *scheduler)
{
    uint64_t all = (uint64_t)scheduler->config->concurrency;
    uint64_t most_foreign = all ? all - all / 4 : SM_FOREIGN_CONCURRENCY;
    if (scheduler->ready || scheduler->foreign_in_flight >= most_foreign)
        return scheduler->ready;
    return scheduler->ready_foreign;
}

static lease *lease_new(sm_str packed)
{
    lease *item = malloc(sizeof *item + packed.len);
    if (!item)
        return NULL;
    *item = (lease){0};
    sm_unpacker from = {.rest = {memcpy(item->packed, packed.ptr, packed.len), packed.len}};
    sm_entry_unpack(&from, &item->entry);
    item->receipt = from.rest;
    return item;
}

static sm_status push_paid(host *target, const sm_entry *entry, sm_str receipt, sm_error *error)
{
    sm_buf packed = {0};
    sm_entry_pack(&packed, entry);
    sm_buf_add(&packed, receipt);
    lease *item = packed.failed ? NULL : lease_new(sm_buf_str(&packed));
    sm_buf_deinit(&packed);
    if (!item)
        return sm_fail_memory(error);
    DL_APPEND(target->retries, item);
    return SM_OK;
}

sm_status sm_scheduler_push(sm_scheduler *scheduler, const sm_entry *entry, sm_str receipt,
                            sm_error *error)
{
    scheduler->queued++;
    if (!sm_entry_takes_request(entry))
        return sm_spool_push(&scheduler->unrequested, &scheduler->spill, entry, receipt, error);

    host *target = host_of(scheduler, entry->url, entry->kind);
    if (!target)
        return sm_fail_memory(error);
    make_ready(scheduler, target);
    if (entry->flags & SM_ENTRY_AGAIN)
        return push_paid(target, entry, receipt, error);
    sm_spool *spool = entry->chain.len ? &target->ahead : &target->queue;
    return sm_spool_push(spool, &scheduler->spill, entry, receipt, error);
}

static sm_status pop_lease(sm_scheduler *scheduler, sm_spool *spool, lease **out, sm_error *error)
{
    sm_str packed;
    sm_status status = sm_spool_pop(spool, &scheduler->spill, &packed, error);
    if (status != SM_OK)
        return status;
    *out = lease_new(packed);
    /* Most hosts of a link check have a handful of entries, once. */
    if (spool->count == 0)
        sm_spool_deinit(spool);
    return *out ? SM_OK : sm_fail_memory(error);
}

static sm_status sleep_until(sm_scheduler *scheduler, host *item, int64_t start_us, sm_error *error)
{
    move_host(item, NULL);
    if (start_us == INT64_MAX || (item->alarm_us && item->alarm_us <= start_us))
        return SM_OK;
    item->alarm_us = start_us;
    return sm_timers_add(&scheduler->sleeping_hosts, start_us, item) ? SM_OK
                                                                     : sm_fail_memory(error);
}

static void fire_timers(sm_scheduler *scheduler, int64_t now_us)
{
    for (host *item; (item = sm_timers_take(&scheduler->sleeping_hosts, now_us));) {
        item->alarm_us = 0;
        make_ready(scheduler, item);
    }
    for (lease *item; (item = sm_timers_take(&scheduler->delayed_leases, now_us));) {
        DL_APPEND(item->host->retries, item);
        make_ready(scheduler, item->host);
    }
    while (scheduler->starved && (scheduler->allowance || scheduler->cut))
        make_ready(scheduler, scheduler->starved);
}

/* Takes hosts that cannot send now off the ready list, until its first one can. */
static sm_status find_turn(sm_scheduler *scheduler, int64_t now_us, sm_error *error)
{
    sm_status status = SM_OK;
    for (host *item; status == SM_OK && (item = first_ready(scheduler));) {
        bool fresh = !item->retries;
        int64_t start_us = sm_pace_next_start_us(&item->pace, !fresh && item->retries->wary);
        if (fresh && item->ahead.count + item->queue.count == 0)
            move_host(item, NULL);
        else if (fresh && !scheduler->cut && !scheduler->allowance)
            move_host(item, &scheduler->starved);
        else if (start_us > now_us && !(fresh && scheduler->cut))
            status = sleep_until(scheduler, item, start_us, error);
        else if (scheduler->takes_turns && sm_pace_lacks_turn(&item->pace, now_us))
            move_host(item, &scheduler->turnless);
        else
            break;
    }
    return status;
}

static sm_status take_turn(sm_scheduler *scheduler, int64_t now_us, lease **out, sm_error *error)
{
    host *from = first_ready(scheduler);
    move_host(from, from->list);
    lease *item = from->retries;
    if (item) {
        DL_DELETE(from->retries, item);
    } else {
        sm_spool *spool = from->ahead.count ? &from->ahead : &from->queue;
        sm_status status = pop_lease(scheduler, spool, &item, error);
        if (status != SM_OK)
            return status;
        if (scheduler->cut)
            item->entry.skip = SM_SKIP_LIMIT;
        item->reserved = !scheduler->cut;
        scheduler->allowance -= item->reserved;
        scheduler->reserved += item->reserved;
    }
    if (sm_entry_takes_request(&item->entry)) {
        item->host = from;
        scheduler->foreign_in_flight += from->foreign;
        item->ticket = sm_pace_start(&from->pace, now_us);
        item->entry.flags &= (uint16_t)~SM_ENTRY_ALONE;
        item->entry.flags |= item->ticket.window == 1 ? SM_ENTRY_ALONE : 0;
    }
    *out = item;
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
        sm_status status = find_turn(scheduler, now_us, error);
        leases->more = scheduler->unrequested.count || first_ready(scheduler);
        if (status != SM_OK || !leases->more || leases->count == leases->room) {
            leases->wait_ms = ms_until_next_timer(scheduler, now_us);
            return status;
        }
        lease *item = NULL;
        status = scheduler->unrequested.count
                     ? pop_lease(scheduler, &scheduler->unrequested, &item, error)
                     : take_turn(scheduler, now_us, &item, error);
        if (status != SM_OK)
            return status;
        DL_APPEND(scheduler->out, item);
        scheduler->queued--;
        scheduler->unsettled++;
        scheduler->unacknowledged++;
        leases->entries[leases->count++] = &item->entry;
    }
}

static sm_status requeue(sm_scheduler *scheduler, lease *item, const sm_outcome *outcome,
                         int64_t now_us, sm_error *error)
{
    int64_t due_us = now_us + outcome->requeue_ms * SM_US_PER_MS;
    if (!sm_timers_add(&scheduler->delayed_leases, due_us, item))
        return sm_fail_memory(error);
    DL_DELETE(scheduler->out, item);
    item->wary |= outcome->reply == SM_REPLY_THROTTLED;
    scheduler->unacknowledged--;
    scheduler->queued++;
    return SM_OK;
}

sm_status sm_scheduler_settle(sm_scheduler *scheduler, sm_entry *entry, const sm_outcome *outcome,
                              int64_t now_us, sm_error *error)
{
    lease *item = (lease *)entry;
    scheduler->unsettled--;
    if (!item->host)
        return SM_OK;
    scheduler->foreign_in_flight -= item->host->foreign;
    sm_pace_settle(&item->host->pace, item->ticket, outcome, now_us);
    make_ready(scheduler, item->host);
    if (outcome->requeue)
        return requeue(scheduler, item, outcome, now_us, error);
    item->spent = item->reserved && outcome->recorded;
    scheduler->reserved -= item->reserved;
    scheduler->allowance += item->reserved && !outcome->recorded;
    return SM_OK;
}

void sm_scheduler_acknowledge(sm_scheduler *scheduler, sm_entry *entry)
{
    lease *item = (lease *)entry;
    DL_DELETE(scheduler->out, item);
    scheduler->unacknowledged--;
    free(item);
}

sm_status sm_scheduler_space(sm_scheduler *scheduler, sm_str url, uint32_t gap_ms, sm_error *error)
{
    host *item = host_of(scheduler, url, SM_ENTRY_PAGE);
    if (!item)
        return sm_fail_memory(error);
    item->pace.rule_gap_us = SM_MAX(item->pace.rule_gap_us, gap_ms * SM_US_PER_MS);
    return SM_OK;
}

sm_str sm_scheduler_receipt(const sm_entry *entry)
{
    return ((const lease *)entry)->receipt;
}

bool sm_scheduler_has_spent(const sm_entry *entry)
{
    return ((const lease *)entry)->spent;
}

static sm_status empty_spool(sm_scheduler *scheduler, sm_spool *spool, sm_error *error)
{
    sm_status status = SM_OK;
    for (sm_str packed; status == SM_OK && spool->count;)
        status = sm_spool_pop(spool, &scheduler->spill, &packed, error);
    return status;
}

sm_status sm_scheduler_drop_queued(sm_scheduler *scheduler, sm_error *error)
{
    for (lease *late; (late = sm_timers_take(&scheduler->delayed_leases, INT64_MAX));)
        free(late);
    sm_status status = empty_spool(scheduler, &scheduler->unrequested, error);
    for (host *item = scheduler->hosts; status == SM_OK && item; item = item->hh.next) {
        free_leases(item->retries);
        item->retries = NULL;
        status = empty_spool(scheduler, &item->ahead, error);
        if (status == SM_OK)
            status = empty_spool(scheduler, &item->queue, error);
    }
    scheduler->queued = 0;
    return status;
}

bool sm_scheduler_take_wish(sm_scheduler *scheduler, sm_str *site, sm_turn_wish *wish)
{
    host *item = scheduler->turnless;
    if (!item)
        return false;
    move_host(item, NULL);
    *site = item->site;
    *wish = sm_pace_wish(&item->pace, item->ahead.count + item->queue.count);
    return true;
}

void sm_scheduler_grant(sm_scheduler *scheduler, sm_str site, int64_t start_us, int64_t end_us)
{
    host *item = find_host(scheduler, site);
    if (!item)
        return;
    item->pace.paused_until_us = SM_MAX(item->pace.paused_until_us, start_us);
    item->pace.turn_start_us = start_us;
    item->pace.turn_end_us = end_us;
    make_ready(scheduler, item);
}

int64_t sm_scheduler_turn_end_us(const sm_scheduler *scheduler, sm_str site, int64_t now_us)
{
    const host *item = find_host(scheduler, site);
    if (!item)
        return now_us;
    const sm_pace *pace = &item->pace;
    if (pace->in_flight || now_us <= pace->turn_end_us)
        return INT64_MAX;
    return SM_MAX(pace->paused_until_us, pace->last_start_us + pace->rule_gap_us);
}

sm_status sm_scheduler_pause(sm_scheduler *scheduler, sm_str site, int64_t until_us,
                             sm_error *error)
{
    host *item = find_host(scheduler, site);
    if (!item)
        item = add_host(scheduler, site, SM_ENTRY_PAGE);
    if (!item)
        return sm_fail_memory(error);
    item->pace.paused_until_us = SM_MAX(item->pace.paused_until_us, until_us);
    return SM_OK;
}
