#include <criterion/criterion.h>

#include "download/round_trip.h"

Test(manifest, reads_what_people_write)
{
    static const char *const rows[][2] = {
        {"", ""},
        {"# a\r\n\r\nHTTP://A/x/f.zip \r\n", "http://a/x/f.zip\n  out=f.zip\n"},
        {" http://a/f\thttp://b/f\rOut = ./s/a b\r", "http://a/f\n  out=s/a b\n"},
        {"http://a/f?a=b\n\tout=-x\n# bytes=7", "http://a/f?a=b\n  out=-x\n# bytes=7\n"},
        {"http://a/f\nhttp://a/f\n", "http://a/f\n  out=f\n"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_buf text = {0};
        sm_error error;
        cr_expect(rewrite(sm_str_of(rows[i][0]), &text, &error), "row %zu", i);
        cr_expect_str_eq(sm_buf_text(&text), rows[i][1]);
        sm_buf_deinit(&text);
    }
}

Test(manifest, names_the_line_and_the_fault)
{
    static const char *const rows[][2] = {
        {"ftp://a/f", "list:1: expected an http"},
        {"http://me:secret@a/f", "list:1: give the login with --user"},
        {" out=f", "list:1: this path has no URL"},
        {"http://a/f\n out=f\n#http://a/g\n out=g", "list:4: this path has no URL"},
        {"http://a/f\n dir=/tmp", "list:2: the option 'dir'"},
        {"http://a/f\n out=/f", "list:2: the path must be relative"},
        {"http://a/f\n out=s/../../f", "list:2: the path has a name that is empty"},
        {"http://a/f\n out=", "list:2: the path has a name that is empty"},
        {"http://a/f\n out=.sitemapper/ledger", "list:2: the name .sitemapper"},
        {"http://a/f\n out=a\033b", "list:2: the path has a control"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_buf text = {0};
        sm_error error;
        cr_assert_not(rewrite(sm_str_of(rows[i][0]), &text, &error), "row %zu", i);
        cr_expect(sm_str_starts_with(sm_str_of(error.message), sm_str_of(rows[i][1])), "%s",
                  error.message);
        sm_buf_deinit(&text);
    }
}

Test(manifest, whatever_is_read_can_be_written_and_read_again)
{
    static const char *const parts[] = {"\nhttp://a/", "\nhttp://a/", "\n out=", "f",   "/",   ".",
                                        "%2F",         "%20",         "%0A",     "%2e", "?",   " ",
                                        "é",           "%C3",         "\n#",     "\t",  ".zip"};
    uint64_t seed = 3;
    for (int round = 0; round < 20000; round++) {
        sm_buf text = {0};
        for (int i = 0; i < 12; i++) {
            seed = seed * 6364136223846793005U + 1442695040888963407U;
            sm_buf_add_text(&text, parts[i ? (seed >> 33) % SM_COUNT(parts) : 0]);
        }
        cr_assert(is_refused_or_stable(sm_buf_str(&text)), "%s", sm_buf_text(&text));
        sm_buf_deinit(&text);
    }
}
