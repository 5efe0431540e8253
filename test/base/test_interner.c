#include <criterion/criterion.h>
#include <stdio.h>

#include "base/interner.h"

Test(interner, tells_empty_from_absent)
{
    sm_interner interner = {0};
    cr_expect_eq(sm_interner_find(&interner, SM_STR("")), SM_NOT_INTERNED);
    cr_expect_eq(sm_interner_add(&interner, SM_ABSENT), SM_NOT_INTERNED);
    cr_expect_eq(sm_interner_add(&interner, SM_STR("")), 0);
    cr_expect_eq(sm_interner_add(&interner, SM_STR("\0")), 1);
    cr_expect_not_null(sm_interner_text(&interner, 0).ptr);
    cr_expect_null(sm_interner_text(&interner, SM_NOT_INTERNED).ptr);
    cr_expect_not(interner.failed);
    sm_interner_deinit(&interner);
}

/* So many strings that some share their 32 bits of hash. */
Test(interner, numbers_strings_in_the_order_met)
{
    enum {
        STRINGS = 300000,
        BATCH = 200
    };
    sm_interner interner = {0};
    size_t wrong = 0;
    for (uint32_t first = 0; first < 2 * STRINGS; first += BATCH / 2) {
        char names[BATCH][16];
        sm_str texts[BATCH];
        uint32_t ids[BATCH];
        for (uint32_t i = 0; i < BATCH; i++) {
            snprintf(names[i], sizeof names[i], "/%u", (first + i / 2) % STRINGS);
            texts[i] = sm_str_of(names[i]);
        }
        sm_interner_add_all(&interner, texts, BATCH, ids);
        for (uint32_t i = 0; i < BATCH; i++) {
            wrong += ids[i] != (first + i / 2) % STRINGS;
            wrong += ids[i] != sm_interner_find(&interner, texts[i]);
            wrong += !sm_str_equal(sm_interner_text(&interner, ids[i]), texts[i]);
        }
    }
    cr_expect_eq(wrong, 0);
    cr_expect_eq(interner.count, STRINGS);
    sm_interner_deinit(&interner);
}
