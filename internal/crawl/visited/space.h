/*
 * Where the visited set's tables live: anonymous memory, or stretches of one unnamed file. Either
 * way a table is its own mapping, so an outgrown one goes back to the system whole, as malloc
 * would not promise. Calls on one space must not overlap.
 */
#ifndef SM_VISITED_SPACE_H
#define SM_VISITED_SPACE_H

#include <sys/types.h>

#include "sitemapper/core.h"

typedef struct sm_space {
    int fd; /* -1 in memory */
    off_t end;
} sm_space;

typedef struct sm_region {
    void *bytes;
    size_t size;
    off_t offset;
} sm_region;

/* A NULL `dir` means memory. */
sm_status sm_space_init(sm_space *space, const char *dir, sm_error *error);
void sm_space_deinit(sm_space *space);

/* At least `size` zeroed bytes, for random access. */
sm_status sm_space_take(sm_space *space, size_t size, sm_region *out, sm_error *error);

/* Announces that all of `region` is about to be read. */
void sm_space_read_ahead(const sm_space *space, sm_region region);

/* A zeroed region is harmless. */
void sm_space_give_back(const sm_space *space, sm_region region);

#endif
