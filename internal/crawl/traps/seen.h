/*
 * A set of hashes in bounded memory. It doubles up to its limit, and then forgets old members to
 * make room. It keeps 32 bits of each, so it may also take a rare new hash for a known one.
 */
#ifndef SM_TRAPS_SEEN_H
#define SM_TRAPS_SEEN_H

#include "base/hash.h"

/* The kinds of thing that the guard remembers, as contexts for their hashes. */
enum {
    SM_SEEN_PAGE = 1,
    SM_SEEN_TITLE,
    SM_SEEN_TEXT,
    SM_SEEN_SHORT_WORDS,
    SM_SEEN_DECIMAL,
    SM_SEEN_FIGURES,
    SM_SEEN_LIST,
    SM_SEEN_ITEM_LINK,
    SM_SEEN_ASSET,
    SM_SEEN_FILE,
    SM_SEEN_CANONICAL,
    SM_SEEN_VARIANT,
    SM_SEEN_NEW_URL,
    SM_SEEN_OLD_PAGE_ASSET_URL,
    SM_SEEN_OLD_TEXT_URL,
    SM_SEEN_SAMPLE_URL,
    SM_SEEN_UNDOUBTED_URL,
};

/* A zeroed one is ready for use. Running out of memory only makes it forget sooner. */
typedef struct sm_seen {
    struct sm_seen_bucket *buckets;
    size_t bucket_count;
    size_t limit_bytes; /* the owner may raise it at any time */
} sm_seen;

void sm_seen_deinit(sm_seen *seen);

bool sm_seen_has(const sm_seen *seen, uint64_t hash);

/* Returns whether `hash` was new. */
bool sm_seen_add(sm_seen *seen, uint64_t hash);

/* Adds one to a count for `hash`, which takes a member for each. False once it is at `limit`. */
bool sm_seen_count(sm_seen *seen, uint64_t hash, uint64_t limit);

#endif
