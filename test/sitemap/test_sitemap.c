#include <criterion/criterion.h>

#include "sitemap/reading.h"
#include "support/pack.h"

#define URL(location) "<url><loc>" location "</loc></url>"
#define SET(entries)  "<urlset>" entries "</urlset>"

typedef struct row {
    sm_str body;
    const char *entries;
    const char *message; /* empty for success */
} row;

#define ROW(body, entries, message)                                                                \
    {                                                                                              \
        SM_STR_INIT(body), entries, message                                                        \
    }

static void expect_reading(reading got, const row *want)
{
    cr_expect_str_eq(sm_buf_text(&got.entries), want->entries, "got \"%s\" from %.*s",
                     got.entries.data, SM_STR_ARG(want->body));
    cr_expect_str_eq(got.error.message, want->message, "got \"%s\" from %.*s", got.error.message,
                     SM_STR_ARG(want->body));
    sm_buf_deinit(&got.entries);
}

static void expect_at_every_split(const char *codings, const row *want)
{
    expect_reading(read_in_pieces(codings, want->body, 0, 1), want);
    for (size_t split = 0; split < want->body.len; split++)
        expect_reading(read_in_pieces(codings, want->body, split, SIZE_MAX), want);
}

static void expect_rows(const row *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        expect_at_every_split(NULL, &rows[i]);
}

Test(sitemap, reads_urlsets_and_indexes)
{
    static const row rows[] = {
        ROW("<urlset/>", "", ""),
        ROW(SET(URL("\n /a\t") URL("") "<url><lastmod>1</lastmod></url>" URL("/b")), "/a /b ", ""),
        ROW("<sitemapindex><sitemap><loc>/s</loc></sitemap>" URL("/t") "</sitemapindex>",
            "@/s @/t ", ""),
        ROW(SET("<sitemap>\nhttp://a/s\n</sitemap><url>none</url>" URL("/a")), "@http://a/s /a ",
            ""),
        ROW("<s:urlset><s:url><s:loc>/a</s:loc></s:url>" URL("/b") "</s:urlset>", "/a /b ", ""),
        ROW(SET("<url><i:loc>/x</i:loc><image><loc>/y</loc></image><loc>/a</loc></url>"), "/a ",
            ""),
        ROW("<URLSET><URL><LOC>/a</LOC></URL></URLSET>", "/a ", ""),
    };
    expect_rows(rows, SM_COUNT(rows));
}

Test(sitemap, reads_feeds)
{
    static const row rows[] = {
        ROW("<rss><channel><link>/x</link><image><url>http://a/y</url></image>"
            "<item><guid>http://a/z</guid><atom:link href='/w'/><link>/a</link></item>"
            "<item><link/><guid>http://a/b</guid></item><item><guid>17</guid></item></channel></"
            "rss>",
            "/a http://a/b ", ""),
        ROW("<rdf:RDF><channel><link>/x</link></channel><item><link>/a</link></item></rdf:RDF>",
            "/a ", ""),
        ROW("<feed><link href='/x'/><entry><link rel='edit' href='/y'/><link href='/a?b&c'/>"
            "<link href='/z'/></entry><entry><source><link href='/w'/></source><link/>"
            "<link href='/b' rel='alternate'/></entry></feed>",
            "/a?b&c /b ", ""),
    };
    expect_rows(rows, SM_COUNT(rows));
}

Test(sitemap, reads_text_lists)
{
    static const row rows[] = {
        ROW("\uFEFFhttp://a/1\r\n\r\n # note\n HTTPS://a/2?a&amp; \rhttp://a/\u00e9",
            "http://a/1 HTTPS://a/2?a&amp; http://a/\u00e9 ", ""),
        ROW("http://a/\uFFFD", "http://a/\uFFFD ", ""),
        ROW("\r\nhttp://a/1\r\n/2\nhttp://a/\xE9\nhttp://a/3\n", "http://a/1 http://a/3 ",
            "line 3: not a full URL in UTF-8 (lines passed over: 2)"),
    };
    expect_rows(rows, SM_COUNT(rows));
}

Test(sitemap, takes_ampersands_as_they_were_meant)
{
    static const row rows[] = {
        ROW(SET(URL("/?a&b&copy=1&nbsp;&amp&&#&#x;&#1a;&")), "/?a&b&copy=1&nbsp;&amp&&#&#x;&#1a;& ",
            ""),
        ROW(SET(URL("&amp;amp;&lt;&gt;&quot;&apos;&#38;&#xe9;")), "&amp;<>\"'&\u00e9 ", ""),
        ROW(SET(URL("<![CDATA[/?a&b&amp;<?]]]>&c")), "/?a&b&amp;<?]&c ", ""),
        ROW(SET("<!-- <![CDATA[ --><?pi <![CDATA[ ?>" URL("/!?a&b")), "/!?a&b ", ""),
    };
    expect_rows(rows, SM_COUNT(rows));
}

