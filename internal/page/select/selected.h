/* What a crawl's selectors find on one page. */
#ifndef SM_SELECT_SELECTED_H
#define SM_SELECT_SELECTED_H

#include "parse/html/scanner.h"
#include "sitemapper/page.h"

typedef struct sm_selected_link {
    sm_target target;
    size_t offset;         /* of its tag in the page */
    size_t targets_before; /* of the link scanner's, counting those of its own tag */
} sm_selected_link;

typedef struct sm_selected {
    const sm_selected_link *links; /* in the order of the page */
    size_t link_count;
    const sm_extracted *fields; /* one for each rule */
    size_t field_count;
    const char *failure; /* why this page gave nothing, or NULL */
} sm_selected;

#endif
