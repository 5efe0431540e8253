/* The set of URLs met so far, with the state of each. */
#ifndef SITEMAPPER_VISITED_H
#define SITEMAPPER_VISITED_H

#include "sitemapper/core.h"

/* A mark only ever rises. */
typedef enum sm_mark {
    SM_MARK_UNSEEN,
    SM_MARK_PASSED_OVER, /* one page did not follow it; another still may */
    SM_MARK_WAITING,     /* for a later depth level; a redirect may still bring it forward */
    SM_MARK_CLAIMED,     /* queued, leased or done */
} sm_mark;

typedef struct sm_visit {
    sm_id id;
    sm_mark mark;   /* in: the mark to rise to; SM_MARK_UNSEEN only looks */
    sm_mark before; /* out */
} sm_visit;

typedef struct sm_visited_ops {
    /* Called from any thread. Each visit is atomic, and a batch is applied in order. */
    sm_status (*raise)(void *self, sm_visit *visits, size_t count, sm_error *error);
    void (*destroy)(void *self);
} sm_visited_ops;

typedef struct sm_visited {
    const sm_visited_ops *ops;
    void *self;
} sm_visited;

SM_API sm_status sm_visited_in_memory(sm_visited *out, sm_error *error);

/* Keeps its tables in unnamed files under `dir`, which the system pages in and out. */
SM_API sm_status sm_visited_on_disk(const char *dir, sm_visited *out, sm_error *error);

#endif
