/* A plan as text, in aria2c's input format: a URL, then its options on indented lines. */
#ifndef SM_PLAN_MANIFEST_H
#define SM_PLAN_MANIFEST_H

#include "download/plan/plan.h"

void sm_plan_add_entry_text(sm_buf *out, const sm_download_file *file);

/*
 * Adds the entries of `text` to `plan`; `name` is for messages. A URL with no "out" gets the path
 * that `options` give a start URL. Paths may still clash.
 */
sm_status sm_plan_parse(sm_plan *plan, sm_str text, const char *name,
                        const sm_download_options *options, sm_error *error);

#endif
