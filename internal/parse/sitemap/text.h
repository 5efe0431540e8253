/* Text sitemaps: one URL a line. Other lines are passed over, and reported at the end. */
#ifndef SM_SITEMAP_TEXT_H
#define SM_SITEMAP_TEXT_H

#include "parse/sitemap/entries.h"

/* Ready for use once `entries` is set and the rest is zero. */
typedef struct sm_text_list {
    sm_entries *entries;
    sm_location line;
    uint64_t lines_ended;
    bool after_carriage_return;
    uint64_t stray_lines;
    uint64_t first_stray_line;
} sm_text_list;

void sm_text_list_deinit(sm_text_list *list);
sm_status sm_text_list_feed(sm_text_list *list, sm_str text, sm_error *error);
sm_status sm_text_list_finish(sm_text_list *list, sm_error *error);

#endif
