/*
 * Broken targets that are known. Those of the checked site are listed by path, so that a baseline
 * holds on any host and port. A zeroed one is empty.
 */
#ifndef SM_CHECK_BASELINE_H
#define SM_CHECK_BASELINE_H

#include "base/interner.h"
#include "parse/url/url.h"

typedef struct sm_baseline {
    /* The sites of the first start URL and of where it redirects to. They may be absent. */
    sm_str home_sites[2];
    sm_interner entries;
    sm_buf scratch;
} sm_baseline;

/* Refuses a line that can be no target, such as one of another kind of file. */
sm_status sm_baseline_check(sm_list lines, sm_error *error);

/* Call once `home_sites` is set. False when memory ran out. */
bool sm_baseline_load(sm_baseline *baseline, sm_list lines);
void sm_baseline_deinit(sm_baseline *baseline);

/* Appends the line that stands for `url`, without its newline. */
void sm_baseline_add_line(const sm_baseline *baseline, sm_str url, sm_buf *out);

bool sm_baseline_has(sm_baseline *baseline, sm_str url);

#endif
