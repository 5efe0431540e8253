/*
 * A body being received. A large one goes to a scratch file and is mapped only while it is read, so
 * memory stays bounded when every transfer in flight is huge. A zeroed one is empty.
 */
#ifndef SM_FETCH_BODY_H
#define SM_FETCH_BODY_H

#include "base/buf.h"

typedef struct sm_body_policy {
    size_t memory_bytes; /* for each body */
    const char *scratch_dir;
} sm_body_policy;

typedef struct sm_body {
    sm_buf memory;
    size_t size;
    bool on_disk;
    int fd;
    void *mapping;
} sm_body;

/* Frees its memory and file. It can then be used again. */
void sm_body_deinit(sm_body *body);

/* `expected` is the size of the whole body where that is known, else 0. */
sm_status sm_body_append(sm_body *body, const sm_body_policy *policy, sm_str bytes, size_t expected,
                         sm_error *error);

/* Once, when it is complete. */
sm_status sm_body_view(sm_body *body, sm_str *out, sm_error *error);

#endif
