/* The result of each URL's request, and the anchors of its page. */
#ifndef SM_CHECK_URL_RESULTS_H
#define SM_CHECK_URL_RESULTS_H

#include "base/url_table.h"
#include "page/phrases.h"

typedef struct sm_url_result {
    uint64_t first_anchor;
    uint32_t anchor_count;
    uint32_t redirect;          /* also by refresh; or SM_NO_URL */
    uint32_t redirect_fragment; /* this and the next two are in `texts`, or SM_NOT_INTERNED */
    uint32_t error_kind;
    uint32_t error_message;
    uint32_t link_count; /* from other pages */
    uint16_t status;
    uint8_t skip; /* sm_skip_reason */
    bool recorded : 1;
    bool is_html : 1;
    bool is_page : 1;      /* and not another kind of file with the Content-Type of HTML */
    bool is_crawled : 1;   /* a page whose links were read */
    bool is_indexable : 1; /* a file too, unless its header says noindex */
    bool refreshes_at_once : 1;
    bool is_unknown_route : 1; /* an application shows its "not found" view */
    bool is_counted_unchecked : 1;
} sm_url_result;

typedef struct sm_url_results {
    sm_url_table urls; /* of sm_url_result */
    sm_interner texts;

    sm_buf anchors; /* of uint64_t: hashes, sorted within each page */
    sm_buf scratch;
    sm_phrases not_found;
} sm_url_results;

/* sm_url_results_deinit must follow, also after a failure. */
sm_status sm_url_results_init(sm_url_results *results, sm_error *error);
void sm_url_results_deinit(sm_url_results *results);

/* Whether memory ran out. No number may be used once it has. */
bool sm_url_results_has_failed(const sm_url_results *results);

/* These two return the number of the URL. */
uint32_t sm_url_results_add_page(sm_url_results *results, const sm_page *page, bool with_anchors);
uint32_t sm_url_results_add_skip(sm_url_results *results, const sm_skip *skip);

/* Valid until the next addition. */
static inline sm_url_result *sm_url_results_get(const sm_url_results *results, uint32_t url)
{
    return sm_url_table_row(&results->urls, url);
}

/* Whether a browser finds the place that `prefix` and then `fragment` name in the page. */
bool sm_url_results_has_fragment(sm_url_results *results, const sm_url_result *page, sm_str prefix,
                                 sm_str fragment);

#endif
