#include <criterion/criterion.h>

#include "base/url_table.h"

Test(url_table, gives_each_new_url_a_blank_row_and_keeps_the_others)
{
    static const int blank = 7;
    sm_url_table table = SM_URL_TABLE(blank);
    cr_expect_eq(sm_url_table_find(&table, SM_STR("a")), SM_NO_URL);
    cr_assert_eq(sm_url_table_add(&table, SM_STR("a")), 0);
    *(int *)sm_url_table_row(&table, 0) = 1;

    const sm_str urls[] = {SM_STR("b"), SM_STR("a"), SM_ABSENT, SM_STR("b"), SM_STR("c")};
    uint32_t ids[SM_COUNT(urls)];
    sm_url_table_add_all(&table, urls, SM_COUNT(urls), ids);
    cr_expect_arr_eq(ids, ((uint32_t[]){1, 0, SM_NO_URL, 1, 2}), sizeof ids);
    cr_assert_eq(sm_url_table_count(&table), 3);
    cr_expect_arr_eq(sm_url_table_row(&table, 0), ((int[]){1, 7, 7}), 3 * sizeof(int));
    cr_expect_eq(sm_url_table_find(&table, SM_STR("c")), 2);
    cr_expect(sm_str_equal(sm_url_table_url(&table, 1), SM_STR("b")));
    cr_expect_not(sm_url_table_failed(&table));
    sm_url_table_deinit(&table);
}
