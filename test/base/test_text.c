#include <criterion/criterion.h>
#include <yajl/yajl_tree.h>

#include "base/id.h"
#include "base/json.h"
#include "base/utf8.h"

Test(json, escapes_what_json_and_line_readers_need)
{
    static const struct {
        sm_str text;
        const char *want;
    } rows[] = {
        {{NULL, 0}, "null"},
        {SM_STR_INIT(""), "\"\""},
        {SM_STR_INIT("a\"b\\c\n\0"), "\"a\\\"b\\\\c\\n\\u0000\""},
        {SM_STR_INIT("caf\u00e9 \u2028"), "\"caf\u00e9 \\u2028\""},
        {SM_STR_INIT("\xE2\x82 \xED\xA0\x80"), "\"\uFFFD \uFFFD\uFFFD\uFFFD\""},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_buf out = {0};
        sm_json_add_string(&out, rows[i].text);
        cr_expect_str_eq(sm_buf_text(&out), rows[i].want);
        sm_buf_deinit(&out);
    }
}

Test(json, finds_a_quote_at_any_place_in_any_length)
{
    char text[70];
    for (size_t len = 1; len < sizeof text; len++) {
        for (size_t place = 0; place < len; place++) {
            memset(text, 'a', len);
            text[len] = '\0';
            text[place] = '"';
            sm_buf out = {0};
            sm_json_add_string(&out, sm_str_of(text));
            yajl_val parsed = yajl_tree_parse(sm_buf_text(&out), NULL, 0);
            cr_assert(YAJL_IS_STRING(parsed) && strcmp(parsed->u.string, text) == 0, "%s", text);
            yajl_tree_free(parsed);
            sm_buf_deinit(&out);
        }
    }
}

Test(utf8, every_scalar_value_survives_a_round_trip)
{
    size_t wrong = 0;
    for (uint32_t code_point = 0; code_point <= 0x10FFFF; code_point++) {
        char bytes[4];
        sm_str rest = {bytes, sm_utf8_encode(code_point, bytes)};
        bool surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
        wrong += sm_utf8_next(&rest) != (surrogate ? SM_REPLACEMENT_CHARACTER : code_point);
    }
    cr_expect_eq(wrong, 0);
}

Test(error, messages_cannot_steer_a_terminal)
{
    sm_error error;
    sm_fail(&error, SM_ERR_IO, "%s", "\x1b[2J \xC2\x9B \xFF caf\u00e9");
    cr_expect_str_eq(error.message, "?[2J ?? ? caf\u00e9");
}

Test(id, is_the_md5_of_the_url)
{
    sm_id id = sm_id_of(SM_STR("https://monzo.com"));
    sm_id parsed;
    sm_buf hex = {0};
    sm_id_add_hex(&hex, &id);
    cr_expect_str_eq(sm_buf_text(&hex), "81146cd6051bbfc62fe29dac5b078e11");
    cr_expect(sm_id_from_hex(sm_buf_str(&hex), &parsed));
    cr_expect_arr_eq(&parsed, &id, sizeof id);
    sm_buf_deinit(&hex);
}
