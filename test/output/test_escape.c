#include <criterion/criterion.h>

#include "store/output/escape.h"

typedef struct row {
    sm_str text;
    const char *want;
} row;

static void expect_rows(void (*escape)(sm_buf *, sm_str), const row *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sm_buf out = {0};
        escape(&out, rows[i].text);
        cr_expect_str_eq(sm_buf_text(&out), rows[i].want);
        sm_buf_deinit(&out);
    }
}

Test(escape, csv_fields_stay_text_in_a_spreadsheet)
{
    static const row rows[] = {
        {{NULL, 0}, ""},
        {SM_STR_INIT("https://a.test/?x=1"), "https://a.test/?x=1"},
        {SM_STR_INIT("a,b"), "\"a,b\""},
        {SM_STR_INIT("a;=b"), "\"a;=b\""},
        {SM_STR_INIT("say \"hi\"\n"), "\"say \"\"hi\"\"\n\""},
        {SM_STR_INIT("=1+1"), "\"'=1+1\""},
        {SM_STR_INIT("+1"), "\"'+1\""},
        {SM_STR_INIT("-1"), "\"'-1\""},
        {SM_STR_INIT(" \n@SUM(A1)"), "\"' \n@SUM(A1)\""},
        {SM_STR_INIT("\tx"), "\"'\tx\""},
        {SM_STR_INIT("\uFF1D1"), "\"'\uFF1D1\""},
        {SM_STR_INIT("\0=1\x1B\xFF"), "\"\uFFFD=1\uFFFD\uFFFD\""},
    };
    expect_rows(sm_csv_add_field, rows, SM_COUNT(rows));
}

Test(escape, xml_text_is_well_formed)
{
    static const row rows[] = {
        {{NULL, 0}, ""},
        {SM_STR_INIT("]]><a b='c'>&\"\n"), "]]&gt;&lt;a b=&apos;c&apos;&gt;&amp;&quot;&#10;"},
        {SM_STR_INIT("caf\u00e9 \U0001F600"), "caf\u00e9 \U0001F600"},
        {SM_STR_INIT("\0\x0B\xEF\xBF\xBF\xC3"), "\uFFFD\uFFFD\uFFFD\uFFFD"},
    };
    expect_rows(sm_xml_add_text, rows, SM_COUNT(rows));
}

Test(escape, dot_strings_end_where_they_should)
{
    static const row rows[] = {
        {{NULL, 0}, "\"\""},
        {SM_STR_INIT("\"]; a -> b \\"), "\"\\\"]; a -> b \\\\\""},
        {SM_STR_INIT("\\N &lt; &a=\n"), "\"\\\\N &amp;lt; &amp;a= \""},
    };
    expect_rows(sm_dot_add_label, rows, SM_COUNT(rows));
    static const row data[] = {
        {SM_STR_INIT("\\N &lt; \\\\\""), "\"\\N &lt; \\\\\\\"\""},
        {SM_STR_INIT("\\\"]; \\"), "\"\\\\\\\"]; \\\\\""},
    };
    expect_rows(sm_dot_add_string, data, SM_COUNT(data));
}
