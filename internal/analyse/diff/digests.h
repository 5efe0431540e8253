/*
 * The part of a crawl's index that a diff needs: for each URL, a digest of what is compared. A URL
 * with the same digest in both crawls has not changed, so its records need not be parsed.
 */
#ifndef SM_DIFF_DIGESTS_H
#define SM_DIFF_DIGESTS_H

#include "analyse/diff/snapshot.h"
#include "store/index/index.h"

/* A zeroed one holds nothing. */
typedef struct sm_digests {
    sm_snapshot *snapshot;
    sm_list crawl;
    sm_progress progress;
    sm_replayer *replayer;
    sm_index index;
    sm_buf totals;
    sm_buf slots;
    bool is_loaded; /* the whole snapshot was loaded to build the digests */
} sm_digests;

/* What two crawls have in common. */
typedef struct sm_overlap {
    bool is_whole;
    bool has_page;
    bool has_older_page; /* that works */
} sm_overlap;

/* Needs the first three members. Sets at least the snapshot's totals and origin. */
sm_status sm_digests_open(sm_digests *digests, sm_error *error);
void sm_digests_deinit(sm_digests *digests);

sm_overlap sm_digests_overlap(const sm_digests *a, const sm_digests *b);
bool sm_digests_agree(const sm_digests *a, const sm_digests *b, sm_str url);

/* Loads the pages needed to compare with `other`, or all if that is NULL. */
sm_status sm_digests_load_pages(sm_digests *digests, const sm_digests *other, sm_error *error);

#endif
