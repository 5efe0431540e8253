#include "check/url_results.h"

#include <stdlib.h>

#include "base/hash.h"
#include "net/fetch/response.h"
#include "page/directives.h"
#include "page/reader.h"
#include "parse/url/url.h"

sm_status sm_url_results_init(sm_url_results *results, sm_error *error)
{
    static const sm_url_result blank = {.redirect = SM_NO_URL};
    *results = (sm_url_results){.urls = SM_URL_TABLE(blank)};
    return sm_phrases_init(&results->not_found, SM_PHRASES_NOT_FOUND, error);
}

void sm_url_results_deinit(sm_url_results *results)
{
    sm_url_table_deinit(&results->urls);
    sm_interner_deinit(&results->texts);
    sm_buf_deinit(&results->anchors);
    sm_buf_deinit(&results->scratch);
    sm_phrases_deinit(&results->not_found);
}

bool sm_url_results_has_failed(const sm_url_results *results)
{
    return sm_url_table_failed(&results->urls) || results->texts.failed ||
           results->anchors.failed || results->scratch.failed;
}

static int compare_hashes(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void add_anchors(sm_url_results *results, const sm_page *page, sm_url_result *result)
{
    result->first_anchor = results->anchors.len / sizeof(uint64_t);
    uint64_t *hashes = sm_buf_push(&results->anchors, page->anchor_count * sizeof *hashes);
    if (!hashes)
        return;
    for (size_t i = 0; i < page->anchor_count; i++)
        hashes[i] = sm_hash(page->anchors[i]);
    qsort(hashes, page->anchor_count, sizeof *hashes, compare_hashes);
    result->anchor_count = (uint32_t)page->anchor_count;
}

/* A page with no type was read only if it sniffed as HTML. */
static bool is_html(const sm_page *page)
{
    return sm_response_says_html(&(sm_response){.content_type = page->content_type}) ||
           page->anchor_count || page->title.ptr;
}

/*
 * A script that sets no Content-Type sends images, scripts and feeds as HTML, and they work. A
 * stored record has no body, so its title or h1 has to do.
 */
static bool is_page(const sm_page *page)
{
    if (!is_html(page) || page->status == 204)
        return false;
    if (!page->body.ptr)
        return page->title.ptr || page->h1.ptr;
    sm_str start = sm_str_take(page->body, SM_SNIFFED_BYTES);
    if (sm_page_sniffs_as_html(start))
        return true;
    return sm_str_starts_with(sm_str_trim(start), SM_STR("<")) &&
           !sm_str_contains(start, SM_STR("<rss")) && !sm_str_contains(start, SM_STR("<feed")) &&
           !sm_str_contains(start, SM_STR("<svg"));
}

static sm_str next_url(const sm_page *page)
{
    if (page->refresh.ptr)
        return page->refresh;
    for (size_t i = 0; i < page->reference_count; i++) {
        if (page->references[i].is_refresh)
            return page->references[i].url;
    }
    return page->redirect;
}

uint32_t sm_url_results_add_page(sm_url_results *results, const sm_page *page, bool with_anchors)
{
    bool redirects_to_fragment = page->redirect.ptr && page->reference_count;
    sm_str fragment = redirects_to_fragment ? page->references[0].fragment : SM_ABSENT;
    sm_url_result result = {
        .redirect = sm_url_table_add(&results->urls, next_url(page)),
        .redirect_fragment = sm_interner_add(&results->texts, fragment),
        .error_kind = sm_interner_add(&results->texts, page->error_kind),
        .error_message = sm_interner_add(&results->texts, page->error_message),
        .status = (uint16_t)page->status,
        .recorded = true,
        .is_html = is_html(page),
        .is_page = is_page(page),
        .is_crawled = page->link_count > 0,
        .is_indexable = is_html(page) ? page->indexable : !sm_page_is_noindex(page, NULL),
        .refreshes_at_once = page->refresh.ptr != NULL,
        .is_unknown_route = page->rendered && sm_phrases_head_page(&results->not_found, page),
    };
    for (size_t i = 0; i < page->warning_count && !page->error_kind.ptr; i++) {
        sm_str kind = page->warnings[i].kind;
        /* Either leaves links and anchors unread, as a body past the limit does. */
        if (sm_str_equal(kind, SM_STR("too_large")) || sm_str_equal(kind, SM_STR("decode"))) {
            result.error_kind = sm_interner_add(&results->texts, SM_STR("too_large"));
            result.error_message = sm_interner_add(&results->texts, page->warnings[i].message);
        }
    }
    if (with_anchors && page->anchor_count)
        add_anchors(results, page, &result);
    uint32_t number = sm_url_table_add(&results->urls, page->url);
    if (sm_url_results_has_failed(results))
        return number;
    result.link_count = sm_url_results_get(results, number)->link_count;
    *sm_url_results_get(results, number) = result;
    return number;
}

uint32_t sm_url_results_add_skip(sm_url_results *results, const sm_skip *skip)
{
    uint32_t number = sm_url_table_add(&results->urls, skip->url);
    if (!sm_url_results_has_failed(results))
        sm_url_results_get(results, number)->skip = (uint8_t)skip->reason;
    return number;
}

static bool has_name(const sm_url_results *results, const sm_url_result *page, sm_str name)
{
    if (page->anchor_count == 0)
        return false;
    uint64_t hash = sm_hash(name);
    const uint64_t *hashes = (const uint64_t *)(const void *)results->anchors.data;
    return bsearch(&hash, hashes + page->first_anchor, page->anchor_count, sizeof hash,
                   compare_hashes);
}

/* The HTML Standard's "indicated part", after the directive of a text fragment is removed. */
bool sm_url_results_has_fragment(sm_url_results *results, const sm_url_result *page, sm_str prefix,
                                 sm_str fragment)
{
    const char *directive = fragment.len ? memmem(fragment.ptr, fragment.len, ":~:", 3) : NULL;
    if (directive)
        fragment = sm_str_between(fragment.ptr, directive);
    if (fragment.len == 0 || has_name(results, page, fragment))
        return true;
    results->scratch.len = 0;
    sm_buf_add(&results->scratch, prefix);
    sm_url_percent_decode(fragment, &results->scratch);
    sm_str decoded = sm_buf_str(&results->scratch);
    return has_name(results, page, decoded) || sm_str_equal_nocase(decoded, SM_STR("top"));
}
