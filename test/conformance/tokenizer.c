/*
 * The tokenizer against html5lib's data, and the references against the standard's list. Both sides
 * are written out as text, with marks around tags. Comments and doctypes count by where they end.
 */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "parse/html/tokenizer.h"
#include "parse/html/unescape.h"
#include "support/suite_data.h"

enum {
    RUNS = 7028,
    LONE_SURROGATES = 4, /* cases that no UTF-8 can hold */
    MOST_ATTRIBUTES = 64,
};

typedef struct state {
    const char *name;
    sm_tag tag; /* one whose content is read in this state */
    sm_text_kind text_kind;
} state;

static const state states[] = {
    {"Data state", SM_TAG_OTHER, SM_TEXT_DATA},
    {"CDATA section state", SM_TAG_OTHER, SM_TEXT_RAW},
    {"PLAINTEXT state", SM_TAG_PLAINTEXT, SM_TEXT_RAW},
    {"RCDATA state", SM_TAG_TITLE, SM_TEXT_RCDATA},
    {"RAWTEXT state", SM_TAG_STYLE, SM_TEXT_RAW},
    {"Script data state", SM_TAG_SCRIPT, SM_TEXT_RAW},
};

typedef struct run {
    yajl_val test;
    const state *state;
    bool has_surrogate;
} run;

/* Undoes the file's escapes, and writes `nul` for each NUL. */
static void add_string(run *current, const char *string, sm_str nul, sm_buf *out)
{
    bool is_escaped = suite_data_member(current->test, "doubleEscaped");
    for (sm_str rest = sm_str_of(string); rest.len;) {
        uint32_t code_point = sm_utf8_next(&rest);
        if (is_escaped && code_point == '\\' && sm_str_starts_with(rest, SM_STR("u"))) {
            char digits[5] = {0};
            memcpy(digits, rest.ptr + 1, 4);
            code_point = (uint32_t)strtoul(digits, NULL, 16);
            rest = sm_str_drop(rest, 5);
        }
        current->has_surrogate |= code_point >= 0xD800 && code_point <= 0xDFFF;
        if (code_point == sm_utf8_next(&SM_STR(SUITE_DATA_NUL)))
            sm_buf_add(out, nul);
        else
            sm_utf8_add(out, code_point);
    }
}

static void write_expected_token(run *current, yajl_val token, sm_buf *out)
{
    yajl_val *parts = token->u.array.values;
    const char *type = parts[0]->u.string;
    /* The scanner does at once to a NUL in text what tree construction would do later. */
    sm_str nul = current->state->text_kind == SM_TEXT_DATA ? SM_STR("") : SM_STR("\uFFFD");
    if (strcmp(type, "Character") == 0)
        add_string(current, parts[1]->u.string, nul, out);
    if (!strstr(type, "Tag"))
        return;

    sm_buf_add_text(out, type[0] == 'E' ? "\u27E6/" : "\u27E6");
    add_string(current, parts[1]->u.string, nul, out);
    for (size_t i = 0; token->u.array.len > 2 && i < parts[2]->u.object.len; i++) {
        sm_buf_add_text(out, "\u2502");
        add_string(current, parts[2]->u.object.keys[i], nul, out);
        sm_buf_add_text(out, "\u2192");
        add_string(current, parts[2]->u.object.values[i]->u.string, nul, out);
    }
    sm_buf_add_text(out, token->u.array.len > 3 ? "/\u27E7" : "\u27E7");
}

static void write_name(sm_str name, sm_buf *out)
{
    size_t start = out->len;
    sm_html_unescape(name, SM_TEXT_RAW, out);
    for (size_t i = start; i < out->len; i++)
        out->data[i] = sm_to_lower(out->data[i]);
}

static void write_attributes(sm_str rest, sm_buf *out)
{
    sm_str names[MOST_ATTRIBUTES];
    sm_str value;
    for (size_t count = 0; sm_tokenizer_attribute(&rest, &names[count], &value);) {
        size_t first = 0;
        while (!sm_str_equal_nocase(names[first], names[count]))
            first++;
        if (first < count)
            continue;
        sm_buf_add_text(out, "\u2502");
        write_name(names[count], out);
        sm_buf_add_text(out, "\u2192");
        sm_html_unescape(value, SM_TEXT_ATTRIBUTE, out);
        cr_assert_lt(++count, MOST_ATTRIBUTES);
    }
}

