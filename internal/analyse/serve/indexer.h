/*
 * Keeps a served crawl up to date. One thread indexes it, while others answer from the last index.
 */
#ifndef SM_SERVE_INDEXER_H
#define SM_SERVE_INDEXER_H

#include <stdatomic.h>

#include "analyse/serve/served.h"
#include "base/thread.h"

typedef struct sm_indexer {
    sm_progress progress; /* the user's */
    atomic_bool is_stopping;
    atomic_uint step; /* the progress starts again with each */
    atomic_uint percent;

    pthread_rwlock_t served_lock; /* `served` changes under this, and only while `is_indexing` */
    sm_served *served;

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t changed;
    bool is_ready; /* `served` has been prepared */
    bool is_indexing;
    bool is_awaited;  /* a browser has been told to come back */
    sm_error outcome; /* of the last indexing */
} sm_indexer;

void sm_indexer_init(sm_indexer *self, sm_progress progress);
void sm_indexer_deinit(sm_indexer *self);

/* Opens or builds the index that all commands share. */
sm_status sm_indexer_open(sm_indexer *self, const char *crawl, sm_error *error);

/* Prepares the crawl, and indexes it again on request, until `is_stopping` is set. */
sm_status sm_indexer_run(sm_indexer *self, sm_error *error);

/* Has a stale crawl indexed again, and waits a moment. If that is not done, call it again later. */
sm_status sm_indexer_refresh(sm_indexer *self, bool *is_done, sm_error *error);

/* Waits for the first index. Unless that fails and this gives NULL, release it after use. */
const sm_served *sm_indexer_acquire(sm_indexer *self);
void sm_indexer_release(sm_indexer *self);

#endif
