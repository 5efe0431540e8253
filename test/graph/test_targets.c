#include <criterion/criterion.h>

#include "analyse/graph/targets.h"

Test(targets, any_distance_comes_back)
{
    static const uint32_t ids[] = {0,  UINT32_MAX, 1,  1,        1U << 31, 0,
                                   63, 127,        63, 0x7EFFFF, 0,        0x7F0000};
    sm_buf packed = {0};
    sm_targets_pack(&packed, ids, SM_COUNT(ids));
    sm_targets targets = sm_targets_at(&packed, 0, SM_COUNT(ids));
    uint32_t id;
    for (size_t i = 0; i < SM_COUNT(ids); i++)
        cr_expect(sm_targets_next(&targets, &id) && id == ids[i], "target %zu", i);
    cr_expect_not(sm_targets_next(&targets, &id));
    sm_buf_deinit(&packed);
}

Test(targets, a_near_one_takes_a_byte)
{
    static const uint32_t ids[] = {63, 126, 62, 61};
    sm_buf packed = {0};
    sm_targets_pack(&packed, ids, SM_COUNT(ids));
    cr_expect_eq(packed.len, SM_COUNT(ids));
    sm_buf_deinit(&packed);
}
