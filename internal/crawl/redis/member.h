/*
 * One process of a shared crawl. Its frontier never talks to Redis on a worker's thread:
 *
 *   add         -> outbox ------------------------------> link thread -> one script in Redis
 *   acknowledge -> written -> sync thread -> durable ---> link thread
 *   lease       <- scheduler <--------------------------- link thread
 *
 * An acknowledgement goes out only when its lines are on disk and all that was added before it has
 * gone out. So whenever a process dies, all that it had not finished is still leased to it.
 */
#ifndef SM_REDIS_MEMBER_H
#define SM_REDIS_MEMBER_H

#include <pthread.h>
#include <stdatomic.h>

#include "crawl/frontier/scheduler.h"
#include "crawl/redis/client.h"

enum {
    SM_EXCHANGE_BATCH = 2000, /* the most of any one thing in an exchange */
    SM_OUTBOX_LIMIT = 20000,  /* past this, no more pages are begun */
};

/* How Redis knows a leased entry. */
typedef struct sm_receipt {
    char stream_id[42];
    uint8_t stream;
    bool was_recorded; /* before, and so it takes no request now */
} sm_receipt;

typedef struct sm_acknowledgement {
    sm_receipt receipt;
    sm_id id;
    bool is_page;         /* it spends the budget */
    bool is_repeat;       /* the page with this id was not its work */
    uint64_t added_count; /* of the member, at the time */
} sm_acknowledgement;

/* Belongs to the link thread. */
typedef struct sm_link_state {
    sm_redis redis;
    sm_redis_command request;
    int64_t number;          /* of the exchange */
    int64_t sent_us;         /* when it first went out */
    int64_t round_trip_us;   /* of the one before */
    size_t acknowledgements; /* how many of `durable` it carries */
    int64_t news_known;
    sm_buf held_turns; /* packed sites */
    sm_buf scratch;
} sm_link_state;

typedef struct sm_member {
    const sm_frontier_host *host;
    char name[33];
    int64_t lease_us;
    sm_visited visited;     /* what Redis need not be told again; has its own locks */
    _Atomic uint32_t level; /* never ahead of the crawl's */
    sm_link_state link;
    pthread_t link_thread;
    pthread_t sync_thread;
    bool link_runs;
    bool sync_runs;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t link_needed;
    pthread_cond_t sync_needed;
    int64_t link_due_us; /* when the link thread wakes by itself; 0 while it is awake */
    sm_scheduler scheduler;

    sm_spool outbox;
    uint64_t added_count;
    sm_buf news;         /* packed */
    sm_buf pauses;       /* packed: a site, then when its pause ends */
    sm_buf written;      /* of sm_acknowledgement */
    sm_buf durable;      /* the same */
    uint64_t unreported; /* acknowledgements in these two, and between them */

    int64_t leases_end_us; /* from then on, another process may have this one's entries */
    bool has_lost;         /* it has, and some are still here */
    bool has_done_work;    /* that Redis may hand out again: see sm_member_note_done */
    bool is_hungry;        /* the latest worker to ask had room to spare */
    bool may_get_more;     /* the latest exchange brought entries, and left others */
    uint64_t lease_count;  /* since `tally_us` */
    uint64_t lease_pace;   /* in the tally before */
    int64_t tally_us;

    uint64_t backlog; /* in Redis */
    uint64_t backlog_peak;
    uint64_t pages; /* of all processes */
    bool is_open;
    bool is_finished;
    bool is_leaving;
    bool stops_syncing;
    sm_error failure;
} sm_member;

/* join.c. Waits for Redis. */
sm_status sm_member_join(sm_member *member, sm_error *error);

/* link.c and sync.c: the two threads. */
void *sm_member_link_main(void *self);
void *sm_member_sync_main(void *self);

/* link.c. With the lock: wakes the link thread if an exchange is due sooner than it thought. */
void sm_member_nudge(sm_member *member);

/* request.c and reply.c, on the link thread and without the lock. */
sm_status sm_member_write_request(sm_member *member, bool leaving, sm_error *error);
sm_status sm_member_read_reply(sm_member *member, sm_error *error);

/* member.c. With the lock: how many entries to ask for. */
uint64_t sm_member_appetite(const sm_member *member);

/* With the lock: this process has the lines for `id`, and must not write them again. */
sm_status sm_member_note_done(sm_member *member, sm_id id, bool is_page, sm_error *error);
sm_status sm_member_recall_done(sm_member *member, sm_id id, bool *is_done, bool *is_page,
                                sm_error *error);

/* With the lock: waits for a signal, or until the given time at the latest. */
void sm_member_wait(sm_member *member, pthread_cond_t *signal, int64_t until_us);

/* Without the lock. */
void sm_member_fail(sm_member *member, sm_status status, const sm_error *error);
void sm_member_say(const sm_member *member, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline bool sm_member_is_ready(const sm_member *member)
{
    return member->is_open && !member->has_lost && member->outbox.count < SM_OUTBOX_LIMIT;
}

#endif
