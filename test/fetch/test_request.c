#include <criterion/criterion.h>

#include "net/fetch/fetcher.h"

Test(request, may_send_a_referrer_only_within_its_site_and_never_down_to_http)
{
    static const struct {
        const char *from;
        const char *to;
        bool is_sent;
    } rows[] = {
        {"https://a.test/x?q", "https://a.test/y", true},
        {"http://a.test/x", "https://a.test/y", true},
        {"https://www.a.test/x", "https://a.test/y", true},
        {"https://a.test/x", "http://a.test/y", false},
        {"https://a.test/x", "https://b.test/y", false},
        {"https://a.test/x", "https://user.a.test/y", false},
        {"https://a.test/x", "https://a.test:8443/y", false},
        {"https://ann:pw@a.test/x", "https://a.test/y", false},
        {"index.html", "https://a.test/y", false},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_request request = {.referrer = sm_str_of(rows[i].from)};
        cr_assert(sm_url_split(sm_str_of(rows[i].to), &request.url));
        cr_expect_eq(sm_request_may_send_referrer(&request), rows[i].is_sent, "%s to %s",
                     rows[i].from, rows[i].to);
    }
}
