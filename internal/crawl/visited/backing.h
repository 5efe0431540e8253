/*
 * The backing store of the visited set's tables: anonymous memory, or regions of one unnamed file.
 * Each table is its own mapping, so freeing one returns its memory to the system, which malloc does
 * not promise. Not thread-safe.
 */
#ifndef SM_VISITED_BACKING_H
#define SM_VISITED_BACKING_H

#include <sys/types.h>

#include "sitemapper/core.h"

typedef struct sm_backing {
    int fd; /* -1 in memory */
    off_t end;
} sm_backing;

typedef struct sm_mapping {
    void *bytes;
    size_t size;
    off_t offset;
} sm_mapping;

/* A NULL `dir` means memory. */
sm_status sm_backing_init(sm_backing *backing, const char *dir, sm_error *error);
void sm_backing_deinit(sm_backing *backing);

/* At least `size` zeroed bytes, for random access. */
sm_status sm_backing_map(sm_backing *backing, size_t size, sm_mapping *out, sm_error *error);

/* Tells the kernel that all of `region` is about to be read. */
void sm_backing_read_ahead(const sm_backing *backing, sm_mapping region);

/* Does nothing for a zeroed region. */
void sm_backing_unmap(const sm_backing *backing, sm_mapping region);

#endif
