#include <criterion/criterion.h>

#include "base/buf.h"
#include "base/hash.h"
#include "page/keyword/keywords.h"
#include "page/keyword/search_text.h"

typedef struct row {
    const char *keyword;
    const char *html;
    bool want;
} row;

enum {
    REGEX = 1 << 0,
    IN_SOURCE = 1 << 1,
};

static sm_config config_for(const char *const *keyword, unsigned how)
{
    sm_config config;
    sm_config_init(&config);
    *(how & REGEX ? &config.keyword_regexes : &config.keywords) = (sm_list){keyword, 1};
    config.keywords_in_source = how & IN_SOURCE;
    return config;
}

/* 1 if the page has the keyword, 0 if not, and -1 if the search gave up. */
static int search(const char *keyword, unsigned how, sm_str html)
{
    sm_config config = config_for(&keyword, how);
    sm_keywords *keywords;
    sm_keywords_found found;
    cr_assert_eq(sm_keywords_new(&config, &keywords, NULL), SM_OK, "%s", keyword);
    sm_scanner *scanner = sm_scanner_new();
    sm_scan_request request = {.body = html, .max_targets = SIZE_MAX};
    cr_assert_eq(sm_keywords_search(keywords, sm_scan(scanner, &request), html, &found, NULL),
                 SM_OK);
    sm_scanner_free(scanner);
    sm_keywords_free(keywords);
    return found.failure ? -1 : (int)found.count;
}

static void expect_rows(const row *rows, size_t count, unsigned how)
{
    for (size_t i = 0; i < count; i++)
        cr_expect_eq(search(rows[i].keyword, how, sm_str_of(rows[i].html)), rows[i].want,
                     "%s in %s", rows[i].keyword, rows[i].html);
}

Test(keywords, phrases_are_found_as_a_reader_would)
{
    static const row rows[] = {
        {"kale", "", false},
        {"kale", "<title>KALE</title>", true},
        {"école", "L'&Eacute;COLE", true},
        {"привет", "ПРИВЕТ", true},
        {"R&D", "R&amp;D", true},
        {"c++ (17)", "C++ (17)", true},
        {"a.c", "abc", false},
        {"<b>", "&lt;b&gt;", true},
        {"<b>", "<b>x</b>", false},
        {"free  shipping", "free\r\n\t<b> shipping</b>", true},
        {"10 km", "10&nbsp;km", true},
        {"10\u00A0km", "10 km", true},
        {"shipping", "s<i>hip</i>&shy;<!-- x -->p<wbr>ing", true},
        {"one two", "one<br>two", true},
        {"onetwo", "<table><td>one<td>two", false},
        {"onetwo", "<option>one<option>two", false},
        {"don't \"go\"", "don&rsquo;t “go”", true},
        {"kale", "<a href=kale title=kale><!-- kale --><script>kale</script>", false},
        {"kale", "<style>kale</style><template><p>kale</template>", false},
        {"kale", "<script>'<template>'</script><template></template>kale", true},
        {"kale", "<svg><style/><text><![CDATA[kale]]></text></svg>", true},
        {"kale", "<svg/><script/>kale</script>", false},
        {"<b>kale", "<textarea><b>kale</textarea>", true},
        {"kale", "<noscript>kale</noscript>", true},
    };
    expect_rows(rows, SM_COUNT(rows), 0);
}

Test(keywords, patterns_see_a_line_for_each_block)
{
    static const row rows[] = {
        {"\\bcat\\b", "concat caté", false},
        {"Kale", "kale", false},
        {"(?i)Kale", "kale", true},
        {"^Price: \\d+ €$", "x<p> Price:\n<b>12</b>&nbsp;&euro; </p>y", true},
        {"a.*b", "<p>a<p>b", false},
        {"a\\sb", "<p>a </p> <p> b", true},
    };
    expect_rows(rows, SM_COUNT(rows), REGEX);
}