Test(sitemap, skips_padding_and_heeds_encodings)
{
    static const row rows[] = {
        ROW("\n \uFEFF\uFEFF\r\n\0<?xml version='1.0'?>" SET(URL("/a")), "/a ", ""),
        ROW("<!-- cached -->\n<?xml version='1.0'?><!DOCTYPE urlset SYSTEM 'x'>" SET(URL("/a")),
            "/a ", ""),
        ROW("\n<?xml version='1.0' encoding = 'windows-1251'?>" SET(URL("/\xE6")), "/\u0436 ", ""),
        ROW("<?xml encoding='Shift_JIS'?>" SET(URL("/\x83\x63")), "/\u30c4 ", ""),
        ROW("<?xml encoding='utf-16'?>" SET(URL("/\u00e9")), "/\u00e9 ", ""),
        ROW("<?xml encoding='no-such'?>" SET(URL("/\u00e9")), "/\u00e9 ", ""),
        ROW("\uFEFF<?xml encoding='ISO-8859-1'?>" SET(URL("/\u00e9")), "/\u00e9 ", ""),
        ROW("\xFF\xFEh\0t\0t\0p\0:\0/\0/\0\xE9\0", "http://\u00e9 ", ""),
        ROW("\xFE\xFF\0<\0r\0s\0s\0/\0>", "", ""),
    };
    expect_rows(rows, SM_COUNT(rows));
}

Test(sitemap, keeps_the_entries_before_damage)
{
    static const row rows[] = {
        ROW("\r\n\n" SET(URL("/a") "\n<url><loc>/b</url>" URL("/c")), "/a ",
            "line 4: mismatched tag"),
        ROW("<urlset>" URL("/a") "\n<url><loc>/half", "/a ", "line 2: the XML ends too early"),
        ROW(SET(URL("/a") URL("/\xE9")), "/a ", "line 1: not well-formed (invalid token)"),
        ROW(SET(URL("/a")) "\n<script>", "/a ", "line 2: junk after document element"),
        ROW("<?xml encoding='ascii'?>" SET(URL("/a") "\n" URL("/\xE9")), "/a ",
            "line 2: not well-formed (invalid token)"),
    };
    expect_rows(rows, SM_COUNT(rows));
}

Test(sitemap, says_what_came_in_place_of_one)
{
    static const row rows[] = {
        ROW("", "", "not a sitemap: it is empty"),
        ROW("x", "", "not a sitemap: neither XML nor a list of URLs"),
        ROW("{\"error\": 404}\n", "", "not a sitemap: neither XML nor a list of URLs"),
        ROW("\n<!doctype html><p>Gone", "", "not a sitemap: it is an HTML page"),
        ROW("<HTML lang=en>", "", "not a sitemap: it is an HTML page"),
        ROW("<!-- x --><!doctype html><p>Gone", "", "not a sitemap: it is an HTML page"),
        ROW("<?xml version='1.0'?><html><p/></html>", "", "not a sitemap: it is an HTML page"),
        ROW("<Error>" URL("/a") "</Error>", "", "not a sitemap: its root element is <Error>"),
        ROW("<!DOCTYPE urlset [<!ENTITY e SYSTEM 'other.xml'>]>" SET(URL("&e;")), "",
            "not a sitemap: line 1: a DOCTYPE with declarations"),
    };
    expect_rows(rows, SM_COUNT(rows));
}

Test(sitemap, tells_gzip_by_content)
{
    static const char *const rows[][2] = {
        {NULL, "g"}, {"gzip", "g"}, {"gzip", "gg"},   {"x-gzip", ""},       {NULL, "ggg"},
        {"br", "b"}, {"br", "gb"},  {"deflate", "z"}, {"gzip, zstd", "gs"},
    };
    sm_arena arena = {0};
    sm_str plain = SM_STR(SET(URL("/a") URL("/b")));
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        expect_at_every_split(rows[i][0], &(row){pack(&arena, rows[i][1], plain), "/a /b ", ""});
    expect_at_every_split(NULL,
                          &(row){pack(&arena, "gggg", plain), "", "gzipped more than 3 times"});
    sm_arena_deinit(&arena);
}

Test(sitemap, gives_only_whole_entries_from_cut_gzip)
{
    static const row rows[] = {
        ROW("<urlset>" URL("/a") "<url><loc>/half", "/a ", "the body's gzip data ends too early"),
        ROW("http://a/1\nhttp://a/half", "http://a/1 ", "the body's gzip data ends too early"),
    };
    sm_arena arena = {0};
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        row cut = rows[i];
        cut.body = pack(&arena, "g", cut.body);
        cut.body.len--;
        expect_at_every_split(NULL, &cut);
    }
    sm_arena_deinit(&arena);
}

static sm_status refuse_entry(void *calls, sm_str location, bool is_sitemap, sm_error *error)
{
    (void)is_sitemap;
    ++*(int *)calls;
    return sm_fail(error, SM_ERR_IO, "no room for %.*s", SM_STR_ARG(location));
}

Test(sitemap, delivers_at_once_and_stops_when_the_sink_fails)
{
    static const char *const bodies[] = {"<urlset>" URL("http://a") URL("http://b"),
                                         "http://a\nhttp://b\n"};
    for (size_t i = 0; i < SM_COUNT(bodies); i++) {
        int calls = 0;
        sm_error error;
        sm_sitemap *sitemap = sm_sitemap_new(SM_ABSENT, refuse_entry, &calls);
        cr_expect_eq(sm_sitemap_feed(sitemap, sm_str_of(bodies[i]), NULL), SM_ERR_IO);
        cr_expect_eq(sm_sitemap_finish(sitemap, &error), SM_ERR_IO);
        cr_expect_str_eq(error.message, "no room for http://a");
        cr_expect_eq(calls, 1);
        sm_sitemap_free(sitemap);
    }
}
