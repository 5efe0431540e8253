/* The pages that --include and --exclude let into an export. A zeroed filter lets in all. */
#ifndef SM_EXPORT_FILTER_H
#define SM_EXPORT_FILTER_H

#include "scope/patterns.h"
#include "sitemapper/format.h"

typedef struct sm_page_filter {
    sm_patterns include;
    sm_patterns exclude;
    sm_arena arena;
} sm_page_filter;

/* sm_page_filter_deinit must follow, also after a failure. */
sm_status sm_page_filter_init(sm_page_filter *filter, const sm_format_options *options,
                              sm_error *error);
void sm_page_filter_deinit(sm_page_filter *filter);

/* From any thread. */
sm_status sm_page_filter_test(const sm_page_filter *filter, sm_str url, bool *passes,
                              sm_error *error);

#endif
