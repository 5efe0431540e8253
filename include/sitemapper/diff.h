/* What changed between two stored crawls. */
#ifndef SITEMAPPER_DIFF_H
#define SITEMAPPER_DIFF_H

#include "sitemapper/stats.h"
#include "sitemapper/store.h"

typedef struct sm_diff sm_diff;

typedef enum sm_change_kind {
    SM_CHANGE_ADDED,
    SM_CHANGE_REMOVED,
    SM_CHANGE_STATUS, /* or the kind of error */
    SM_CHANGE_REDIRECT,
    SM_CHANGE_TITLE, /* of a page that works in both crawls, as are all below but BROKEN */
    SM_CHANGE_CANONICAL,
    SM_CHANGE_BROKEN,    /* links to this URL end in a failure, and did not or were not there */
    SM_CHANGE_INDEXABLE, /* also where robots.txt began or ceased to forbid the page */
    SM_CHANGE_ROBOTS,    /* robots tags and headers, where indexability stays */
    SM_CHANGE_CONTENT,
    SM_CHANGE_DESCRIPTION,
    SM_CHANGE_H1,
    SM_CHANGE_HREFLANG,
    SM_CHANGE_LANG,
    SM_CHANGE_TYPE,
    SM_CHANGE_EXTRACTED,
    SM_CHANGE_REFRESH, /* the target of a refresh with no delay, where indexability stays */
    SM_CHANGE_SITEMAP, /* "listed" or "not listed", if both crawls read the sitemaps */
    SM_CHANGE_JSON_LD, /* "parses" or "does not parse", if both crawls are audits */
    SM_CHANGE_KIND_COUNT
} sm_change_kind;

typedef enum sm_diff_side {
    SM_DIFF_OLD,
    SM_DIFF_NEW,
    SM_DIFF_SIDE_COUNT
} sm_diff_side;

/* What one crawl recorded for a URL; zeroed where it has no record. */
typedef struct sm_page_state {
    int status;
    sm_str error_kind;
    sm_str redirect;
    sm_str title;
    sm_str canonical;
    uint32_t words;
} sm_page_state;

/* Its strings live as long as the diff. */
typedef struct sm_change {
    sm_str url;
    sm_page_state states[SM_DIFF_SIDE_COUNT]; /* for a broken link, where its redirects end */
    size_t source_count;                      /* for a broken link: see sm_diff_source */
    /* What changed, for the kinds that compare a value. In a list, a NUL ends each item. */
    sm_str values[SM_DIFF_SIDE_COUNT];
    sm_str name; /* of an extraction rule */
} sm_change;

/*
 * Reads each crawl at most once, and keeps digests in its index. The two names must outlive the
 * diff. If each crawl has one origin and they differ, the old crawl's URLs are read as the new
 * one's.
 */
SM_API sm_status sm_diff_new(const char *old_crawl, const char *new_crawl, sm_diff **out,
                             sm_error *error);

/* The same, with hosts or URL prefixes that stand for each other, each pair as "FROM=TO". */
SM_API sm_status sm_diff_new_mapped(const char *old_crawl, const char *new_crawl, sm_list maps,
                                    sm_progress progress, sm_diff **out, sm_error *error);
SM_API void sm_diff_free(sm_diff *diff);

/* Unless a crawl's ending is SM_END_COMPLETE, a URL that it lacks may still exist. */
SM_API const sm_stats *sm_diff_stats(const sm_diff *diff, sm_diff_side side);

/* What a reader must know of how the crawls were compared: sentences in turn, then NULL. */
SM_API const char *sm_diff_note(const sm_diff *diff, size_t index);

SM_API bool sm_diff_is_empty(const sm_diff *diff);

/* The changes of one kind, in the order of their URLs. */
SM_API size_t sm_diff_count(const sm_diff *diff, sm_change_kind kind);
SM_API sm_change sm_diff_change(const sm_diff *diff, sm_change_kind kind, size_t index);

/* One of the pages, in order, on which the link of SM_CHANGE_BROKEN `index` is newly broken. */
SM_API sm_str sm_diff_source(const sm_diff *diff, size_t index, size_t source);

/* Write every change to `output`, where NULL and "-" are stdout. */
SM_API sm_status sm_diff_write_text(const sm_diff *diff, const char *output, sm_error *error);
SM_API sm_status sm_diff_write_json(const sm_diff *diff, const char *output, sm_error *error);

/* The text, with one line and examples for a change that many pages share, and long lists cut. */
SM_API sm_status sm_diff_write_summary(const sm_diff *diff, const char *output, sm_error *error);

#endif
