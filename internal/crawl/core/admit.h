/*
 * The one way into the frontier, for start URLs, links, redirects, sitemaps and resuming alike.
 * Entries gather in the worker until sm_admit_send, and their slices must last that long.
 *
 * What depends on the page that names a URL (depth, nofollow) is decided here.
 * What depends on the URL alone (filters, robots.txt) waits until it is leased, and so is worked
 * out once for each URL rather than once for each link to it.
 */
#ifndef SM_CORE_ADMIT_H
#define SM_CORE_ADMIT_H

#include "crawl/core/worker.h"

/* The table of URLs met lately. NULL when memory ran out; the caller frees it. */
_Atomic uint64_t *sm_admit_recent_new(void);

/* A sitemap has another id than a page at the same URL. */
sm_id sm_admit_id(sm_str url, sm_entry_kind kind);

/*
 * Applies the crawl's link filter, if it has one. `from` is the page that links there, or NULL.
 * False for a URL on another site that is not to be requested.
 */
bool sm_admit_apply_filter(const sm_crawl *crawl, const sm_page *from, sm_entry *entry);

/* Gives the entry its id, and keeps it for sm_admit_send. */
void sm_admit(sm_worker *worker, const sm_entry *entry);

/* Admits a page's links, or leaves that to the link filter. `hashes` are theirs, or NULL. */
sm_status sm_admit_page(sm_worker *worker, const sm_link_source *source, const uint64_t *hashes,
                        bool is_doubtful, sm_error *error);

/* Tells the link filter, if there is one, and admits the links of the pages that it picks. */
sm_status sm_admit_visit(sm_worker *worker, const sm_link_source *visit, bool is_doubtful,
                         sm_error *error);

/* A page that a sitemap lists. False if it is not internal. */
bool sm_admit_listed(sm_worker *worker, const sm_url *url, sm_str sitemap);

/* The entry, without a chain, for where `page` redirects. False if that is not to be followed. */
bool sm_admit_plan_redirect(sm_worker *worker, const sm_page *page, bool from_start,
                            sm_entry *entry);

sm_status sm_admit_send(sm_worker *worker, sm_error *error);

#endif
