/* The pages that --include and --exclude let into an export. A zeroed filter lets in all. */
#ifndef SM_EXPORT_FILTER_H
#define SM_EXPORT_FILTER_H

#include "scope/patterns.h"
#include "sitemapper/format.h"

typedef struct sm_export_filter {
    sm_patterns include;
    sm_patterns exclude;
    sm_arena arena;
} sm_export_filter;

/* sm_export_filter_deinit must follow, also after a failure. */
sm_status sm_export_filter_init(sm_export_filter *filter, const sm_format_options *options,
                                sm_error *error);
void sm_export_filter_deinit(sm_export_filter *filter);

/* From any thread. */
sm_status sm_export_filter_test(const sm_export_filter *filter, sm_str url, bool *passes,
                                sm_error *error);

#endif
