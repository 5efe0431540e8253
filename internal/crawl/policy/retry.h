/* Which failures are worth another request, and how long to wait before it. */
#ifndef SM_POLICY_RETRY_H
#define SM_POLICY_RETRY_H

#include "net/fetch/response.h"

/* Whether HTTP defines the failure as one that may pass. */
bool sm_retry_may_help(const sm_response *response);

/* The wait after so many failures. Any `chance` will do; it spreads the retries out. */
uint32_t sm_retry_wait_ms(unsigned failures, uint32_t chance);

/* The pause between probes of a site that has been away for so long. */
uint32_t sm_retry_outage_pause_ms(int64_t away_us);

#endif