Test(keywords, the_source_can_be_searched_instead)
{
    static const row rows[] = {
        {"ua-123", "<script>track('UA-123')</script>", true},
        {"<a href", "<A\n  href=x>", true},
        {"R&D", "R&amp;D", false},
    };
    expect_rows(rows, SM_COUNT(rows), IN_SOURCE);
}

Test(keywords, a_pattern_is_found_at_any_place)
{
    sm_buf page = {0};
    for (int place = 0; place < 600; place++) {
        size_t before = page.len;
        sm_buf_add_text(&page, "needle");
        cr_expect_eq(search("(?<!x)ne+dle$", REGEX, sm_buf_str(&page)), 1, "at %zu", before);
        cr_expect_eq(search("^eedle", REGEX, sm_buf_str(&page)), 0, "at %zu", before);
        page.len = before;
        sm_buf_add_text(&page, place % 7 ? "é" : "-");
    }
    sm_buf_deinit(&page);
}

Test(keywords, a_slow_search_gives_up_and_says_so)
{
    sm_buf page = {0};
    for (int i = 0; i < 200000; i++)
        sm_buf_add_text(&page, "ab");
    cr_expect_eq(search("a.*b.*[xy]", REGEX, sm_buf_str(&page)), -1);
    cr_expect_eq(search("(?:ab){2}(?=.*[xy])", REGEX, sm_buf_str(&page)), -1);
    sm_buf_deinit(&page);
}

Test(keywords, bad_ones_are_usage_errors)
{
    static const struct {
        const char *keyword;
        unsigned how;
    } rows[] = {{"", 0}, {" ", 0}, {"caf\xE9", 0}, {"", REGEX}, {"(", REGEX}, {"\xE9", REGEX}};
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_config config = config_for(&rows[i].keyword, rows[i].how);
        sm_keywords *keywords;
        cr_expect_eq(sm_keywords_new(&config, &keywords, NULL), SM_ERR_USAGE, "row %zu", i);
    }
}

/* Pieces in random order, so that every kind of gap meets the edges of a mask. */
Test(keywords, the_text_has_one_separator_between_words)
{
    static const struct {
        const char *html;
        const char *text;
        char gap;
    } pieces[] = {
        {"a", "a", 0},       {"several letters", "several letters", 0},
        {"&lt;", "<", 0},    {"\u00E9", "\u00E9", 0},
        {"<b>", "", 0},      {"&shy;", "", 0},
        {" ", "", ' '},      {"\r\n\t         ", "", ' '},
        {"&nbsp;", "", ' '}, {"<p>", "", '\n'},
    };
    sm_scanner *scanner = sm_scanner_new();
    for (uint64_t seed = 0; seed < 300; seed++) {
        sm_buf html = {0};
        sm_buf wanted = {0};
        sm_buf found = {0};
        char gap = 0;
        for (uint64_t i = 0; i < seed; i++) {
            size_t piece = sm_hash_pair(seed, i) % SM_COUNT(pieces);
            /* Every other text has nothing that ends a mask early. */
            if (seed % 2 && (pieces[piece].html[0] == '&' || pieces[piece].html[0] & 0x80))
                continue;
            sm_buf_add_text(&html, pieces[piece].html);
            if (pieces[piece].gap && gap != '\n')
                gap = pieces[piece].gap;
            if (!*pieces[piece].text)
                continue;
            sm_buf_append(&wanted, &gap, gap && wanted.len);
            sm_buf_add_text(&wanted, pieces[piece].text);
            gap = 0;
        }
        sm_buf_append(&wanted, "\n", wanted.len > 0);
        sm_scan_request request = {.body = sm_buf_str(&html), .max_targets = SIZE_MAX};
        const sm_document *document = sm_scan(scanner, &request);
        for (sm_isa isa = SM_ISA_BASELINE; isa <= sm_best_isa(); isa++) {
            sm_search_text_of(isa, document, &found);
            cr_assert_str_eq(sm_buf_text(&found), sm_buf_text(&wanted), "%s", sm_buf_text(&html));
        }
        sm_buf_deinit(&html);
        sm_buf_deinit(&wanted);
        sm_buf_deinit(&found);
    }
    sm_scanner_free(scanner);
}
