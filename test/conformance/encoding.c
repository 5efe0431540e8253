/* Choosing an encoding, against html5lib's data and the Encoding Standard's labels. */
#include <criterion/criterion.h>

#include "parse/html/scanner.h"
#include "support/suite_data.h"

static const char *encoding_of(sm_scanner *scanner, sm_str body, sm_str header)
{
    sm_scan_request request = {.body = body, .charset = header, .max_targets = SIZE_MAX};
    cr_assert_not_null(sm_scan(scanner, &request));
    return sm_scanner_encoding(scanner)->name;
}

Test(encoding, agrees_with_html5lib)
{
    sm_scanner *scanner = sm_scanner_new();
    sm_buf text = {0};
    size_t cases = 0;
    glob_t files = suite_data_files("html/encoding/*.dat");
    for (size_t file = 0; file < files.gl_pathc; file++) {
        suite_data_read(files.gl_pathv[file], &text);
        sm_str rest = sm_buf_str(&text);
        for (sm_str body; (body = suite_data_section(&rest, "#data\n", "\n#encoding")).ptr;
             cases++) {
            sm_str want = suite_data_section(&rest, "#encoding\n", "\n");
            const char *got = encoding_of(scanner, body, SM_ABSENT);
            cr_expect(sm_str_equal_nocase(sm_str_of(got), want), "%s is not %.*s in\n%.*s", got,
                      SM_STR_ARG(want), SM_STR_ARG(sm_str_take(body, 300)));
        }
    }
    cr_expect_eq(cases, 82);
    globfree(&files);
    sm_buf_deinit(&text);
    sm_scanner_free(scanner);
}

static size_t check_labels(sm_scanner *scanner, yajl_val encoding)
{
    const char *name = suite_data_member(encoding, "name")->u.string;
    yajl_val labels = suite_data_member(encoding, "labels");
    for (size_t i = 0; i < labels->u.array.len; i++) {
        sm_str label = sm_str_of(labels->u.array.values[i]->u.string);
        cr_expect_str_eq(encoding_of(scanner, SM_STR(""), label), name);
    }
    sm_scan_request request = {.body = SM_STR("<title>\xE9\xE9"), .charset = sm_str_of(name)};
    cr_expect_null(sm_scan(scanner, &request)->missing_charset, "iconv lacks %s", name);
    return labels->u.array.len;
}

Test(encoding, knows_every_label)
{
    sm_scanner *scanner = sm_scanner_new();
    glob_t files = suite_data_files("html/encodings.json");
    yajl_val groups = suite_data_json(files.gl_pathv[0]);
    size_t labels = 0;
    for (size_t group = 0; group < groups->u.array.len; group++) {
        yajl_val encodings = suite_data_member(groups->u.array.values[group], "encodings");
        for (size_t i = 0; i < encodings->u.array.len; i++)
            labels += check_labels(scanner, encodings->u.array.values[i]);
    }
    cr_expect_eq(labels, 228);
    yajl_tree_free(groups);
    globfree(&files);
    sm_scanner_free(scanner);
}
