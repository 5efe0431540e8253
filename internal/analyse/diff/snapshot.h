/*
 * What a diff keeps of one crawl: a few numbers for each URL, and the links that are broken. Both
 * crawls share one table of URLs and one of texts, so comparing is comparing numbers.
 */
#ifndef SM_DIFF_SNAPSHOT_H
#define SM_DIFF_SNAPSHOT_H

#include "base/url_table.h"
#include "sitemapper/diff.h"
#include "store/read/replay.h"

/* Strings are numbers, and SM_NOT_INTERNED where absent. */
typedef struct sm_snapshot_page {
    uint32_t values[SM_CHANGE_KIND_COUNT]; /* for the kinds that compare one: see kinds.h */
    uint32_t older_indexability;           /* these two as release 0.1 would have seen them */
    uint32_t older_robots;
    uint32_t error_kind;
    uint32_t words;
    uint32_t first_rule; /* in the snapshot's `rules` */
    uint32_t rule_count;
    uint16_t status;
    bool recorded : 1;
    bool is_older : 1;
    bool is_forbidden : 1; /* by robots.txt, so it has no record */
    bool is_in_trap : 1;   /* skipped as such, so it has no record */
} sm_snapshot_page;

typedef struct sm_snapshot_rule {
    uint32_t name;
    uint32_t values;
} sm_snapshot_rule;

typedef struct sm_snapshot_link {
    uint32_t to;
    uint32_t from;
} sm_snapshot_link;

/* A zeroed snapshot with its first three members set is ready to load. */
typedef struct sm_snapshot {
    sm_diff_side side;
    sm_url_table *urls; /* of sm_snapshot_row */
    sm_interner *texts;
    sm_buf broken; /* sm_snapshot_link */
    sm_buf rules;  /* sm_snapshot_rule */
    sm_buf origin; /* of the first of its own pages */
    bool has_more_origins;
    bool has_read_sitemaps;
    bool is_audit;
    sm_stats stats;
} sm_snapshot;

/* A row of the table of URLs. */
typedef struct sm_snapshot_row {
    sm_snapshot_page pages[SM_DIFF_SIDE_COUNT];
} sm_snapshot_row;

/* That of a URL which neither crawl has. */
sm_snapshot_row sm_snapshot_blank_row(void);

/* Loads the pages that `wants` accepts, or all if it is NULL. */
sm_status sm_snapshot_load(sm_snapshot *snapshot, sm_replayer *crawl, sm_url_filter *wants,
                           void *context, sm_error *error);
void sm_snapshot_deinit(sm_snapshot *snapshot);

/* A URL without a record gives a page that says so. */
sm_snapshot_page *sm_snapshot_find(const sm_snapshot *snapshot, uint32_t url);

/* The page where a URL's redirects end or first fail. */
const sm_snapshot_page *sm_snapshot_follow(const sm_snapshot *snapshot, uint32_t url);

static inline bool sm_snapshot_page_failed(const sm_snapshot_page *page)
{
    return page->error_kind != SM_NOT_INTERNED || page->status >= 400;
}

static inline bool sm_snapshot_page_works(const sm_snapshot_page *page)
{
    return page->status / 100 == 2 && !sm_snapshot_page_failed(page);
}

static inline bool sm_snapshot_page_is_known(const sm_snapshot_page *page)
{
    return page->recorded || page->is_forbidden || page->is_in_trap;
}

static inline const sm_snapshot_rule *sm_snapshot_rules(const sm_snapshot *snapshot,
                                                        const sm_snapshot_page *page)
{
    return (const sm_snapshot_rule *)(const void *)snapshot->rules.data + page->first_rule;
}

#endif
