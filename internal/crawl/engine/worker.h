/* One thread of the pool: it leases entries, drives their transfers and writes their lines. */
#ifndef SM_ENGINE_WORKER_H
#define SM_ENGINE_WORKER_H

#include "base/id.h"
#include "crawl/engine/state.h"
#include "net/fetch/fetcher.h"
#include "page/reader.h"

typedef struct sm_worker {
    sm_crawl *crawl;
    pthread_t thread;
    atomic_bool hungry; /* it has room, and the frontier had nothing for it */

    /* The rest is this thread's alone. The first worker also seeds, before the pool starts. */
    sm_scope_view *scope;
    sm_page_reader *reader;
    sm_md5 *md5;
    sm_fetcher *fetcher;
    sm_outlet outlet;
    sm_origin *last_origin;
    sm_arena arena;  /* for one step of one job */
    sm_buf served;   /* what a mounted folder last answered */
    sm_buf admitted; /* of sm_entry, until sm_admit_send */
    sm_buf written;  /* of sm_entry *, until their lines are flushed */
    int64_t flush_due_us;

    struct sm_job *jobs;
    size_t job_count;
    struct sm_job *idle_jobs;
    struct sm_job *parked_jobs;
    size_t busy_count;
    size_t max_busy;   /* falls when descriptors run out */
    sm_entry **leased; /* room for `job_count` */
} sm_worker;

/* sm_worker_deinit must follow, also after a failure. */
sm_status sm_worker_init(sm_worker *worker, sm_crawl *crawl, size_t job_count, size_t all_jobs,
                         sm_error *error);
void sm_worker_deinit(sm_worker *worker);

/* The thread's function. */
void *sm_worker_main(void *self);

/* Flushes the writers, then acknowledges the entries whose lines they held. */
sm_status sm_worker_commit(sm_worker *worker, sm_error *error);

/* NULL when memory ran out. */
sm_origin *sm_crawl_origin(sm_crawl *crawl, sm_scope_view *scope, const sm_url *url);
sm_origin *sm_worker_origin(sm_worker *worker, const sm_url *url);

/* Takes the crawl as its context, to suit sm_frontier_host. */
void sm_workers_wake(void *crawl);

#endif
