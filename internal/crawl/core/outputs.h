/* The writers of a crawl, each behind its own lock, and one thread's way to all of them. */
#ifndef SM_CORE_OUTPUTS_H
#define SM_CORE_OUTPUTS_H

#include <stdatomic.h>

#include "base/thread.h"
#include "sitemapper/writer.h"

enum {
    SM_MAX_WRITERS = 16
};

typedef struct sm_crawl_output {
    sm_writer writer;
    pthread_mutex_t lock;
    bool started;
    atomic_bool failed; /* it then gets nothing but `finish` */
    sm_error failure;   /* set once, before `failed` */
} sm_crawl_output;

/* A zeroed one has no writers. */
typedef struct sm_outputs {
    sm_crawl_output items[SM_MAX_WRITERS];
    size_t count;
} sm_outputs;

typedef struct sm_outlet {
    sm_outputs *outputs;
    void *locals[SM_MAX_WRITERS];
    unsigned backlog; /* unflushed lines, weighted by their usual size */
} sm_outlet;

/* Takes over `writer`, also when it fails. */
sm_status sm_outputs_add(sm_outputs *outputs, sm_writer writer, sm_error *error);
void sm_outputs_deinit(sm_outputs *outputs);

/* Starts the writers added since the last call. */
sm_status sm_outputs_start(sm_outputs *outputs, const sm_crawl_info *info, sm_error *error);

/* Has the writers store all that was flushed to them. From any thread. */
sm_status sm_outputs_sync(sm_outputs *outputs, sm_error *error);

/* Finishes every started writer, each with the same ending. A lost write then changes that. */
sm_status sm_outputs_finish(sm_outputs *outputs, sm_stats *stats, sm_error *error);

void sm_outlet_deinit(sm_outlet *outlet);

/* Here `error` must not be NULL. */
sm_status sm_outlet_page(sm_outlet *outlet, const sm_page *page, sm_error *error);
sm_status sm_outlet_skip(sm_outlet *outlet, const sm_skip *skip, sm_error *error);
sm_status sm_outlet_seed(sm_outlet *outlet, const sm_seed *seed, sm_error *error);
sm_status sm_outlet_flush(sm_outlet *outlet, sm_error *error);

/* Whether enough has gathered to make a flush worth its cost. */
bool sm_outlet_is_full(const sm_outlet *outlet);

#endif
