#include <criterion/criterion.h>
#include <stdio.h>

#include "base/arena.h"
#include "base/id.h"
#include "base/utf8.h"
#include "store/record/decode.h"
#include "store/record/direct.h"
#include "store/record/encode.h"

#define ID      "81146cd6051bbfc62fe29dac5b078e11"
#define URL     "\"url\":\"https://monzo.com\""
#define MINIMAL URL ",\"status\":200"
#define LINK    "{\"url\":\"a\",\"type\":\"internal\",\"text\":\"\",\"rel\":\"\",\"follow\":true}"
#define LINKED  MINIMAL ",\"links\":[" LINK "," LINK "]"

typedef struct rewriter {
    sm_record_kind kind;
    sm_buf out;
    sm_span span;
} rewriter;

static sm_status rewrite_record(void *context, sm_record *record, sm_error *error)
{
    (void)error;
    rewriter *self = context;
    if (record->is_unknown)
        sm_buf_add_text(&self->out, "unknown");
    else if (self->kind == SM_RECORD_PAGE)
        sm_record_add(&self->out, &record->page);
    else if (self->kind == SM_RECORD_SKIP)
        sm_record_add_skip(&self->out, &record->skip);
    else
        sm_record_add_seed(&self->out, &record->seed);
    self->span = record->span;
    return SM_OK;
}

/* Decodes `text` and encodes it again; a fault gives its message in place of that. */
static rewriter rewrite(sm_record_kind kind, const char *text)
{
    rewriter self = {.kind = kind};
    sm_record_decoder *decoder;
    sm_error error;
    sm_status status = sm_record_decoder_new(kind, "f", rewrite_record, &self, &decoder, &error);
    cr_assert_eq(status, SM_OK);
    while (*text && status == SM_OK) {
        const char *next = strchrnul(text, '\n');
        next += *next == '\n';
        status = sm_record_decoder_feed(decoder, sm_str_between(text, next), &error);
        text = next;
    }
    if (status == SM_OK)
        status = sm_record_decoder_finish(decoder, &error);
    sm_record_decoder_free(decoder);
    if (status != SM_OK) {
        cr_expect_eq(status, SM_ERR_FORMAT);
        sm_buf_reset(&self.out);
        sm_buf_add_text(&self.out, error.message);
    }
    return self;
}

static void expect_rewrite(sm_record_kind kind, const char *text, const char *want)
{
    rewriter got = rewrite(kind, text);
    cr_expect_str_eq(sm_buf_text(&got.out), want, "%s\ngave %s", text, got.out.data);
    sm_buf_deinit(&got.out);
}

static const char full_record[] =
    "{\"id\":\"" ID "\"," URL ",\"status\":404,\"depth\":1,"
    "\"foundOn\":\"f\",\"contentType\":\"text/html\",\"bytes\":5120,\"ms\":12,\"redirect\":\"r\","
    "\"title\":\"\\\"T\\\"\\n\",\"canonical\":\"c\",\"description\":\"d\",\"h1\":\"h\","
    "\"lang\":\"en\",\"hreflang\":[{\"lang\":\"de\",\"url\":\"u\"}],\"metaRobots\":\"m\","
    "\"xRobotsTag\":\"x\",\"links\":["
    "{\"url\":\"a\",\"type\":\"internal\",\"text\":\"A\",\"rel\":\"\",\"follow\":true},"
    "{\"url\":\"b\",\"type\":\"tel\",\"text\":\"\",\"rel\":\"nofollow\",\"follow\":false,"
    "\"region\":\"nav\"}],"
    "\"assets\":[\"s\",\"t\"],\"error\":{\"kind\":\"http\",\"message\":\"Not Found\"},"
    "\"indexable\":true,\"contentHash\":\"ab\",\"words\":7,\"etag\":\"e\",\"lastModified\":\"l\","
    "\"rendered\":true,\"refresh\":\"f\",\"next\":\"n\",\"prev\":\"p\","
    "\"warnings\":[{\"kind\":\"parse\",\"message\":\"w\"}],\"moreLinks\":[" LINK "],"
    "\"saved\":\"p\",\"keywords\":[\"k\"],\"extracted\":{\"price\":[\"1\",\"2\"],\"none\":[]},"
    "\"references\":[{\"url\":\"a\",\"fragment\":\"top\",\"text\":\"A\",\"line\":3,\"refresh\":"
    "true,\"expects\":\"image\"}],\"anchors\":[\"top\"],"
    "\"h1Count\":2,\"badJsonLd\":1,\"imagesWithoutAlt\":[\"i\"],\"sketch\":\"00\","
    "\"unchanged\":false}";

