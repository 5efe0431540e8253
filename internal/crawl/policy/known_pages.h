/* What a site's replies have been like, and a few of its good pages to ask for again. */
#ifndef SM_POLICY_KNOWN_PAGES_H
#define SM_POLICY_KNOWN_PAGES_H

#include "base/buf.h"
#include "crawl/policy/evidence.h"

enum {
    SM_GOOD_PAGES = 4,
    SM_RECENT_SIGNATURES = 256,
    SM_PAGE_SHAPES = 32768,
    SM_SHORT_PAGE_WORDS = 400,
};

typedef struct sm_good_page {
    sm_buf url;
    uint32_t signature;
    uint32_t counts;
    uint32_t words;
} sm_good_page;

/* A zeroed one knows nothing. */
typedef struct sm_known_pages {
    uint32_t recent[SM_RECENT_SIGNATURES];
    uint32_t recent_counts[SM_RECENT_SIGNATURES]; /* of pages that were not ordinary */
    uint64_t shapes[SM_PAGE_SHAPES / 64]; /* bits for accepted shapes, counts, wordings, cookies */
    uint32_t suspect_counts;              /* the latest that came twice before being accepted */
    double fewest_links;   /* on an accepted page; it creeps up, so that a bare page is forgotten */
    int64_t least_wait_us; /* of all accepted replies, since the latest may have queued */
    uint64_t timed_count;
    int64_t replied_us;   /* when the latest reply of any kind came */
    int64_t confirmed_us; /* the site answered a request sent then */

    /* The first is the start page: the likeliest to come from a cache, so the last resort. */
    sm_good_page good[SM_GOOD_PAGES];
    unsigned good_count;
    unsigned latest_good;
    bool has_unique_good;   /* besides the first */
    sm_good_page candidate; /* it becomes a good page once a later reply confirms it */
    int64_t candidate_us;   /* 0 if there is none */
    bool candidate_is_unique;
} sm_known_pages;

void sm_known_pages_deinit(sm_known_pages *known);

/* Whether a recent reply was like this page, or was unusual and had its counts, if not `except`. */
bool sm_known_pages_saw(const sm_known_pages *known, const sm_evidence *page, uint32_t except);

/* Sets the reply's `has_new_cookie`, and says whether a recent reply had its signature. */
bool sm_known_pages_note(sm_known_pages *known, sm_evidence *evidence);

/* Whether it is unlike the good replies, and came much sooner than any, and well before another. */
bool sm_known_pages_were_overtaken(const sm_known_pages *known, const sm_evidence *evidence);

typedef enum sm_familiarity {
    SM_UNFAMILIAR,
    SM_PLAUSIBLE, /* the site answered, but this may be the first of many notices */
    SM_ORDINARY,  /* a success that needs no confirming */
} sm_familiarity;

/* Call it once for each reply. */
sm_familiarity sm_known_pages_classify(sm_known_pages *known, const sm_evidence *evidence,
                                       bool is_repeat);

/* Learns from an accepted page. One that is not unique is probed only if there is no other. */
void sm_known_pages_accept(sm_known_pages *known, const sm_evidence *evidence, sm_str url,
                           bool is_unique);

/* Makes the candidate, if there is one, the latest good page. */
void sm_known_pages_promote(sm_known_pages *known);

#endif