static void write_token(const sm_token *token, const char *end, sm_buf *out)
{
    sm_html_unescape(token->text_before, SM_TEXT_DATA, out);
    if (token->kind == SM_TOKEN_CDATA)
        sm_html_unescape(token->cdata, SM_TEXT_RAW, out);
    bool starts = token->kind == SM_TOKEN_START_TAG;
    if (!starts && token->kind != SM_TOKEN_END_TAG)
        return;
    sm_buf_add_text(out, starts ? "\u27E6" : "\u27E6/");
    write_name(token->name, out);
    if (starts)
        write_attributes(sm_str_between(token->name.ptr + token->name.len, end), out);
    sm_buf_add_text(out, starts && token->self_closing ? "/\u27E7" : "\u27E7");
}

static void write_tokens(run *current, sm_buf *out)
{
    bool in_cdata = current->state == &states[1];
    sm_buf input = {0};
    sm_buf_add_text(&input, in_cdata ? "<![CDATA[" : "");
    add_string(current, suite_data_member(current->test, "input")->u.string, SM_STR("\0"), &input);

    sm_tokenizer tokenizer;
    sm_tokenizer_init(&tokenizer);
    sm_tokenizer_start(&tokenizer, sm_buf_str(&input));
    tokenizer.allows_cdata = in_cdata;
    if (current->state->tag != SM_TAG_OTHER) {
        yajl_val last = suite_data_member(current->test, "lastStartTag");
        sm_str name = sm_str_of(last ? last->u.string : "no-start-tag");
        sm_str raw = sm_tokenizer_raw_text(&tokenizer, current->state->tag, name);
        sm_html_unescape(raw, current->state->text_kind, out);
    }
    sm_token token;
    do {
        sm_tokenizer_next(&tokenizer, &token);
        write_token(&token, tokenizer.end, out);
    } while (token.kind != SM_TOKEN_END);
    sm_buf_deinit(&input);
}

/* False if the case had to be left out. */
static bool check(yajl_val test, const char *state_name)
{
    run current = {.test = test, .state = states};
    while (strcmp(current.state->name, state_name) != 0)
        current.state++;
    sm_buf want = {0};
    sm_buf got = {0};
    yajl_val output = suite_data_member(test, "output");
    for (size_t i = 0; i < output->u.array.len; i++)
        write_expected_token(&current, output->u.array.values[i], &want);
    write_tokens(&current, &got);
    if (!current.has_surrogate && !sm_str_equal(sm_buf_str(&got), sm_buf_str(&want)))
        cr_expect_fail("%s, %s: %s is not %s", suite_data_member(test, "description")->u.string,
                       state_name, sm_buf_text(&got), sm_buf_text(&want));
    sm_buf_deinit(&want);
    sm_buf_deinit(&got);
    return !current.has_surrogate;
}

Test(tokenizer, agrees_with_html5lib)
{
    size_t runs = 0;
    size_t left_out = 0;
    glob_t files = suite_data_files("html/tokenizer/*.test");
    for (size_t file = 0; file < files.gl_pathc; file++) {
        yajl_val json = suite_data_json(files.gl_pathv[file]);
        yajl_val tests = suite_data_member(json, "tests");
        for (size_t i = 0; tests && i < tests->u.array.len; i++) {
            yajl_val test = tests->u.array.values[i];
            yajl_val initial = suite_data_member(test, "initialStates");
            for (size_t k = 0; k < (initial ? initial->u.array.len : 1); k++) {
                bool ran =
                    check(test, initial ? initial->u.array.values[k]->u.string : states->name);
                runs += ran;
                left_out += !ran;
            }
        }
        yajl_tree_free(json);
    }
    globfree(&files);
    cr_expect_eq(runs, RUNS, "%zu runs", runs);
    cr_expect_eq(left_out, LONE_SURROGATES, "%zu left out", left_out);
}

Test(references, every_name_has_its_characters)
{
    glob_t files = suite_data_files("html/entities.json");
    yajl_val entities = suite_data_json(files.gl_pathv[0]);
    cr_expect_eq(entities->u.object.len, 2231);
    sm_buf got = {0};
    for (size_t i = 0; i < entities->u.object.len; i++) {
        const char *name = entities->u.object.keys[i];
        sm_buf_reset(&got);
        sm_html_unescape(sm_str_of(name), SM_TEXT_ATTRIBUTE, &got);
        yajl_val want = suite_data_member(entities->u.object.values[i], "characters");
        cr_expect_str_eq(sm_buf_text(&got), want->u.string, "%s", name);
    }
    sm_buf_deinit(&got);
    yajl_tree_free(entities);
    globfree(&files);
}
