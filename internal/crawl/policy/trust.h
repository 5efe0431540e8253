/*
 * Whether to believe a site's claims that pages are unchanged. Every claim is checked until a few
 * have proved true, and then a share that falls to one in 200. One false claim ends the trust.
 */
#ifndef SM_POLICY_TRUST_H
#define SM_POLICY_TRUST_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum sm_claim {
    SM_CLAIM_NOT_MODIFIED, /* status 304 */
    SM_CLAIM_LASTMOD,      /* a date in a sitemap */
    SM_CLAIM_COUNT
} sm_claim;

/* A zeroed one is ready for use, from any thread. */
typedef struct sm_trust {
    _Atomic uint64_t confirmed;
    _Atomic uint64_t believed;
    _Atomic uint64_t since_sample; /* claims believed since the last check */
    atomic_bool is_lost;
} sm_trust;

/* On false the caller checks the claim, and reports the result with one of the next two. */
bool sm_trust_believes(sm_trust *trust, uint64_t random);

void sm_trust_confirm(sm_trust *trust);

/* False if the trust was lost before. `believed` then counts every claim that went unchecked. */
bool sm_trust_refute(sm_trust *trust);

#endif