Test(record, puts_each_field_under_its_key)
{
    const sm_link links[] = {
        {SM_STR("a"), SM_STR("A"), SM_ABSENT, SM_LINK_INTERNAL, true, SM_REGION_UNKNOWN},
        {SM_STR("b"), SM_ABSENT, SM_STR("nofollow"), SM_LINK_TEL, false, SM_REGION_NAV},
    };
    const sm_extracted rules[] = {
        {SM_STR("price"), (sm_str[]){SM_STR("1"), SM_STR("2")}, 2},
        {SM_STR("none"), NULL, 0},
    };
    // clang-format off
    sm_page page = {
        .url = SM_STR("https://monzo.com"), .status = 404, .depth = 1, .found_on = SM_STR("f"),
        .content_type = SM_STR("text/html"), .bytes = 5120, .ms = 12, .redirect = SM_STR("r"),
        .title = SM_STR("\"T\"\n"), .canonical = SM_STR("c"), .description = SM_STR("d"),
        .h1 = SM_STR("h"), .lang = SM_STR("en"), .meta_robots = SM_STR("m"),
        .x_robots_tag = SM_STR("x"),
        .hreflangs = &(sm_hreflang){SM_STR("de"), SM_STR("u")}, .hreflang_count = 1,
        .links = links, .link_count = 2,
        .assets = (sm_str[]){SM_STR("s"), SM_STR("t")}, .asset_count = 2,
        .error_kind = SM_STR("http"), .error_message = SM_STR("Not Found"),
        .extras = ~0U, .saved = SM_STR("p"), .keywords = &SM_STR("k"), .keyword_count = 1,
        .extracted = rules, .extracted_count = 2,
        .references = &(sm_reference){SM_STR("a"), SM_STR("top"), SM_STR("A"), 3, true, SM_RESOURCE_IMAGE},
        .reference_count = 1, .anchors = &SM_STR("top"), .anchor_count = 1,
        .indexable = true, .content_hash = SM_STR("ab"), .words = 7, .etag = SM_STR("e"),
        .last_modified = SM_STR("l"), .rendered = true, .refresh = SM_STR("f"),
        .next = SM_STR("n"), .prev = SM_STR("p"),
        .warnings = &(sm_warning){SM_STR("parse"), SM_STR("w")}, .warning_count = 1,
        .more_links = &(sm_link){.url = SM_STR("a"), .follow = true}, .more_link_count = 1,
        .h1_count = 2, .bad_json_ld = 1, .sketch = SM_STR("00"),
        .images_without_alt = &SM_STR("i"), .image_without_alt_count = 1,
    };
    // clang-format on
    cr_assert(sm_id_from_hex(SM_STR(ID), &page.id));
    sm_buf text = {0};
    sm_record_add(&text, &page);
    cr_expect_str_eq(sm_buf_text(&text), full_record);
    sm_buf_deinit(&text);
    expect_rewrite(SM_RECORD_PAGE, full_record, full_record);
}

