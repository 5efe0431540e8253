#include "crawl/core/lines.h"

#include "base/error.h"
#include "crawl/core/peers.h"
#include "crawl/core/since.h"
#include "page/directives.h"
#include "page/predicates.h"

/* A page of another site, or in place of an asset, is not read, and so is not indexable. */
static bool is_only_verified(const sm_worker *worker, const sm_page *page)
{
    sm_url url;
    return !page->content_hash.ptr && sm_url_split(page->url, &url) &&
           (!sm_scope_is_internal(worker->scope, &url) ||
            (page->body.ptr && sm_url_names_file(&url)));
}

void sm_lines_count_page(sm_worker *worker, const sm_page *page)
{
    sm_crawl *crawl = worker->crawl;
    crawl->counters.crawled++;
    if (page->error_kind.ptr)
        crawl->counters.errors++;
    if (page->error_kind.ptr && sm_str_equal(page->error_kind, SM_STR("challenge")) &&
        !is_only_verified(worker, page))
        crawl->counters.challenges++;
    if (sm_page_is_unrendered(page))
        crawl->left_unrendered = true;
    bool usable = page->status / 100 == 2 && (!page->error_kind.ptr || page->link_count);
    if (usable && !crawl->reached_site)
        crawl->reached_site = true;
}

sm_status sm_lines_write_page(sm_worker *worker, sm_page *page, sm_error *error)
{
    if (worker->arena.failed)
        return sm_fail_memory(error);
    sm_crawl *crawl = worker->crawl;
    bool is_new;
    sm_status status = sm_peers_claim_line(crawl, page->id, SM_LINE_PAGE, &is_new, error);
    if (status != SM_OK || !is_new)
        return status;
    page->extras = crawl->info.extras;
    if (!page->extracted_count) {
        page->extracted = crawl->blank_fields;
        page->extracted_count = crawl->info.extract_names.count;
    }
    page->indexable =
        sm_page_is_indexable(page, crawl->config->robots_agent) && !is_only_verified(worker, page);
    sm_lines_count_page(worker, page);
    status = sm_peers_offer_good_page(crawl, page, error);
    if (status == SM_OK && crawl->since)
        status = sm_since_compare(worker, page, error);
    return status == SM_OK ? sm_outlet_page(&worker->outlet, page, error) : status;
}

sm_status sm_lines_write_skip(sm_worker *worker, const sm_entry *entry, sm_skip_reason reason,
                              sm_error *error)
{
    if (worker->arena.failed)
        return sm_fail_memory(error);
    bool is_new;
    sm_status status = sm_peers_claim_line(worker->crawl, entry->id, SM_LINE_SKIP, &is_new, error);
    if (status != SM_OK || !is_new)
        return status;
    worker->crawl->counters.skipped[reason]++;
    if (reason == SM_SKIP_TRAP && worker->crawl->traps)
        sm_traps_note_skipped(worker->crawl->traps, entry->url);
    sm_skip skip = {entry->url, entry->found_on, reason};
    return sm_outlet_skip(&worker->outlet, &skip, error);
}
