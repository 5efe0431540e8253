/* The distinct URLs of one page, numbered in the order of arrival. A zeroed one is ready. */
#ifndef SM_PAGE_URL_SET_H
#define SM_PAGE_URL_SET_H

#include "base/buf.h"

/* Flat rather than uthash, as it is filled and emptied for every page. */
typedef struct sm_url_set {
    sm_buf urls;         /* of sm_str, borrowed */
    sm_buf hashes;       /* of uint64_t */
    sm_buf slots;        /* of uint32_t: a number plus one, or 0 */
    uint64_t multiplier; /* secret, so that no page can aim its URLs at one slot */
    size_t count;
    bool failed;
} sm_url_set;

void sm_url_set_deinit(sm_url_set *set);

/* Empties the set, and makes room for about `expected` URLs. */
void sm_url_set_reset(sm_url_set *set, size_t expected);

/* The number of `url`, which is the former `count` if it is new; SIZE_MAX if memory ran out. */
size_t sm_url_set_add(sm_url_set *set, sm_str url);

/* The same with `hash` in place of its sm_hash. Equal texts with different hashes stay apart. */
size_t sm_url_set_add_hashed(sm_url_set *set, sm_str url, uint64_t hash);

#endif
