#include "crawl/core/peers.h"

#include "base/error.h"
#include "page/predicates.h"

enum {
    GOOD_PAGES_SHARED = 3
};

enum {
    FOUND_SITE = 1 << 0,
    FOUND_BUDGET_CUT = 1 << 1,
    FOUND_PRIVATE_HOME = 1 << 2,
    FOUND_PUBLIC_HOME = 1 << 3,
    FOUND_UNRENDERED = 1 << 4,
    FOUND_STALE = 1 << 5,
};

sm_status sm_peers_tell(sm_crawl *crawl, sm_news news, sm_str url, sm_error *error)
{
    sm_frontier frontier = crawl->frontier;
    if (!sm_crawl_is_shared(crawl))
        return SM_OK;
    SM_SCOPED(sm_buf) message = {0};
    sm_buf_printf(&message, "%c%.*s", (char)news, SM_STR_ARG(url));
    return message.failed ? sm_fail_memory(error)
                          : frontier.ops->share(frontier.self, sm_buf_str(&message), error);
}

sm_status sm_peers_offer_good_page(sm_crawl *crawl, const sm_page *page, sm_error *error)
{
    if (!sm_crawl_is_shared(crawl) || crawl->good_pages_shared >= GOOD_PAGES_SHARED ||
        !sm_page_is_readable(page))
        return SM_OK;
    crawl->good_pages_shared++;
    sm_evidence evidence = {0};
    sm_evidence_add_page(&evidence, page);
    SM_SCOPED(sm_buf) text = {0};
    sm_buf_printf(&text, "%u %.*s", evidence.signature, SM_STR_ARG(page->url));
    return text.failed ? sm_fail_memory(error)
                       : sm_peers_tell(crawl, SM_NEWS_GOOD_PAGE, sm_buf_str(&text), error);
}

sm_status sm_peers_claim_line(sm_crawl *crawl, sm_id id, sm_line_kind kind, bool *is_new,
                              sm_error *error)
{
    sm_visited lines = crawl->lines;
    sm_visit visit = {.id = id, .mark = (sm_mark)kind};
    sm_status status = lines.ops ? lines.ops->raise(lines.self, &visit, 1, error) : SM_OK;
    *is_new = visit.before < visit.mark;
    return status;
}

sm_status sm_peers_learn(void *self, sm_str message, sm_error *error)
{
    sm_crawl *crawl = self;
    if (message.len && message.ptr[0] == SM_NEWS_YIELD && crawl->traps) {
        sm_traps_learn(crawl->traps, sm_str_drop(message, 1));
        return SM_OK;
    }
    sm_str rest = sm_str_drop(message, 1);
    uint64_t signature = 0;
    if (rest.len && message.ptr[0] == SM_NEWS_GOOD_PAGE)
        sm_str_to_u64(sm_str_cut(&rest, ' '), &signature);
    sm_url url;
    if (!sm_url_split(rest, &url))
        return sm_fail(error, SM_ERR_FORMAT, "another process names a site that is not a URL");
    sm_scope_view *view = sm_scope_view_new(crawl->scope);
    sm_origin *origin = view ? sm_crawl_origin(crawl, view, &url) : NULL;
    sm_scope_view_free(view);
    if (!origin)
        return sm_fail_memory(error);

    if (message.ptr[0] == SM_NEWS_COOKIE_SOURCE)
        return sm_origin_recall_cookie_source(origin, url.text) ? SM_OK : sm_fail_memory(error);
    if (message.ptr[0] == SM_NEWS_GOOD_PAGE) {
        sm_evidence evidence = {.signature = (uint32_t)signature};
        return sm_origin_recall_good_page(origin, url.text, &evidence) ? SM_OK
                                                                       : sm_fail_memory(error);
    }
    origin->is_home = true;
    return sm_scope_add_site(crawl->scope, &url, false, NULL, error);
}

unsigned sm_peers_pool_findings(void *self, unsigned theirs)
{
    sm_crawl *crawl = self;
    if (theirs & FOUND_SITE)
        crawl->reached_site = true;
    if (theirs & FOUND_BUDGET_CUT)
        crawl->budget_cut = true;
    if (theirs & FOUND_UNRENDERED)
        crawl->left_unrendered = true;
    if (theirs & FOUND_STALE)
        crawl->left_stale = true;
    if (theirs & FOUND_PUBLIC_HOME)
        crawl->home_peer = SM_PEER_PUBLIC;
    else if (theirs & FOUND_PRIVATE_HOME)
        atomic_compare_exchange_strong(&crawl->home_peer, &(int){SM_PEER_UNKNOWN}, SM_PEER_PRIVATE);

    unsigned all = crawl->reached_site ? FOUND_SITE : 0;
    all |= crawl->budget_cut ? FOUND_BUDGET_CUT : 0;
    all |= crawl->left_unrendered ? FOUND_UNRENDERED : 0;
    all |= crawl->left_stale ? FOUND_STALE : 0;
    all |= crawl->home_peer == SM_PEER_PRIVATE ? FOUND_PRIVATE_HOME : 0;
    all |= crawl->home_peer == SM_PEER_PUBLIC ? FOUND_PUBLIC_HOME : 0;
    return all;
}
