#include "check/ledger.h"

#include <stdlib.h>

#include "base/hash.h"
#include "net/fetch/response.h"
#include "parse/url/url.h"

void sm_ledger_deinit(sm_ledger *ledger)
{
    sm_interner_deinit(&ledger->urls);
    sm_interner_deinit(&ledger->texts);
    sm_buf_deinit(&ledger->fates);
    sm_buf_deinit(&ledger->anchors);
    sm_buf_deinit(&ledger->scratch);
}

bool sm_ledger_has_failed(const sm_ledger *ledger)
{
    return ledger->urls.failed || ledger->texts.failed || ledger->fates.failed ||
           ledger->anchors.failed || ledger->scratch.failed;
}

uint32_t sm_ledger_add_url(sm_ledger *ledger, sm_str url)
{
    uint32_t number = sm_interner_add(&ledger->urls, url);
    if (ledger->fates.len < ledger->urls.count * sizeof(sm_fate))
        sm_buf_append(&ledger->fates, &(sm_fate){0}, sizeof(sm_fate));
    return number;
}

static int compare_hashes(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void add_anchors(sm_ledger *ledger, const sm_page *page, sm_fate *fate)
{
    fate->first_anchor = ledger->anchors.len / sizeof(uint64_t);
    uint64_t *hashes = sm_buf_push(&ledger->anchors, page->anchor_count * sizeof *hashes);
    if (!hashes)
        return;
    for (size_t i = 0; i < page->anchor_count; i++)
        hashes[i] = sm_hash(page->anchors[i]);
    qsort(hashes, page->anchor_count, sizeof *hashes, compare_hashes);
    fate->anchor_count = (uint32_t)page->anchor_count;
}

/* A page with no type was read only if it sniffed as HTML. */
static bool is_html(const sm_page *page)
{
    return sm_response_says_html(&(sm_response){.content_type = page->content_type}) ||
           page->anchor_count || page->title.ptr;
}

static sm_str next_url(const sm_page *page)
{
    for (size_t i = 0; i < page->reference_count; i++) {
        if (page->references[i].is_refresh)
            return page->references[i].url;
    }
    return page->redirect;
}

uint32_t sm_ledger_add_page(sm_ledger *ledger, const sm_page *page, bool with_anchors)
{
    bool redirects_to_fragment = page->redirect.ptr && page->reference_count;
    sm_str fragment = redirects_to_fragment ? page->references[0].fragment : SM_ABSENT;
    sm_fate fate = {
        .redirect = sm_ledger_add_url(ledger, next_url(page)),
        .redirect_fragment = sm_interner_add(&ledger->texts, fragment),
        .error_kind = sm_interner_add(&ledger->texts, page->error_kind),
        .error_message = sm_interner_add(&ledger->texts, page->error_message),
        .status = (uint16_t)page->status,
        .recorded = true,
        .is_html = is_html(page),
    };
    if (with_anchors && page->anchor_count)
        add_anchors(ledger, page, &fate);
    uint32_t number = sm_ledger_add_url(ledger, page->url);
    if (!sm_ledger_has_failed(ledger))
        *sm_ledger_fate(ledger, number) = fate;
    return number;
}

uint32_t sm_ledger_add_skip(sm_ledger *ledger, const sm_skip *skip)
{
    uint32_t number = sm_ledger_add_url(ledger, skip->url);
    if (!sm_ledger_has_failed(ledger))
        sm_ledger_fate(ledger, number)->skip = (uint8_t)skip->reason;
    return number;
}

static bool has_name(const sm_ledger *ledger, const sm_fate *page, sm_str name)
{
    if (page->anchor_count == 0)
        return false;
    uint64_t hash = sm_hash(name);
    const uint64_t *hashes = (const uint64_t *)(const void *)ledger->anchors.data;
    return bsearch(&hash, hashes + page->first_anchor, page->anchor_count, sizeof hash,
                   compare_hashes);
}

static sm_str decode(sm_ledger *ledger, sm_str prefix, sm_str fragment)
{
    ledger->scratch.len = 0;
    sm_buf_add(&ledger->scratch, prefix);
    sm_url_percent_decode(fragment, &ledger->scratch);
    return sm_buf_str(&ledger->scratch);
}

bool sm_ledger_has_anchor(sm_ledger *ledger, const sm_fate *page, sm_str prefix, sm_str fragment)
{
    return has_name(ledger, page, decode(ledger, prefix, fragment));
}

/* The HTML Standard's "indicated part", after the directive of a text fragment is removed. */
bool sm_ledger_has_fragment(sm_ledger *ledger, const sm_fate *page, sm_str fragment)
{
    const char *directive = fragment.len ? memmem(fragment.ptr, fragment.len, ":~:", 3) : NULL;
    if (directive)
        fragment = sm_str_between(fragment.ptr, directive);
    if (fragment.len == 0 || has_name(ledger, page, fragment))
        return true;
    sm_str decoded = decode(ledger, SM_ABSENT, fragment);
    return has_name(ledger, page, decoded) || sm_str_equal_nocase(decoded, SM_STR("top"));
}
