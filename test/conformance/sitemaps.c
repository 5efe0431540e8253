/* The sitemaps and feeds of crawler-commons, against the counts in expected.tsv. */
#include <criterion/criterion.h>

#include "sitemap/reading.h"
#include "support/suite_data.h"

static void check_row(sm_str row)
{
    sm_str name = sm_str_cut(&row, '\t');
    bool is_index = sm_str_equal(sm_str_cut(&row, '\t'), SM_STR("index"));
    uint64_t want;
    cr_assert(sm_str_to_u64(sm_str_cut(&row, '\t'), &want));

    sm_buf body = suite_data_load("sitemaps", name);
    for (size_t step = 1; step < 100000; step *= 9) {
        reading got = read_in_pieces(NULL, sm_buf_str(&body), 0, step);
        cr_expect_eq(got.error.status, SM_OK, "%.*s: %s", SM_STR_ARG(name), got.error.message);
        cr_expect_eq(got.pages, is_index ? 0 : want, "%.*s", SM_STR_ARG(name));
        cr_expect_eq(got.sitemaps, is_index ? want : 0, "%.*s", SM_STR_ARG(name));
        sm_buf_deinit(&got.entries);
    }
    sm_buf_deinit(&body);
}

Test(sitemaps, crawler_commons)
{
    sm_buf table = suite_data_load("sitemaps", SM_STR("expected.tsv"));
    sm_str rows = sm_buf_str(&table);
    sm_str_cut(&rows, '\n');
    size_t count = 0;
    for (; rows.len; count++)
        check_row(sm_str_cut(&rows, '\n'));
    cr_expect_eq(count, 19);
    sm_buf_deinit(&table);
}
