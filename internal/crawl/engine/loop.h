/* One thread of the pool: it leases entries, drives their transfers and flushes their lines. */
#ifndef SM_ENGINE_LOOP_H
#define SM_ENGINE_LOOP_H

#include "crawl/core/worker.h"

/* sm_worker_deinit must follow, also after a failure. */
sm_status sm_worker_init(sm_worker *worker, sm_crawl *crawl, size_t job_count, size_t all_jobs,
                         sm_error *error);
void sm_worker_deinit(sm_worker *worker);

/* The thread's function. */
void *sm_worker_main(void *self);

/* Takes the crawl as its context, to suit sm_frontier_host. */
void sm_workers_wake(void *crawl);

#endif
