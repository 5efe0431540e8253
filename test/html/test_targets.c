#include <criterion/criterion.h>

#include "base/buf.h"
#include "parse/html/targets.h"

Test(srcset, gives_each_candidate)
{
    static const char *const rows[][2] = {
        {"/i/w_3,h_2/a.jpg 1x,/b.jpg 2x", "/i/w_3,h_2/a.jpg|/b.jpg|"},
        {" ,, a,,, b,", "a|b|"},
        {"a (x, y) 1x,\nb (", "a|b|"},
        {" , ", ""},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_buf got = {0};
        sm_str rest = sm_str_of(rows[i][0]);
        for (sm_str url; (url = sm_srcset_next(&rest)).ptr;)
            sm_buf_printf(&got, "%.*s|", SM_STR_ARG(url));
        cr_expect_str_eq(sm_buf_text(&got), rows[i][1]);
        sm_buf_deinit(&got);
    }
}

Test(refresh, gives_the_url_of_a_valid_one)
{
    static const char *const rows[][2] = {
        {"0; URL='/a' x", "/a"}, {" 1.5 , url = \"/a", "/a"},
        {"0 /a;b", "/a;b"},      {".5;urn", "urn"},
        {"0;url/a", "url/a"},    {"180", NULL},
        {"0; url=", NULL},       {"url=/a", NULL},
        {"0x; url=/a", NULL},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_str got = sm_refresh_url(sm_str_of(rows[i][0]));
        cr_expect(sm_str_equal(got, sm_str_of(rows[i][1])) && !got.ptr == !rows[i][1], "%s",
                  rows[i][0]);
    }
}
