/* Whether a URL is requested again after a reply, and how long to wait before it. */
#ifndef SM_POLICY_RETRY_H
#define SM_POLICY_RETRY_H

#include "crawl/policy/health.h"
#include "crawl/policy/pace.h"

/* What the requests for one URL have come to so far. */
typedef struct sm_tries {
    uint8_t failures;   /* that were accepted as the URL's own */
    uint8_t refusals;   /* replies that were put down to the site */
    uint32_t signature; /* of the reply that it is requested again for, or 0 */
    bool is_retest;
} sm_tries;

/* Whether HTTP defines the failure as one that may pass. */
bool sm_retry_may_help(const sm_response *response);

/* What a reply says to the pace, as far as its status and Retry-After show. */
sm_feedback sm_retry_feedback(const sm_response *response, double max_wait_s);

/* Moves what the URL has been through into the evidence of its latest reply. */
void sm_retry_note_reply(sm_tries *tries, bool may_help, int64_t retries, sm_evidence *evidence);

/* Whether the verdict on a reply that is not held calls for another request, and after how long. */
bool sm_retry_decide(sm_tries *tries, sm_verdict verdict, const sm_evidence *evidence,
                     sm_feedback *feedback, uint32_t *wait_ms);

/* The wait after so many failures. The time of the last spreads the retries out. */
uint32_t sm_retry_wait_ms(unsigned failures, int64_t now_us);

/* The pause between probes of a site that has been away for so long. */
uint32_t sm_retry_outage_pause_ms(int64_t away_us);

#endif
