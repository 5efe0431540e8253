#include "crawl/policy/trust.h"

#include "base/str.h"

enum {
    FIRST_SAMPLES = 4,
    LEAST_GAP = 10,
    MOST_GAP = 200,
};

bool sm_trust_believes(sm_trust *trust, uint64_t random)
{
    if (trust->is_lost || trust->confirmed < FIRST_SAMPLES)
        return false;
    uint64_t gap = SM_MIN(LEAST_GAP + trust->believed / 2, (uint64_t)MOST_GAP);
    if (++trust->since_sample >= 2 * gap || random % gap == 0) {
        trust->since_sample = 0;
        return false;
    }
    /* In this order, a thread that refutes meanwhile either sees the count or is seen. */
    trust->believed++;
    return !trust->is_lost;
}

void sm_trust_confirm(sm_trust *trust)
{
    trust->confirmed++;
}

bool sm_trust_refute(sm_trust *trust)
{
    return !atomic_exchange(&trust->is_lost, true);
}