Test(record, reads_any_spelling)
{
    static const char want[] =
        "{\"id\":\"" ID "\"," MINIMAL ",\"depth\":0,\"foundOn\":null,"
        "\"contentType\":null,\"bytes\":0,\"ms\":0,\"redirect\":null,\"title\":null,"
        "\"canonical\":null,\"description\":null,\"h1\":null,\"lang\":null,\"hreflang\":[],"
        "\"metaRobots\":null,\"xRobotsTag\":null,\"links\":[],\"assets\":[],\"error\":null}";
    static const char *const rows[] = {
        "{" MINIMAL "}",
        "{\"status\":200," URL "}\n",
        "{" URL ",\"status\":2e2,\"depth\":0.0,\"ms\":-0}",
        "{" URL ",\"status\":2000.0E-1}",
        "{\"\\u0075rl\":\"https:\\/\\/\\u006donzo.com\",\"status\":200}",
        "\uFEFF{" MINIMAL "}\r\n\r\n",
        "\n \t{\n  " URL "\n,\r\n  \"status\"\n:\n200\n}\n\n",
        "{" MINIMAL ",\"links\":null,\"error\":null,\"depth\":null}",
        "{" MINIMAL ",\"id\":\"stale\"}",
        "{\"\":1,\"x\":{\"url\":5,\"links\":[[{\"status\":[]}],{}]}," MINIMAL ",\"y\":[1e999]}",
        "{\"url\":\"first\",\"assets\":[\"a\"],\"assets\":[]," MINIMAL "}",
        want,
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        expect_rewrite(SM_RECORD_PAGE, rows[i], want);
}

Test(record, names_the_line_and_the_fault)
{
    static const struct {
        const char *text;
        const char *want;
    } rows[] = {
        {"[]", "line 1: a record should be an object"},
        {"{" MINIMAL "}\nnull\n", "line 2: a record should be an object"},
        {"7", "line 1: a record should be an object"},
        {"{\"status\":200}", "line 1: a record has no url"},
        {"{" URL "}", "line 1: a record has no status"},
        {"{\"url\":null}", "line 1: url should be a string"},
        {"{\"status\":\"200\"}", "line 1: status should be an HTTP status or null"},
        {"{\"status\":200.5}", "line 1: status should be an HTTP status or null"},
        {"{\"status\":1000}", "line 1: status should be an HTTP status or null"},
        {"{\"depth\":-1}", "line 1: depth should be a whole number from 0 to 4294967295"},
        {"{\"ms\":4294967296}", "line 1: ms should be a whole number from 0 to 4294967295"},
        {"{\"bytes\":1e30}", "line 1: bytes should be a whole number, 0 or more"},
        {"{\"title\":true}", "line 1: title should be a string"},
        {"{\"links\":{}}", "line 1: links should be an array"},
        {"{\"links\":[\"a\"]}", "line 1: each item of links should be an object"},
        {"{\"links\":[{\"url\":\"a\"}]}", "line 1: a link has no type"},
        {"{\"links\":[" LINK ",{\"url\":\"a\"}]}", "line 1: a link has no type"},
        {"{\"links\":[{\"url\":\"a\",\"x\":" LINK "}]}", "line 1: a link has no type"},
        {"{\"links\":[{\"type\":7}]}", "line 1: type should be a string"},
        {"{\"links\":[{\"follow\":1}]}", "line 1: follow should be true or false"},
        {"{\"assets\":[null]}", "line 1: each item of assets should be a string"},
        {"{\"assets\":[[]]}", "line 1: each item of assets should be a string"},
        {"{\"error\":\"x\"}", "line 1: error should be an object"},
        {"{\"error\":{}}", "line 1: error has no kind"},
        {"{\"extracted\":{\"a\":\"b\"}}", "line 1: a rule's result should be an array"},
        {"\n{\n\"title\":\n5}", "line 2: title should be a string; this shows on line 4"},
        {"{" MINIMAL, "line 1: the text ends too soon"},
        {"{" MINIMAL "}\n\n<html>\n", "line 3: not valid JSON (lexical error: invalid char in json "
                                      "text)"},
        {"{\"url\":\"\xFF\"}", "line 1: not valid JSON (lexical error: invalid bytes in UTF8 "
                               "string)"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        char want[256];
        snprintf(want, sizeof want, "f, %s", rows[i].want);
        expect_rewrite(SM_RECORD_PAGE, rows[i].text, want);
    }
}

static sm_status check_older(void *context, sm_record *record, sm_error *error)
{
    (void)error;
    const sm_page *page = &record->page;
    cr_expect(page->indexable);
    cr_expect_eq(page->is_older, ++*(int *)context == 1);
    sm_scalar rendered =
        sm_field_scalar(sm_schema_member(sm_page_schema, SM_STR("rendered")), page);
    cr_expect_eq(rendered.is_number, !page->is_older);
    return SM_OK;
}

Test(record, works_out_indexable_where_it_is_missing_and_guesses_nothing_else)
{
    int pages = 0;
    sm_record_decoder *decoder;
    cr_assert_eq(sm_record_decoder_new(SM_RECORD_PAGE, "f", check_older, &pages, &decoder, NULL),
                 SM_OK);
    sm_str lines =
        SM_STR("{" MINIMAL ",\"title\":\"T\"} {" MINIMAL ",\"title\":\"T\",\"rendered\":false}");
    cr_expect_eq(sm_record_decoder_feed(decoder, lines, NULL), SM_OK);
    cr_expect_eq(pages, 2);
    sm_record_decoder_free(decoder);
}

Test(record, reads_skips_and_seeds)
{
    expect_rewrite(SM_RECORD_SKIP, "{\"reason\":\"trap\",\"url\":\"u\",\"foundOn\":\"f\"}",
                   "{\"url\":\"u\",\"foundOn\":\"f\",\"reason\":\"trap\"}");
    expect_rewrite(SM_RECORD_SKIP, "{\"url\":\"u\",\"reason\":\"new\"}", "unknown");
    expect_rewrite(SM_RECORD_SEED, "{\"url\":\"u\",\"kind\":\"new\"}", "unknown");
    expect_rewrite(SM_RECORD_SEED, "{\"url\":\"u\",\"kind\":\"sitemap_done\"}",
                   "{\"kind\":\"sitemap_done\",\"url\":\"u\",\"foundOn\":null}");
    expect_rewrite(SM_RECORD_SEED, "{\"url\":\"u\"}", "f, line 1: a record has no kind");
}

Test(record, keeps_text_that_looks_like_a_link)
{
    sm_page page = {.url = SM_STR("https://monzo.com"), .title = SM_STR(LINK)};
    cr_assert(sm_id_from_hex(SM_STR(ID), &page.id));
    sm_buf text = {0};
    sm_record_add(&text, &page);
    const char *line = sm_buf_text(&text);
    expect_rewrite(SM_RECORD_PAGE, line, line);
    sm_buf_deinit(&text);
}

static size_t read_directly(sm_str line)
{
    sm_record_decoder *decoder;
    cr_assert_eq(sm_record_decoder_new(SM_RECORD_PAGE, "f", NULL, NULL, &decoder, NULL), SM_OK);
    size_t len = sm_record_read_directly(decoder, line);
    sm_record_decoder_free(decoder);
    return len;
}

Test(record, reads_directly_all_that_it_writes_and_no_part_of_it)
{
    for (size_t len = 1; len < sizeof full_record; len++) {
        char *part = memcpy(malloc(len), full_record, len);
        cr_expect_eq(read_directly((sm_str){part, len}), full_record[len] ? 0 : len);
        free(part);
    }
}

/* A space before a record leaves it to the parser. */
Test(record, reads_directly_what_the_parser_reads)
{
    for (size_t at = 1; at < sizeof full_record; at++) {
        for (const char *byte = "\"\\0u,]}\t\xC3"; *byte; byte++) {
            char text[1 + sizeof full_record] = " ";
            memcpy(text + 1, full_record, sizeof full_record);
            text[at] = *byte;
            rewriter parsed = rewrite(SM_RECORD_PAGE, text);
            expect_rewrite(SM_RECORD_PAGE, text + 1, sm_buf_text(&parsed.out));
            sm_buf_deinit(&parsed.out);
        }
    }
}

Test(record, takes_a_link_of_an_unknown_type_for_other)
{
    rewriter got =
        rewrite(SM_RECORD_PAGE, "{" MINIMAL ",\"links\":[{\"url\":\"a\",\"type\":\"new\"}]}");
    cr_expect_not_null(strstr(sm_buf_text(&got.out), "{\"url\":\"a\",\"type\":\"other\","));
    sm_buf_deinit(&got.out);
}

/* A space before each brace keeps the decoder from every shortcut. */
static void expect_same_without_shortcuts(const char *text)
{
    sm_buf spaced = {0};
    for (const char *c = text; *c; c++) {
        bool ends_link = *c == '}' && c[-1] == 'e';
        sm_buf_printf(&spaced, "%s%c", ends_link ? " " : "", *c);
    }
    rewriter want = rewrite(SM_RECORD_PAGE, sm_buf_text(&spaced));
    expect_rewrite(SM_RECORD_PAGE, text, sm_buf_text(&want.out));
    sm_buf_deinit(&want.out);
    sm_buf_deinit(&spaced);
}

Test(record, a_link_read_directly_reads_the_same)
{
    static const char *const pieces[] = {
        "," LINK,
        ", " LINK,
        ",{\"url\":\"b}\",\"type\":\"tel\",\"text\":\"B\",\"rel\":\"me\",\"follow\":false}",
        ",{\"url\":\"\\u0063\",\"type\":\"tel\",\"text\":\"\\n\",\"follow\":true}",
        ",{\"url\":\"d\",\"type\":\"tel\"}," LINK,
        ",{\"url\":\"e\",\"type\":\"tel\",\"x\":[" LINK "," LINK "],\"follow\":true}",
        "],\"links\":[" LINK,
        "],\"references\":[" LINK,
        "],\"x\":[" LINK,
        "]}\n{" MINIMAL ",\"links\":[" LINK,
        "]}\n{" MINIMAL ",\"links\":[",
        ",{\"url\":\"\u00e9\",\"type\":\"new\",\"text\":\"\u65e5\",\"rel\":null,\"follow\":true}",
        ",{\"url\":\"\xFF\",\"type\":\"tel\",\"follow\":true}",
        ",{\"url\":\"\t\",\"type\":\"tel\",\"follow\":true}",
        ",{\"url\":\"f\",\"follow\":true}",
        "\n",
        ",",
        LINK,
    };
    enum {
        KINDS = SM_COUNT(pieces)
    };
    sm_buf text = {0};
    for (size_t i = 0; i < (size_t)KINDS * KINDS * KINDS; i++) {
        sm_buf_reset(&text);
        sm_buf_printf(&text, "{" LINKED "}\n{" MINIMAL ",\"links\":[" LINK "%s%s%s]}",
                      pieces[i % KINDS], pieces[i / KINDS % KINDS], pieces[i / KINDS / KINDS]);
        expect_same_without_shortcuts(sm_buf_text(&text));
    }
    sm_buf_deinit(&text);
}

Test(record, reads_a_string_of_braces_in_linear_time, .timeout = 20)
{
    sm_buf text = {0};
    sm_buf_add_text(&text, "{" MINIMAL ",\"title\":\"");
    for (int i = 0; i < 300000; i++)
        sm_buf_add_text(&text, ",\\\"follow\\\":true}");
    sm_buf_add_text(&text, "\"}");
    rewriter got = rewrite(SM_RECORD_PAGE, sm_buf_text(&text));
    cr_expect_eq(got.span.end, text.len);
    sm_buf_deinit(&got.out);
    sm_buf_deinit(&text);
}

Test(record, notices_zeros_in_a_links_text)
{
    char text[] = "{" MINIMAL ",\"links\":[" LINK ",{\"url\":\"?\",\"type\":\"tel\"}]}";
    *strchr(text, '?') = '\0';
    sm_record_decoder *decoder;
    cr_assert_eq(sm_record_decoder_new(SM_RECORD_PAGE, "f", NULL, NULL, &decoder, NULL), SM_OK);
    cr_expect_eq(sm_record_decoder_feed(decoder, (sm_str){text, sizeof text - 1}, NULL),
                 SM_ERR_FORMAT);
    sm_record_decoder_free(decoder);
}

Test(record, tells_where_a_record_lies)
{
    static const char text[] = "\uFEFF{" MINIMAL "}\n{" LINKED "} {" LINKED ",\n" LINKED "} \n";
    rewriter got = rewrite(SM_RECORD_PAGE, text);
    cr_expect_eq(text + got.span.begin, strstr(text, " {") + 1);
    cr_expect_eq(text + got.span.end, strrchr(text, '}') + 1);
    sm_buf_deinit(&got.out);
}

typedef struct dice {
    unsigned seed;
    sm_arena arena;
} dice;

static size_t roll(dice *self, size_t sides)
{
    return (size_t)rand_r(&self->seed) % sides;
}

/* Mostly plain, with any byte now and then. */
static sm_str any_text(dice *self)
{
    size_t len = roll(self, 60);
    size_t oddness = roll(self, 3) * 2;
    char *text = sm_arena_alloc(&self->arena, len, 1);
    for (size_t i = 0; i < len; i++)
        text[i] = (char)(roll(self, 16) < oddness ? roll(self, 256) : 'a' + roll(self, 26));
    return (sm_str){text, len};
}

static sm_str *any_texts(dice *self, size_t *count)
{
    *count = roll(self, 4);
    sm_str *texts = sm_arena_alloc(&self->arena, *count, sizeof *texts);
    for (size_t i = 0; i < *count; i++)
        texts[i] = any_text(self);
    return texts;
}

static sm_page any_page(dice *self)
{
    sm_page page = {.url = SM_STR("https://monzo.com")};
    cr_assert(sm_id_from_hex(SM_STR(ID), &page.id));
    page.status = (int)roll(self, 600);
    page.bytes = UINT64_MAX >> roll(self, 64);
    page.extras = roll(self, 32);
    page.title = any_text(self);
    page.assets = any_texts(self, &page.asset_count);
    page.anchors = any_texts(self, &page.anchor_count);

    page.link_count = roll(self, 40);
    sm_link *links = sm_arena_alloc(&self->arena, page.link_count, sizeof *links);
    for (size_t i = 0; i < page.link_count; i++)
        links[i] = (sm_link){any_text(self), any_text(self),
                             any_text(self), roll(self, SM_LINK_TYPE_COUNT),
                             roll(self, 2),  roll(self, SM_REGION_COUNT)};
    page.links = links;

    page.extracted_count = roll(self, 4);
    sm_extracted *rules = sm_arena_alloc(&self->arena, page.extracted_count, sizeof *rules);
    for (size_t i = 0; i < page.extracted_count; i++) {
        rules[i].name = any_text(self);
        rules[i].values = any_texts(self, &rules[i].value_count);
    }
    page.extracted = rules;
    return page;
}

static void expect_same_characters(sm_str got, sm_str want)
{
    while (got.len && want.len)
        cr_assert_eq(sm_utf8_next(&got), sm_utf8_next(&want));
    cr_assert_eq(got.len, want.len);
}

static sm_status compare_links(void *context, sm_record *record, sm_error *error)
{
    (void)error;
    const sm_page *want = context;
    cr_assert_eq(record->page.link_count, want->link_count);
    for (size_t i = 0; i < want->link_count; i++) {
        expect_same_characters(record->page.links[i].url, want->links[i].url);
        expect_same_characters(record->page.links[i].text, want->links[i].text);
    }
    return SM_OK;
}

Test(record, random_pages_come_back_unchanged)
{
    dice self = {.seed = 1};
    sm_page page;
    sm_record_decoder *decoder;
    cr_assert_eq(sm_record_decoder_new(SM_RECORD_PAGE, "f", compare_links, &page, &decoder, NULL),
                 SM_OK);
    sm_buf text = {0};
    for (int round = 0; round < 500; round++) {
        page = any_page(&self);
        sm_buf_reset(&text);
        sm_record_add(&text, &page);
        cr_assert_null(memchr(text.data, '\n', text.len));
        cr_assert_eq(sm_record_decoder_feed(decoder, sm_buf_str(&text), NULL), SM_OK);
        const char *line = sm_buf_text(&text);
        expect_rewrite(SM_RECORD_PAGE, line, line);
        sm_arena_reset(&self.arena);
    }
    sm_record_decoder_free(decoder);
    sm_buf_deinit(&text);
    sm_arena_deinit(&self.arena);
}
