/* The sitemaps and feeds of crawler-commons, against the counts in expected.tsv. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/file.h"
#include "sitemap/reading.h"

static sm_buf load(sm_str name)
{
    sm_buf path = {0};
    sm_buf contents = {0};
    sm_error error;
    sm_buf_printf(&path, "%s/data/sitemaps/%.*s", getenv("SHARED"), SM_STR_ARG(name));
    cr_assert_eq(sm_file_read(sm_buf_text(&path), SIZE_MAX, &contents, &error), SM_OK, "%s",
                 error.message);
    sm_buf_deinit(&path);
    return contents;
}

static void check_row(sm_str row)
{
    sm_str name = sm_str_cut(&row, '\t');
    bool is_index = sm_str_equal(sm_str_cut(&row, '\t'), SM_STR("index"));
    uint64_t want;
    cr_assert(sm_str_to_u64(sm_str_cut(&row, '\t'), &want));

    sm_buf body = load(name);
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
    sm_buf table = load(SM_STR("expected.tsv"));
    sm_str rows = sm_buf_str(&table);
    sm_str_cut(&rows, '\n');
    size_t count = 0;
    for (; rows.len; count++)
        check_row(sm_str_cut(&rows, '\n'));
    cr_expect_eq(count, 19);
    sm_buf_deinit(&table);
}
