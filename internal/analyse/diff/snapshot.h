/*
 * What a diff keeps of one crawl: a few numbers for each URL, and the links that are broken. Both
 * crawls share one table of URLs and one of texts, so comparing is comparing numbers.
 */
#ifndef SM_DIFF_SNAPSHOT_H
#define SM_DIFF_SNAPSHOT_H

#include "base/url_table.h"
#include "sitemapper/diff.h"

/* Strings are numbers, and SM_NOT_INTERNED where absent. */
typedef struct sm_snapshot_page {
    uint32_t redirect;  /* a URL */
    uint32_t canonical; /* a URL */
    uint32_t title;
    uint32_t error_kind;
    uint16_t status;
    bool recorded;
} sm_snapshot_page;

typedef struct sm_snapshot_link {
    uint32_t to;
    uint32_t from;
} sm_snapshot_link;

/* A zeroed snapshot with its first three members set is ready to load. */
typedef struct sm_snapshot {
    sm_diff_side side;
    sm_url_table *urls; /* from sm_snapshot_table */
    sm_interner *texts;
    sm_buf broken; /* sm_snapshot_link */
    sm_stats stats;
} sm_snapshot;

/* An empty table with a page of each crawl in every row. */
sm_url_table sm_snapshot_table(void);

sm_status sm_snapshot_load(sm_snapshot *snapshot, const char *crawl, sm_error *error);
void sm_snapshot_deinit(sm_snapshot *snapshot);

/* A URL without a record gives a page that says so. */
sm_snapshot_page *sm_snapshot_find(const sm_snapshot *snapshot, uint32_t url);

/* The page where a URL's redirects end or first fail. */
const sm_snapshot_page *sm_snapshot_follow(const sm_snapshot *snapshot, uint32_t url);

static inline bool sm_snapshot_page_failed(const sm_snapshot_page *page)
{
    return page->error_kind != SM_NOT_INTERNED || page->status >= 400;
}

#endif
