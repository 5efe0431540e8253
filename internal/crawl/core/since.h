/*
 * The earlier crawl of --since: its records, what this run has learnt about each, and the count of
 * what changed. crawl/kinds/recrawl.c makes the requests.
 */
#ifndef SM_CORE_SINCE_H
#define SM_CORE_SINCE_H

#include "crawl/core/worker.h"
#include "crawl/traps/families.h"

/* What has happened to an old record in this run. */
enum {
    SM_SINCE_HAS_NEW_RECORD = 1 << 0,
    SM_SINCE_FETCH_WHOLE = 1 << 1,        /* it is not to be carried over */
    SM_SINCE_WAS_CARRIED = 1 << 2,        /* the site's health may still have it fetched again */
    SM_SINCE_304_LACKED_HEADERS = 1 << 3, /* its X-Robots-Tag, Link and Refresh */
    SM_SINCE_SPOT_CHECK = 1 << 4,         /* shifted by an sm_claim: that claim is being checked */
};

/* One folder of the earlier crawl. */
typedef struct sm_old_crawl {
    struct sm_page_lookup *lookup;
    int dir_fd;                  /* negative for a pages file */
    bool is_comparable;          /* it recorded pages as this run does */
    atomic_bool has_damage;      /* which has been reported */
    unsigned seed_kinds;         /* as bits */
    uint32_t started_at;         /* seconds since 1970, or 0 */
    _Atomic uint8_t *marks;      /* for each record, as is the next */
    _Atomic uint32_t *listed_at; /* its sitemap's lastmod, or 0; NULL without --trust-lastmod */
} sm_old_crawl;

typedef struct sm_old_record {
    sm_old_crawl *crawl; /* NULL if there is none */
    uint32_t number;
} sm_old_record;

typedef enum sm_difference {
    SM_DIFFERENCE_NONE,
    SM_DIFFERENCE_EDITED,
    SM_DIFFERENCE_ADDED,
    SM_DIFFERENCE_DELETED,
    SM_DIFFERENCE_COUNT
} sm_difference;

struct sm_since {
    uint64_t random; /* so that each run samples other pages */
    _Atomic uint64_t counts[SM_DIFFERENCE_COUNT];
    _Atomic uint64_t met; /* of the old records */
    _Atomic uint64_t bytes_saved;
    _Atomic uint64_t requests_saved;

    sm_buf trap_patterns; /* of const char * */
    pthread_mutex_t lock; /* guards `families` */
    sm_families families;

    size_t count;
    sm_old_crawl crawls[];
};

/* Sets `crawl->since`, if the config asks for it. The crawl's own folder is open by now. */
sm_status sm_since_open(sm_crawl *crawl, sm_error *error);
void sm_since_free(sm_since *since);

sm_old_record sm_since_find(const sm_since *since, sm_str url);

/* As sm_page_lookup_read, but a damaged record gives an empty page, which equals no other. */
sm_status sm_since_read(sm_worker *worker, sm_old_record record, sm_arena *arena, sm_page *out,
                        sm_error *error);

static inline _Atomic uint8_t *sm_old_marks(sm_old_record record)
{
    return &record.crawl->marks[record.number];
}

/* Whether the earlier crawl cut the family of `url` as a trap. */
bool sm_since_was_trap(sm_since *since, const sm_url *url);

/* Whether to carry a record over unchecked. If not, its new record will settle the claim. */
bool sm_since_believes(const sm_since *since, sm_origin *origin, sm_old_record record,
                       sm_claim claim);

/*
 * Confirms the claims being spot-checked on a page just read, if it is unchanged. Only
 * sm_since_compare refutes one, since a changed page may yet prove to be an outage notice.
 */
sm_status sm_since_confirm_claims(sm_worker *worker, sm_origin *origin, const sm_page *page,
                                  sm_error *error);

/* Counts a page that is about to be written, or was resumed. */
sm_status sm_since_compare(sm_worker *worker, sm_page *page, sm_error *error);

/* For the seed of a claim that proved false before the crawl was resumed. */
sm_status sm_since_restore_distrust(sm_worker *worker, const sm_seed *seed, const sm_url *url,
                                    sm_error *error);

/* After the run, when `stats` has its ending. */
void sm_since_read_stats(const sm_crawl *crawl, sm_stats *stats);

#endif
