#include <criterion/criterion.h>

#include "support/document.h"

Test(charset, follows_the_standard_order)
{
    static const struct {
        const char *header;
        sm_str body;
        const char *want;
    } rows[] = {
        {"latin1", SM_STR_INIT("\xEF\xBB\xBF<title>\xC3\xA9"), "title=\u00e9"},
        {"utf-8", SM_STR_INIT("\xFF\xFE<\0h\0001\0>\0\xE9\0\0\xD8x\0"), "h1=\u00e9\uFFFDx"},
        {NULL, SM_STR_INIT("\xFE\xFF\0<\0h\0001\0>\0\xE9"), "h1=\u00e9"},
        {"KOI8-R", SM_STR_INIT("<meta charset=utf-8><title>\xC1"), "title=\u0430"},
        {"nonsense", SM_STR_INIT("<meta charset=koi8-r><title>\xC1"), "title=\u0430"},
        {NULL, SM_STR_INIT("<meta charset=utf-16><title>\xC3\xA9\xFF"), "title=\u00e9\uFFFD"},
        {NULL, SM_STR_INIT("<?xml version='1.0' encoding='koi8-r'?><title>\xC1"), "title=\u0430"},
        {NULL, SM_STR_INIT("<title>\xC3\xA9"), "title=\u00e9"},
        {NULL, SM_STR_INIT("<title>\xC3\xA9</title>\xFF"), "title=\u00c3\u00a9"},
        {"ascii", SM_STR_INIT("<title>\x80\x81"), "title=\u20ac\xC2\x81"},
        {"sjis", SM_STR_INIT("<title>\x95\x5C\\~\x95</title><a href=a>"),
         "title=\u8868\\~\uFFFD a"},
        {"gb2312", SM_STR_INIT("<title>\xD6\xD0\x81\x30\x81\x30"), "title=\u4e2d\xC2\x80"},
        {"euc-jp", SM_STR_INIT("<title>\xC9\xBD\\~\xAD\xA1"), "title=\u8868\\~\u2460"},
        {"euc-kr", SM_STR_INIT("<title>\xB0\xA1\x81\x41"), "title=\uac00\uac02"},
        {"big5", SM_STR_INIT("<title>\xA4\xA4"), "title=\u4e2d"},
        {NULL, SM_STR_INIT("<meta charset=iso-2022-jp><h1>\x1B$B<a\x1B(Bx"), "h1=\u91c8x"},
        {"iso-2022-kr", SM_STR_INIT("<a href=no>"), ""},
        {NULL, SM_STR_INIT("<title>a\0b</title><h1>a\0b"), "title=a\uFFFDb h1=ab"},
    };
    sm_scanner *scanner = sm_scanner_new();
    sm_buf out = {0};
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_scan_request request = {.body = rows[i].body, .charset = sm_str_of(rows[i].header)};
        const char *got = scan_and_describe(scanner, request, &out);
        cr_expect_str_eq(got, rows[i].want, "row %zu gave %s", i, got);
    }
    sm_buf_deinit(&out);
    sm_scanner_free(scanner);
}

Test(charset, a_late_meta_also_governs_what_came_before_it)
{
    sm_scanner *scanner = sm_scanner_new();
    sm_buf html = {0};
    sm_buf out = {0};
    sm_buf_printf(&html, "<title>\xC1</title>%2000s<meta charset=koi8-r><meta charset=gbk>", "");
    sm_scan_request request = {.body = sm_buf_str(&html)};
    cr_expect_str_eq(scan_and_describe(scanner, request, &out), "title=\u0430");
    sm_buf_deinit(&html);
    sm_buf_deinit(&out);
    sm_scanner_free(scanner);
}

Test(charset, gives_a_long_body_whole_as_utf8)
{
    sm_scanner *scanner = sm_scanner_new();
    sm_buf body = {0};
    sm_buf want = {0};
    sm_buf got = {0};
    for (int i = 0; i < 5000; i++) {
        sm_buf_add_text(&body, "x\x95\x5C");
        sm_buf_add_text(&want, "x\u8868");
    }
    cr_assert(sm_scan(scanner, &(sm_scan_request){sm_buf_str(&body), .charset = SM_STR("sjis")}));
    sm_scanner_add_utf8(scanner, &got);
    cr_expect(sm_str_equal(sm_buf_str(&got), sm_buf_str(&want)));
    sm_buf_deinit(&body);
    sm_buf_deinit(&want);
    sm_buf_deinit(&got);
    sm_scanner_free(scanner);
}
