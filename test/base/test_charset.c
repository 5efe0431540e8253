#include <criterion/criterion.h>

#include "base/charset.h"

Test(charset, tells_invalid_text_from_text_cut_short)
{
    static const struct {
        sm_str bytes;
        bool valid;
        size_t left;
        const char *want;
    } rows[] = {
        {SM_STR_INIT("a\x93\xFA"), true, 0, "a\u65E5"},
        {SM_STR_INIT("a\x93"), true, 1, "a"},
        {SM_STR_INIT("a\x93 b"), false, 3, "a"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        iconv_t descriptor = sm_iconv_open("UTF-8", "SHIFT_JIS");
        sm_str rest = rows[i].bytes;
        sm_buf out = {0};
        cr_expect_eq(sm_iconv_convert(descriptor, &rest, &out), rows[i].valid, "row %zu", i);
        cr_expect_eq(rest.len, rows[i].left, "row %zu", i);
        cr_expect_str_eq(sm_buf_text(&out), rows[i].want, "row %zu", i);
        sm_buf_deinit(&out);
        iconv_close(descriptor);
    }
    cr_expect_null(sm_iconv_open("UTF-8", "no such encoding"));
}

Test(charset, decodes_long_utf16_whose_pairs_straddle_every_step)
{
    sm_buf bytes = {0};
    sm_buf want = {0};
    sm_buf out = {0};
    sm_buf_add(&bytes, SM_STR("\xFE\xFF"));
    for (int i = 0; i < 5000; i++) {
        sm_buf_add(&bytes, SM_STR("\xD8\x3D\xDE\x42"));
        sm_buf_add_text(&want, "\U0001F642");
    }
    cr_expect(sm_utf16_decode(sm_buf_str(&bytes), &out));
    cr_expect(sm_str_equal(sm_buf_str(&out), sm_buf_str(&want)));
    cr_expect_not(sm_utf16_decode(sm_str_take(sm_buf_str(&bytes), bytes.len - 2), &out));
    sm_buf_deinit(&bytes);
    sm_buf_deinit(&want);
    sm_buf_deinit(&out);
}
