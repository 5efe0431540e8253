/* The files of a manifest. A zeroed plan is empty. */
#ifndef SM_PLAN_PLAN_H
#define SM_PLAN_PLAN_H

#include "base/arena.h"
#include "base/buf.h"
#include "sitemapper/download.h"

typedef struct sm_plan {
    sm_buf files; /* of sm_download_file */
    sm_arena arena;
} sm_plan;

void sm_plan_deinit(sm_plan *plan);

static inline sm_download_file *sm_plan_files(const sm_plan *plan, size_t *count)
{
    *count = plan->files.len / sizeof(sm_download_file);
    return (sm_download_file *)(void *)plan->files.data;
}

sm_status sm_plan_add(sm_plan *plan, sm_str url, sm_str path, uint64_t size, bool provisional,
                      sm_error *error);

/* By path, then by URL. */
void sm_plan_sort(sm_plan *plan);

/*
 * Drops repeats, and gives a marked name to each file whose path a folder or an earlier file has.
 * Provisional paths count as the latest. `renamed` is the first such file, or NULL.
 */
sm_status sm_plan_settle_clashes(sm_plan *plan, const sm_download_file **renamed, sm_error *error);

#endif
