/* Applies a crawl's keywords and selectors to a page. */
#ifndef SM_PAGE_CONTENT_H
#define SM_PAGE_CONTENT_H

#include "base/arena.h"
#include "page/keyword/keywords.h"
#include "page/select/selection.h"
#include "sitemapper/writer.h"

/* A zeroed one has neither. */
typedef struct sm_content {
    sm_keywords *keywords;
    sm_selection *selection;
    bool needs_html;
    sm_buf html; /* the source, as UTF-8 */
    sm_selected selected;
    const char *search_failure; /* why keywords may be missing, or NULL */
} sm_content;

/*
 * Refuses bad keywords and selectors, and adds to `info` what they add to records. `blank` gets the
 * extracted fields of a page where nothing matches. Both borrow from `arena`.
 */
sm_status sm_content_plan(const sm_config *config, sm_arena *arena, sm_crawl_info *info,
                          const sm_extracted **blank, sm_error *error);

/* sm_content_deinit must follow, also after a failure. */
sm_status sm_content_init(sm_content *content, const sm_config *config, sm_error *error);
void sm_content_deinit(sm_content *content);

/* Sets the last two fields, and the page's keywords and extracted values. `document` is the last
 * scanned. */
sm_status sm_content_read(sm_content *content, sm_scanner *scanner, const sm_document *document,
                          sm_page *page, sm_error *error);

#endif
