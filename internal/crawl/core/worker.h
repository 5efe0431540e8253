/* What one thread of the pool owns. crawl/engine/loop.c runs it. */
#ifndef SM_CORE_WORKER_H
#define SM_CORE_WORKER_H

#include "crawl/core/state.h"
#include "net/fetch/fetcher.h"
#include "page/reader.h"

typedef struct sm_worker {
    sm_crawl *crawl;
    pthread_t thread;
    atomic_bool wants_work; /* it has room, and the frontier had nothing for it */

    /* The rest is this thread's alone. The first worker also seeds, before the pool starts. */
    sm_scope_view *scope;
    sm_reader *reader;
    sm_page page; /* what the reader last read */
    sm_fetcher *fetcher;
    struct sm_record_decoder *hop_decoder;    /* NULL until it is needed */
    struct sm_page_lookup_reader *old_reader; /* the same */
    sm_outlet outlet;
    sm_origin *last_origin;
    sm_arena arena;     /* for one step of one job */
    sm_buf served;      /* what a mounted folder last answered */
    sm_buf admitted;    /* of sm_entry, until sm_admit_send */
    sm_buf link_hashes; /* of a stored page, while its links are admitted */
    sm_buf trap_news;   /* for other processes, until the same */
    sm_buf written;     /* of sm_entry *, until their lines are flushed */
    int64_t flush_due_us;

    struct sm_job *made_jobs;
    struct sm_job *idle_jobs;
    struct sm_job *waiting_jobs;
    size_t waiting_count;
    size_t waiting_bytes; /* of their bodies */
    size_t rendering_count;
    int64_t resume_due_us;
    size_t busy_count; /* jobs that are neither idle nor waiting */
    size_t max_busy;   /* falls when descriptors run out */
    sm_entry **leased; /* room for `max_busy` */
} sm_worker;

/* Flushes the writers, then acknowledges the entries whose lines they held. */
sm_status sm_worker_commit(sm_worker *worker, sm_error *error);

/* NULL when memory ran out. */
sm_origin *sm_worker_origin(sm_worker *worker, const sm_url *url);

/* Where the trap guard puts its news. NULL unless the crawl is shared. */
static inline sm_buf *sm_worker_trap_news(sm_worker *worker)
{
    return sm_crawl_is_shared(worker->crawl) ? &worker->trap_news : NULL;
}

#endif
