#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "sitemap/reading.h"

#define NEW_YEAR 1577836800 /* 2020-01-01T00:00:00Z */

Test(date, is_the_last_second_that_the_text_can_mean)
{
    static const struct {
        const char *text;
        int64_t want;
    } rows[] = {
        {"2020-01-01T00:00:00Z", NEW_YEAR},
        {"2020-01-01T00:00:00.999Z", NEW_YEAR},
        {"2020-01-01T02:00:00+02:00", NEW_YEAR},
        {"2019-12-31 19:00:00 -0500", NEW_YEAR},
        {"2020-01-01T00:00Z", NEW_YEAR + 59},
        {"2020-01-01T00:00:00", NEW_YEAR + 12 * 3600},
        {"2020-01-01", NEW_YEAR + 36 * 3600 - 1},
        {"2020-01", 0},
        {"2020-13-01", 0},
        {"01/02/2020", 0},
        {"2020-01-01T25:00Z", 0},
        {"2020-01-01 or so", 0},
        {"0001-01-01T00:00:00Z", 0},
        {"", 0},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        int64_t got = sm_date_latest(sm_str_of(rows[i].text));
        cr_expect_eq(got, rows[i].want, "%s gave %" PRId64, rows[i].text, got);
    }
}

Test(date, reads_back_any_time_in_any_zone)
{
    unsigned seed = 1;
    for (int round = 0; round < 10000; round++) {
        time_t moment = (time_t)NEW_YEAR / 2 + rand_r(&seed);
        long offset = (rand_r(&seed) % 105 - 48) * 15L * 60;
        struct tm local;
        gmtime_r(&(time_t){moment + offset}, &local);
        local.tm_gmtoff = offset;
        char text[64];
        strftime(text, sizeof text, round % 2 ? "%FT%T%z" : "%F %T.5 %z", &local);
        cr_assert_eq(sm_date_latest(sm_str_of(text)), moment, "%s", text);
    }
}

Test(date, belongs_to_its_own_entry_wherever_it_stands)
{
    sm_str body = SM_STR("<urlset><url><lastmod> 2020-01-01T00:00:00Z </lastmod><loc>a</loc></url>"
                         "<url><loc>b</loc><image><lastmod>2021-01-01</lastmod></image></url>"
                         "<url><loc>c</loc><lastmod>2020-01-01T00:00:01Z</lastmod></url></urlset>");
    reading got = read_in_pieces(NULL, body, 0, 1);
    cr_expect_eq(got.date_sum, 2 * (int64_t)NEW_YEAR + 1);
    sm_buf_deinit(&got.entries);
}
