/* The URLs that a download could not get, and why. A zeroed list is empty. */
#ifndef SM_MIRROR_FAILURES_H
#define SM_MIRROR_FAILURES_H

#include "base/arena.h"
#include "base/buf.h"
#include "sitemapper/download.h"

typedef struct sm_failures {
    sm_buf items; /* of sm_download_failure */
    sm_arena arena;
} sm_failures;

void sm_failures_deinit(sm_failures *failures);
sm_status sm_failures_add(sm_failures *failures, sm_str url, sm_str reason, sm_error *error);
void sm_failures_sort(sm_failures *failures);

#endif
