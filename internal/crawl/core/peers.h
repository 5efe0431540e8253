/* What the processes of a shared crawl tell each other through their frontiers. */
#ifndef SM_CORE_PEERS_H
#define SM_CORE_PEERS_H

#include "crawl/core/state.h"

/* The kinds of message, each with a URL. Redis stores the values, so they must not change. */
typedef enum sm_news {
    SM_NEWS_HOME = 'h',          /* a start URL leads to this origin */
    SM_NEWS_GOOD_PAGE = 'g',     /* a signature and a space, then a URL that gave a page */
    SM_NEWS_COOKIE_SOURCE = 'c', /* asking for this URL earns a cookie that pages need */
    SM_NEWS_YIELD = 'y',         /* has no URL, but text for sm_traps_learn */
} sm_news;

/* Does nothing in a crawl of one process. */
sm_status sm_peers_tell(sm_crawl *crawl, sm_news news, sm_str url, sm_error *error);

/* Tells of the first few good pages, so that a process that has had none can probe the site. */
sm_status sm_peers_offer_good_page(sm_crawl *crawl, const sm_page *page, sm_error *error);

typedef enum sm_line_kind {
    SM_LINE_SKIP = SM_MARK_PASSED_OVER,
    SM_LINE_PAGE = SM_MARK_CLAIMED,
} sm_line_kind;

/*
 * Marks a line as written, and says in `is_new` whether it was not before. A shared crawl leases
 * again every entry that was not acknowledged, even if its line had been written.
 */
sm_status sm_peers_claim_line(sm_crawl *crawl, sm_id id, sm_line_kind kind, bool *is_new,
                              sm_error *error);

/* These take the crawl as their context, to suit sm_frontier_host. */
sm_status sm_peers_learn(void *self, sm_str message, sm_error *error);
unsigned sm_peers_pool_findings(void *self, unsigned theirs);

#endif
