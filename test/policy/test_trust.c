#include <criterion/criterion.h>

#include "base/hash.h"
#include "crawl/policy/trust.h"

/* Of so many true claims. */
static uint64_t count_samples(sm_trust *trust, uint64_t claims, bool is_random)
{
    uint64_t samples = 0;
    for (uint64_t i = 0; i < claims; i++) {
        if (!sm_trust_believes(trust, is_random ? sm_hash_pair(0, i) : 1)) {
            sm_trust_confirm(trust);
            samples++;
        }
    }
    return samples;
}

Test(trust, believes_nothing_until_claims_have_proved_true)
{
    sm_trust trust = {0};
    for (uint64_t i = 0; i < 100; i++)
        cr_expect_not(sm_trust_believes(&trust, i));
    cr_expect_eq(count_samples(&trust, 4, false), 4);
    cr_expect(sm_trust_believes(&trust, 1));
}

Test(trust, goes_on_sampling_a_small_share_whatever_the_luck)
{
    for (int is_random = 0; is_random < 2; is_random++) {
        uint64_t samples = count_samples(&(sm_trust){0}, 100000, is_random);
        cr_expect(samples >= 250 && samples <= 700, "%d samples", (int)samples);
    }
}

Test(trust, ends_with_one_false_claim)
{
    sm_trust trust = {0};
    uint64_t samples = count_samples(&trust, 50, true);
    cr_expect(sm_trust_refute(&trust));
    cr_expect_not(sm_trust_refute(&trust));
    cr_expect_eq(count_samples(&trust, 50, true), 50);
    cr_expect_eq(trust.believed, 50 - samples);
}
