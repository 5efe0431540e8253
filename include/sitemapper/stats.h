/* The counters of a crawl, running or stored. */
#ifndef SITEMAPPER_STATS_H
#define SITEMAPPER_STATS_H

#include "sitemapper/page.h"

typedef enum sm_ending {
    SM_END_RUNNING, /* in a stored crawl: still being written, or killed */
    SM_END_COMPLETE,
    SM_END_MAX_PAGES,
    SM_END_INTERRUPTED,
    SM_END_NO_START_PAGE,
    SM_END_SITE_AWAY,
    SM_END_FAILED,
    SM_END_PARTIAL, /* in stored crawls: a shared one ended, but some of its folders are left out */
    SM_END_UNKNOWN, /* of a pages file without its folder */
    SM_END_NEEDS_JAVASCRIPT, /* it ran to its end, but some pages that need a browser got none */
    SM_END_STALE, /* it ran to its end, but carried records over on a claim that proved false */
    SM_ENDING_COUNT
} sm_ending;

/* URLs of one shape, and what they brought. */
typedef struct sm_family {
    const char *pattern;
    const char *example; /* or NULL */
    uint64_t requests;
    uint64_t new_pages;   /* of its own */
    uint64_t led_to;      /* new pages of other families */
    uint64_t skipped;     /* by the trap guard */
    const char *evidence; /* why it was cut, or NULL */
} sm_family;

/* How the pages of a recrawl compare with the earlier crawl's. */
typedef struct sm_changes {
    uint64_t unchanged; /* carried over, or fetched and found the same */
    uint64_t changed;
    uint64_t added;
    uint64_t gone;        /* now 404 or 410; or, with `met_all`, no longer linked */
    uint64_t bytes_saved; /* of decoded bodies */
    uint64_t requests_saved;
    bool met_all;     /* the crawl ran to its end, and no other process had a part of it */
    bool is_known;    /* there was an earlier crawl */
    bool is_in_place; /* it is in the same folder, and stays there unless the run succeeded */
} sm_changes;

typedef struct sm_stats {
    uint64_t discovered; /* crawled, skipped and still pending */
    uint64_t crawled;
    uint64_t errors;
    uint64_t skipped[SM_SKIP_REASON_COUNT];
    uint64_t resumed;       /* the part of `crawled` that earlier runs did */
    uint64_t shared_pages;  /* of all processes, if the crawl is shared; else 0 */
    uint64_t shared_errors; /* among those */
    uint64_t queued;
    uint64_t queue_peak;
    uint64_t in_flight_peak;
    uint64_t bytes_received;
    uint64_t bytes_stored; /* the size of the crawl folder's files */
    uint64_t elapsed_ms;   /* of this run */
    /*
     * At the end: the largest families and all that were cut, largest first. They last as long as
     * the sm_crawl; those of stored crawls reach only a writer's `finish`.
     */
    const sm_family *families;
    size_t family_count;
    sm_changes since; /* at the end of a run */
    sm_ending ending;
    bool replayed; /* stored crawls were read to their end, and `ending` is theirs */
} sm_stats;

SM_API const char *sm_ending_name(sm_ending ending);

/* A clause such as "it was interrupted", for a crawl that is not complete. */
SM_API const char *sm_why_incomplete(sm_ending ending);

/* Whether every URL that the crawl found has had its turn. */
SM_API bool sm_ending_is_whole(sm_ending ending);

/* Whether the crawl ran to its end, and left no page out for its depth. */
SM_API bool sm_stats_are_complete(const sm_stats *stats);

/*
 * Whether the run did what it was asked to, so that its outputs may replace existing files. A
 * replay did not if the site turned the stored crawl away, or it ended before any page worked.
 */
SM_API bool sm_stats_succeeded(const sm_stats *stats);

#endif
