/*
 * URLs grouped by shape. A family's pattern keeps the origin, the first folder, the number of
 * further segments, each as an asterisk, and the sorted names of the parameters. So the pattern of
 * https://example.com/index.php?title=A&oldid=7 is https://example.com/index.php?oldid&title.
 *
 * Families form a tree of three levels under one root: origins, paths and queries. Each level is
 * bounded, and URLs that find no room share a more general family.
 */
#ifndef SM_TRAPS_FAMILIES_H
#define SM_TRAPS_FAMILIES_H

#include "base/hash.h"
#include "parse/url/url.h"

/* What one process of a shared crawl tells the others about a family. */
typedef enum sm_family_total {
    SM_TOTAL_YIELD,    /* its own new pages, and those that it led to */
    SM_TOTAL_LISTED,   /* its sitemap entries */
    SM_TOTAL_UNMARKED, /* its pages that the site leaves unmarked, and so counts as content */
    SM_TOTAL_NEW,      /* its own new pages */
    SM_TOTAL_COUNT
} sm_family_total;

enum {
    SM_MAX_GRACE = 10000
};

/* The pages of a family that lead to each other: see series.h. */
typedef struct sm_series {
    uint64_t yield;    /* pages with new words, and pages that it led to */
    uint32_t wordless; /* pages since the last of those */
    sm_str url;        /* the one that the tests vary; absent before them */
    sm_str part;       /* of `url` */
    int64_t step;      /* if `part` is a counter */
    unsigned tests;
    bool began_at_year;
    bool is_generated; /* so only new words count, and no file that it links to */
} sm_series;

typedef struct sm_family_node {
    UT_hash_handle hh;
    sm_str pattern;
    sm_str example;
    uint64_t key; /* the hash of the pattern */
    struct sm_family_node *parent;
    uint32_t child_count;

    /* What it has brought */
    uint64_t requests;
    uint64_t led_to;
    uint64_t skipped;
    uint64_t totals[SM_TOTAL_COUNT]; /* of all processes */
    uint64_t own[SM_TOTAL_COUNT];    /* of this one */
    uint64_t told[SM_TOTAL_COUNT];   /* the part of `own` that the others know */
    struct sm_family_node *source;   /* the other family that last linked into this one */
    bool varies; /* its URLs failed or led to different pages, so each needs verifying */
    bool feeds;  /* a URL that was requested was found on one of its pages */

    sm_series series;

    /* Lately */
    int trust;           /* that its next page is new */
    uint64_t dry;        /* requests since the last yield */
    uint64_t dry_marked; /* those of them that the site marks as not content */
    const char *mark;    /* the last one seen */
    uint64_t dry_below;  /* as `dry`, for all that feed among it and its descendants */
    uint64_t awaited;    /* at least so many requests, its descendants' too, have no reply yet */

    /* While it is cut */
    uint64_t refused;        /* URLs that met the cut */
    uint64_t samples;        /* those that were requested all the same */
    uint64_t choice_samples; /* further ones, for a parameter's new value */
    uint64_t waiting;        /* refused URLs that another family linked to */
    uint64_t grace;          /* more allowance, from evidence that a cut would be wrong */

    /* From an earlier run */
    bool lost_old_text; /* its last page had old text, which this run has not seen */
    bool is_owed_grace; /* it was reopened, and what waited then is not known yet */
    bool is_final;      /* it was cut when the crawl ended, and needs no more samples */

    /* Of an origin */
    uint64_t unmarked; /* the sum of its families' totals */
    uint64_t marked;   /* its pages with no query that are marked as not content */
    bool is_nofollow;  /* so is its start page */
} sm_family_node;

/* A zeroed one is ready for use. */
typedef struct sm_families {
    sm_family_node root;
    sm_family_node *table; /* in the order of their making */
    sm_arena arena;
    sm_buf pattern;
} sm_families;

void sm_families_deinit(sm_families *families);

/* Makes the family if it is new. Never NULL: without memory, a more general one stands in. */
sm_family_node *sm_families_find(sm_families *families, const sm_url *url);

/* The family of `family`'s origin. */
sm_family_node *sm_family_origin(sm_family_node *family);

/* The parameters of the query, counting each item of a list such as tags=a,b. */
size_t sm_url_count_terms(const sm_url *url);

#endif
