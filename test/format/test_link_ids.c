#include <criterion/criterion.h>

#include "base/id.h"
#include "export/link_ids.h"

enum {
    MOST_LINKS = 40
};

Test(link_ids, agree_with_openssl_for_any_count_and_instruction_set)
{
    sm_id page = sm_id_of(SM_STR("page"));
    sm_id targets[MOST_LINKS];
    sm_id wanted[MOST_LINKS];
    for (size_t i = 0; i < MOST_LINKS; i++) {
        targets[i] = sm_id_of((sm_str){(const char *)&i, sizeof i});
        sm_id ends[] = {page, targets[i]};
        wanted[i] = sm_id_of((sm_str){(const char *)ends, sizeof ends});
    }
    for (sm_isa isa = SM_ISA_BASELINE; isa <= sm_best_isa(); isa++) {
        for (size_t count = 0; count < MOST_LINKS; count++) {
            sm_id found[MOST_LINKS] = {0};
            sm_link_ids_compute(isa, page, targets, count, found);
            cr_assert_arr_eq(found, wanted, count * sizeof *found);
            cr_assert_arr_eq(&found[count], &(sm_id){0}, sizeof *found);
        }
    }
}
