#include <criterion/criterion.h>

#include "scope/date.h"

Test(date, is_found_in_many_forms)
{
    static const struct {
        const char *url;
        const char *text; /* NULL if it has none */
        int year;
        sm_date_unit unit;
        bool certain;
    } rows[] = {
        {"http://a/x/2031/5/", "2031/5", 2031, SM_DATE_MONTH, false},
        {"http://a/room/7/2031-05-06T10:00", "2031-05-06", 2031, SM_DATE_DAY, true},
        {"http://a/?d=06.05.2031", "06.05.2031", 2031, SM_DATE_DAY, true},
        {"http://a/Sept-2031", "Sept-2031", 2031, SM_DATE_MONTH, true},
        {"http://a/2031/week/40", "2031/week/40", 2031, SM_DATE_MONTH, true},
        {"http://a/?year=2031", "2031", 2031, SM_DATE_YEAR, true},
        {"http://a/x/20310506", "20310506", 2031, SM_DATE_DAY, false},
        {"http://a/?start=1935792000000", "1935792000000", 2031, SM_DATE_DAY, false},
        {"http://a/?week=-110", "110", 2002, SM_DATE_MONTH, true},
        {.url = "http://a/x/2031"},
        {.url = "http://a/news?start=2030"},
        {.url = "http://a/item/2031/5"},
        {.url = "http://a/x/20311306"},
        {.url = "http://a/calendar?page=2031"},
        {.url = "http://a:2031/a%2031"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_url url;
        sm_dates dates;
        cr_assert(sm_url_split(sm_str_of(rows[i].url), &url));
        bool found = sm_dates_find(&url, 2000, &dates);
        cr_expect_eq(found, rows[i].text != NULL, "%s", rows[i].url);
        const sm_date *date = dates.items;
        cr_expect(!found || (sm_str_equal(date->text, sm_str_of(rows[i].text)) &&
                             date->year == rows[i].year && date->unit == rows[i].unit &&
                             date->certain == rows[i].certain),
                  "%s", rows[i].url);
    }
}
