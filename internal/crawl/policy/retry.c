#include "crawl/policy/retry.h"

#include "base/clock.h"

enum {
    FIRST_WAIT_MS = 400,
    MAX_DOUBLINGS = 6,
    MIN_OUTAGE_PAUSE_MS = 250,
    MAX_OUTAGE_PAUSE_MS = 15000,
};

bool sm_retry_may_help(const sm_response *response)
{
    switch (response->fault) {
    case SM_FAULT_NONE:
        return response->status == 408 || response->status == 429 || response->status >= 500;
    case SM_FAULT_DNS:
    case SM_FAULT_CONNECT:
    case SM_FAULT_TLS:
    case SM_FAULT_TIMEOUT:
    case SM_FAULT_TRUNCATED:
        return true;
    default:
        return false;
    }
}

uint32_t sm_retry_wait_ms(unsigned failures, uint32_t chance)
{
    uint32_t mean_ms = FIRST_WAIT_MS << SM_MIN(failures - 1, MAX_DOUBLINGS);
    return mean_ms * 3 / 4 + chance % (mean_ms / 2);
}

uint32_t sm_retry_outage_pause_ms(int64_t away_us)
{
    return (uint32_t)SM_MIN(away_us / SM_US_PER_MS / 4 + MIN_OUTAGE_PAUSE_MS, MAX_OUTAGE_PAUSE_MS);
}
