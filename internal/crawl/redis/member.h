/*
 * One process of a shared crawl. Its frontier never talks to Redis on a worker's thread:
 *
 *   add         -> outbox ----------------------------> update thread -> lua/update.lua in Redis
 *   acknowledge -> written -> sync thread -> durable -> update thread
 *   lease       <- scheduler <------------------------- update thread
 *
 * An acknowledgement is sent only after its lines are on disk and every entry added before it has
 * been sent. So when a process dies, all its unfinished entries are still leased to it.
 */
#ifndef SM_REDIS_MEMBER_H
#define SM_REDIS_MEMBER_H

#include <stdatomic.h>

#include "base/thread.h"
#include "crawl/frontier/scheduler.h"
#include "crawl/redis/client.h"

enum {
    SM_UPDATE_BATCH = 2000,  /* the most entries or acknowledgements in one update */
    SM_OUTBOX_LIMIT = 20000, /* past this, no more entries are leased */
};

/* The place of a leased entry in the Redis streams. */
typedef struct sm_receipt {
    char stream_id[42];
    uint8_t stream;
    bool was_recorded; /* by this process earlier, so it needs no request */
} sm_receipt;

typedef struct sm_acknowledgement {
    sm_receipt receipt;
    sm_id id;
    bool is_page;         /* it counts towards --max-pages */
    bool is_repeat;       /* another entry fetched this URL */
    uint64_t added_count; /* of the member, at the time */
} sm_acknowledgement;

/* Belongs to the update thread. */
typedef struct sm_update_state {
    sm_redis redis;
    sm_redis_command request;
    int64_t number;          /* of this update, from 1 */
    int64_t sent_us;         /* when it first went out */
    int64_t round_trip_us;   /* of the previous update */
    size_t acknowledgements; /* how many of `durable` it carries */
    int64_t news_known;
    sm_buf held_turns; /* packed sites */
    sm_buf scratch;
} sm_update_state;

typedef struct sm_member {
    const sm_frontier_host *host;
    char name[33];
    int64_t lease_us;
    sm_visited visited;     /* URLs that Redis already has; thread-safe */
    _Atomic uint32_t level; /* never ahead of the crawl's */
    sm_update_state update;
    pthread_t update_thread;
    pthread_t sync_thread;
    bool update_runs;
    bool sync_runs;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t update_needed;
    pthread_cond_t sync_needed;
    int64_t update_due_us; /* when the update thread wakes by itself; 0 while it is awake */
    sm_scheduler scheduler;

    sm_spool outbox;
    uint64_t added_count;
    sm_buf news;         /* packed */
    sm_buf pauses;       /* packed: a site, then when its pause ends */
    sm_buf written;      /* of sm_acknowledgement */
    sm_buf durable;      /* the same */
    uint64_t unreported; /* acknowledgements in those two lists, or being synced */

    int64_t leases_end_us;  /* after this, Redis may give our entries to others */
    bool has_lost_leases;   /* Redis did so, and some of them are still here */
    bool has_finished_work; /* that Redis may hand out again: see sm_member_note_done */
    bool has_idle_jobs;     /* the latest lease call got less than it had room for */
    bool may_get_more;      /* the latest update brought entries, and left others */
    uint64_t lease_count;   /* since `period_start_us` */
    uint64_t lease_rate;    /* leases in the previous period */
    int64_t period_start_us;

    uint64_t backlog; /* in Redis */
    uint64_t backlog_peak;
    uint64_t pages;       /* of all processes */
    uint64_t errors;      /* the same */
    uint64_t errors_told; /* of this process, to Redis */
    bool is_open;
    bool is_finished;
    bool is_leaving;
    bool should_stop_syncing;
    sm_error failure;
} sm_member;

/* join.c. Blocks until Redis replies. */
sm_status sm_member_join(sm_member *member, sm_error *error);

/* update.c and sync.c: the two threads. */
void *sm_member_update_main(void *self);
void *sm_member_sync_main(void *self);

/* update.c. With the lock: wakes the update thread if an update is due sooner than it thought. */
void sm_member_reschedule(sm_member *member);

/* request.c and reply.c, on the update thread and without the lock. */
sm_status sm_member_write_request(sm_member *member, bool leaving, sm_error *error);
sm_status sm_member_read_reply(sm_member *member, sm_error *error);

/* turns.c: parts of those two, with the lock. */
void sm_member_add_ended_turns(sm_member *member);
void sm_member_add_turn_requests(sm_member *member);
void sm_member_read_turns(sm_member *member, const redisReply *turns, int64_t now_us);

/* member.c. With the lock: how many entries to ask for. */
uint64_t sm_member_entries_wanted(const sm_member *member);

/* With the lock: this process has the lines for `id`, and must not write them again. */
sm_status sm_member_note_done(sm_member *member, sm_id id, bool is_page, sm_error *error);
sm_status sm_member_recall_done(sm_member *member, sm_id id, bool *is_done, bool *is_page,
                                sm_error *error);

/* With the lock: waits for a signal, or until the given time at the latest. */
void sm_member_wait(sm_member *member, pthread_cond_t *signal, int64_t until_us);

/* Without the lock. */
void sm_member_fail(sm_member *member, sm_status status, const sm_error *error);
void sm_member_notify(const sm_member *member, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline bool sm_member_is_ready(const sm_member *member)
{
    return member->is_open && !member->has_lost_leases && member->outbox.count < SM_OUTBOX_LIMIT;
}

#endif
