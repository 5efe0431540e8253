/*
 * A body being received. When memory is short it goes to a scratch file, and is mapped only while
 * it is read, so every transfer in flight can be huge. A zeroed one is empty.
 */
#ifndef SM_FETCH_BODY_H
#define SM_FETCH_BODY_H

#include "base/buf.h"

/* What the bodies of one thread share. */
typedef struct sm_body_pool {
    size_t spare_bytes; /* of memory, besides a little that each body has for itself */
    const char *scratch_dir;
} sm_body_pool;

typedef struct sm_body {
    sm_buf memory;
    size_t size;
    size_t borrowed_bytes; /* from the pool */
    bool on_disk;
    int fd;
    void *mapping;
} sm_body;

/* Frees its memory and file. It can then be used again. */
void sm_body_deinit(sm_body *body, sm_body_pool *pool);

/* `expected` is the size of the whole body where that is known, else 0. */
sm_status sm_body_append(sm_body *body, sm_body_pool *pool, sm_str bytes, size_t expected,
                         sm_error *error);

/* Once, when it is complete. */
sm_status sm_body_view(sm_body *body, sm_str *out, sm_error *error);

#endif
