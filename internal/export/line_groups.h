/* Lines grouped by a key, and kept in a temporary file. A zeroed one is ready for use. */
#ifndef SM_EXPORT_LINE_GROUPS_H
#define SM_EXPORT_LINE_GROUPS_H

#include "base/interner.h"

typedef struct sm_line_group {
    uint64_t count;
    uint64_t bytes;
    sm_buf chunks; /* where its earlier lines lie in the file */
    sm_buf tail;   /* the lines since */
} sm_line_group;

typedef struct sm_line_groups {
    sm_interner keys; /* numbers the groups */
    sm_buf groups;
    const char *dir; /* for the file; NULL for the temporary folder */
    int fd;          /* 0 until a group outgrows its buffer */
    uint64_t file_bytes;
} sm_line_groups;

void sm_line_groups_deinit(sm_line_groups *groups);

/* `line` includes its newline. */
sm_status sm_line_groups_add(sm_line_groups *groups, sm_str key, sm_str line, sm_error *error);

static inline uint32_t sm_line_groups_count(const sm_line_groups *groups)
{
    return (uint32_t)(groups->groups.len / sizeof(sm_line_group));
}

static inline sm_line_group *sm_line_groups_at(const sm_line_groups *groups, uint32_t id)
{
    return (sm_line_group *)groups->groups.data + id;
}

/* Passes on the lines of one group, in the order they were added. */
sm_status sm_line_groups_read(const sm_line_groups *groups, uint32_t id,
                              sm_status (*take)(void *context, sm_str line, sm_error *error),
                              void *context, sm_error *error);

#endif
