/* The URLs that a page names. */
#include "config/private.h"
#include "page/kit.h"

TestSuite(links, .fini = stop);

Test(links, lists_links_and_assets)
{
    static const char *const rows[][2] = {
        {"<a href=/a#x></a><a href=b>B</a><a href=../a>A</a><a href=/a>no", "/a[A] /d/b[B]"},
        {"<a href=''></a><a href=#top>Top</a><iframe src=' '></iframe>", "/d/p[Top]"},
        {"<a href='x #1'><a href='x '><a href='x #2'><a href=//[#1><a href=//[#2>",
         "/d/x%20 /d/x //[#1(invalid) //[#2(invalid)"},
        {"<a href=r.pdf><a href=//b.test><a href=//b.test/z.zip>",
         "/d/r.pdf(internal_file) http://b.test/(external) http://b.test/z.zip(external_file)"},
        {"<a href=MAILTO:x@y><a href=tel:1><a href=javascript:f()><a href='http://[x]/'>",
         "mailto:x@y(mailto) tel:1(tel) javascript:f()(other) http://[x]/(invalid)"},
        {"<a href=x></a><base href=/f/><base href=/no/><img src=i>", "/f/x + /f/i"},
        {"<base href='http://['><a href=x>", "/d/x"},
        {"<base href=javascript:f()><a href=x>", "/d/x"},
        {"<base href=about:blank><a href=x><a href=http://a.test/y>", "x(invalid) /y"},
        {"<img src=i#a srcset='i 1x, data:,x 2x,j'><img src=''><img src=blob:x><img src=//[>",
         "+ /d/i /d/j"},
        {"<svg><use href=#icon /><use href=s.svg#icon /></svg>", "+ /d/s.svg"},
        {"<meta http-equiv=REFRESH content='0;url=&quot;t'><meta http-equiv=refresh content=9>",
         "/d/t"},
    };
    start();
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        read_html(rows[i][0]);
        expect_lists(rows[i][1]);
    }
}

Test(links, keeps_credentials_out_of_every_kind_of_link)
{
    static const char *const rows[][2] = {
        {"<a href=http://ann:pw@a.test/x>", "/x"},
        {"<a href=ftp://ann:p@w@b.test/x@y>", "ftp://b.test/x@y(other)"},
        {"<a href=' https://ann:pw@[x]/'>", "https://[x]/(invalid)"},
        {"<a href=https:ann:pw@[x]>", "https:[x](invalid)"},
        {"<a href='ht\ntps:/\t/ann:pw@[x]'>", "ht\ntps:/\t/[x](invalid)"},
        {"<a href=//ann:pw@a.test:port/>", "//a.test:port/(invalid)"},
        {"<a href=http://ann:p/w@b.test/>", "http://b.test/(invalid)"},
    };
    start();
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        read_html(rows[i][0]);
        expect_lists(rows[i][1]);
    }
}

Test(links, encodes_queries_as_the_document_is_encoded)
{
    static const char *const rows[][3] = {
        {"latin1", "<a href=/\xE9?\xE9&#x4e2d;>", "/%C3%A9?%E9%26%2320013%3B"},
        {"sjis", "<a href=/\x95\x5C?\x95\x5C&#x1F600;x>", "/%E8%A1%A8?%95\\%26%23128512%3Bx"},
        {"iso-2022-jp", "<a href=/?&#x8868;x>", "/?%1B$BI=%1B(Bx"},
        {NULL, "<a href=/?\xC3\xA9>", "/?%C3%A9"},
        {NULL, "<a href=/?&eacute;>", "/?%E9"},
    };
    start();
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        read_source(
            (sm_reader_input){.charset = sm_str_of(rows[i][0]), .body = sm_str_of(rows[i][1])},
            NULL);
        expect_lists(rows[i][2]);
    }
}

Test(links, takes_a_refresh_header_with_or_without_a_body)
{
    start();
    read_source((sm_reader_input){.refresh = SM_STR("0; url=caf\xE9")}, NULL);
    expect_lists("/d/caf%C3%A9");
    cr_expect(!page.title.ptr && !page.h1.ptr && !page.lang.ptr && !page.description.ptr);
    cr_expect(!page.canonical.ptr && !page.meta_robots.ptr && !page.error_kind.ptr);
    read_source(
        (sm_reader_input){.refresh = SM_STR("0;t"), .body = SM_STR("<base href=/f/><a href=t>")},
        NULL);
    expect_lists("/d/t /f/t");
    read_source((sm_reader_input){.refresh = SM_STR("0;?\xC3\xA9")}, NULL);
    expect_lists("/d/p?%C3%A9");
}

Test(links, rewrites_the_canonical_and_alternates_like_links)
{
    static const char *const dropped[] = {"utm"};
    config.drop_params = (sm_list){dropped, 1};
    start();
    read_html("<link rel=canonical href=c?utm=1#x><link rel=canonical href=no>"
              "<link rel=alternate hreflang=fr href=/fr?utm=1><a href=a?utm=1><a href=a?utm=2>");
    expect_lists("/d/a");
    expect_text(page.canonical, "http://a.test/d/c");
    cr_assert_eq(page.hreflang_count, 1);
    expect_text(page.hreflangs[0].lang, "fr");
    expect_text(page.hreflangs[0].url, "http://a.test/fr");
}

Test(links, rewrite_rules_see_every_fragment)
{
    static const char *const rules[] = {"#!(.*) /$1"};
    config.rewrites = (sm_list){rules, 1};
    start();
    read_html("<a href=/app#!a><a href=/app#!b>");
    expect_lists("/app/a /app/b");
}

Test(links, follows_unless_every_occurrence_is_ruled_out)
{
    const char *links = "<a href=/a rel='ugc  NoFollow'><a href=/b rel=nofollow><a href=/b>";
    start();
    read_source((sm_reader_input){.body = sm_str_of(links)}, "nofollow");
    expect_lists("/a /b");
    expect_text(page.links[0].rel, "ugc NoFollow");
    expect_text(page.links[1].rel, "");

    config.obey_nofollow = true;
    read_source((sm_reader_input){.body = sm_str_of(links)}, "otherbot: nofollow");
    expect_lists("/a! /b");
    read_source((sm_reader_input){.body = sm_str_of(links)}, "nofollow");
    expect_lists("/a! /b!");
    read_html("<a href=/a></a><meta name=robots content=none>");
    expect_lists("/a!");
}

Test(links, records_references_only_on_request)
{
    const char *body = "<a href=/a#x name=n>A</a>\r\n<p id=caf&eacute;>\r<a href=mailto:x></a>\n"
                       "<a href=/a><img\nsrc=i alt=Logo></a><a href=//[><template><p id=no>";
    start();
    read_html(body);
    cr_expect(!page.extras && !page.reference_count && !page.anchor_count);

    sm_private_edit(&config)->record_references = true;
    read_html(body);
    cr_expect_eq(page.extras, SM_EXTRA_REFERENCES);
    for (size_t i = 0; i < page.reference_count; i++) {
        const sm_reference *reference = &page.references[i];
        describe_url(reference->url);
        if (reference->fragment.ptr)
            sm_buf_printf(&described, "#%.*s", SM_STR_ARG(reference->fragment));
        sm_buf_printf(&described, "[%.*s]:%u", SM_STR_ARG(reference->text), reference->line);
    }
    cr_expect_str_eq(sm_buf_text(&described), "/a#x[A]:1 /a[Logo]:4 /d/i[Logo]:5 //[[]:5");
    cr_assert_eq(page.anchor_count, 2);
    expect_text(page.anchors[0], "n");
    expect_text(page.anchors[1], "caf\u00e9");
}

Test(links, an_overlong_url_is_an_invalid_link)
{
    start();
    int fits = SM_MAX_URL_BYTES - (int)strlen("http://a.test/");
    sm_buf_printf(&html, "<a href=/%0*d><a href=/%0*d>", fits, 1, fits + 1, 2);
    sm_buf_printf(&html, "<a href=/%0*d><a href=/a#%0*d>", 100000, 3, 100000, 4);
    read_html(sm_buf_text(&html));
    cr_assert_eq(page.link_count, 4);
    cr_expect_eq(page.links[0].type, SM_LINK_INTERNAL);
    cr_expect_eq(page.links[1].type, SM_LINK_INVALID);
    cr_expect_eq(page.links[2].type, SM_LINK_INVALID);
    cr_expect_eq(page.links[2].url.len, SM_MAX_URL_BYTES);
    expect_text(page.links[3].url, "http://a.test/a");
    cr_expect_eq(page.warning_count, 0);
}

Test(links, keeps_the_links_before_the_limit)
{
    start();
    for (int i = 0; i < SM_MAX_LINKS_PER_PAGE; i++)
        sm_buf_printf(&html, "<a href=/%d>", i % 1000);
    read_html(sm_buf_text(&html));
    cr_expect_eq(page.warning_count, 0);
    sm_buf_add_text(&html, "<a href=/more>");
    read_html(sm_buf_text(&html));
    cr_expect_eq(page.link_count, 1000);
    expect_warning("too_large");
}

Test(links, a_long_base_cannot_multiply_memory_or_work)
{
    static const char *const prefixes[] = {"", "../"};
    start();
    for (size_t row = 0; row < SM_COUNT(prefixes); row++) {
        sm_buf_reset(&html);
        sm_buf_printf(&html, "<base href=/%08000d/>", 0);
        for (int i = 0; i < 50000; i++)
            sm_buf_printf(&html, "<a href=%s%d>", prefixes[row], i);
        read_html(sm_buf_text(&html));
        cr_expect(page.link_count > 10000 && page.link_count < 20000);
        expect_warning("too_large");
    }
}

/* As "text|rel|region", the entries of `links` and then those of `more_links`. */
static void expect_occurrences(const char *want)
{
    static const char *const regions[] = {"?", "content", "nav", "header", "footer", "aside"};
    sm_buf_reset(&described);
    for (size_t i = 0; i < page.link_count + page.more_link_count; i++) {
        const sm_link *link =
            i < page.link_count ? &page.links[i] : &page.more_links[i - page.link_count];
        sm_buf_printf(&described, "%s%.*s|%.*s|%s",
                      i == page.link_count ? " + "
                      : i                  ? " "
                                           : "",
                      SM_STR_ARG(link->text), SM_STR_ARG(link->rel), regions[link->region]);
    }
    const char *got = sm_buf_text(&described);
    cr_expect_str_eq(got, want, "got  %s\nwant %s", got, want);
}

Test(links, tells_the_region_of_a_link)
{
    static const char *const rows[][2] = {
        {"<p>", "content"},
        {"<nav><ul><li>", "nav"},
        {"<header><div>", "header"},
        {"<header><nav>", "nav"},
        {"<header><nav></nav>", "header"},
        {"<footer>", "footer"},
        {"<main><aside>", "aside"},
        {"<aside><article><header>", "aside"},
        {"<article><div><header>", "content"},
        {"<main><footer>", "content"},
        {"<section><footer>", "content"},
        {"<div role=main><header>", "content"},
        {"<article></article><footer>", "footer"},
        {"<main><div role=banner>", "header"},
        {"<div class=\"a\" role=\"contentinfo\"><div></div>", "footer"},
        {"<div role=\"contentinfo\"><div></div></div>", "content"},
        {"<ul ROLE = 'x Navigation'><li>", "nav"},
        {"<table><tr><td role=complementary>", "aside"},
        {"<table><tr><td role=complementary><td>", "content"},
        {"<aside role=note>", "content"},
        {"<div><nav></div>", "content"},
        {"<nav><main>", "content"},
        {"<!-- <nav> --><script><nav></script><p title='<nav>' data-role=navigation>", "content"},
    };
    start();
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        char want[32];
        snprintf(want, sizeof want, "||%s", rows[i][1]);
        sm_buf_reset(&html);
        sm_buf_printf(&html, "<body>%s<a href=/>%100s", rows[i][0], "");
        read_html(sm_buf_text(&html));
        expect_occurrences(want);
    }
}

Test(links, keeps_each_different_occurrence_of_a_target)
{
    static const char *const rows[][2] = {
        {"<nav><a href=a>A</a></nav><a href=a#x>A</a><a href=a>B</a><a href=a>B</a><a href=./a>A",
         "A||nav + A||content B||content"},
        {"<a href=a rel=nofollow>A</a><a href=a>B</a>", "B||content + A|nofollow|content"},
        {"<a href=a>B</a><a href=a rel=nofollow>A</a>", "B||content + A|nofollow|content"},
        {"<a href=a rel=tag>A</a><a href=a rel=me>A</a>", "A|me|content + A|tag|content"},
        {"<a href=a rel=me>A</a><a href=a rel=tag>A</a>", "A|me|content + A|tag|content"},
        {"<a href=a></a><a href=a rel=tag>A</a><a href=a></a>", "A|tag|content + ||content"},
        {"<a href=a> <img alt=''><img src=i alt=' Our  logo'></a>", "Our logo||content"},
        {"<a href=a><img src=i alt=no>A</a><area href=b alt=B>", "A||content B||content"},
    };
    start();
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        read_html(rows[i][0]);
        expect_occurrences(rows[i][1]);
    }
}

static void describe_labelled(const char *label, sm_str text)
{
    if (text.ptr) {
        describe_url(text);
        sm_buf_printf(&described, "(%s)", label);
    }
}

Test(links, finds_related_pages_in_the_head_and_in_headers)
{
    static const char *const rows[][3] = {
        {NULL, "<link rel=canonical href=/c><link rel=next href=/n><link rel=prev href=/p>",
         "/c(canonical) /n(next) /p(prev)"},
        {NULL, "<head></head> <link rel=canonical href=/c>", "/c(canonical)"},
        {NULL, "<noscript><img src=i>x</noscript><link rel=canonical href=/c>", "/c(canonical)"},
        {NULL, "<body><link rel=canonical href=/no>", ""},
        {NULL, "<head><div></div><link rel=canonical href=/no>", ""},
        {NULL, "text<link rel=canonical href=/no>", ""},
        {"<c>; rel=\"canonical\"", "<base href=/no/>", "/d/c(canonical)"},
        {"</no>; rel=canonical", "<link rel=canonical href=/c>", "/c(canonical)"},
        {"</s.css>;rel=preload, </a,b>; title=\"x\\\",</no>;rel=next\"; REL=\"up next\" ,,"
         "</de>; rel=alternate; hreflang=de",
         "", "/a,b(next) /de(de)"},
        {"</no>; rel=next; anchor=\"#x\", junk, </no>; rel=prev", "", ""},
        {"</no; rel=next", "", ""},
        {NULL, "<meta http-equiv=refresh content='0; url=/r'>", "/r(refresh)"},
        {NULL, "<meta http-equiv=refresh content='0.5; url=/r'>", "/r(refresh)"},
        {NULL, "<meta http-equiv=refresh content='01; url=/no'>", ""},
        {NULL, "<noscript><meta http-equiv=refresh content='0; url=/no'>", ""},
    };
    start();
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        read_source((sm_reader_input){.link = sm_str_of(rows[i][0]), .body = sm_str_of(rows[i][1])},
                    NULL);
        sm_buf_reset(&described);
        describe_labelled("canonical", page.canonical);
        describe_labelled("next", page.next);
        describe_labelled("prev", page.prev);
        describe_labelled("refresh", page.refresh);
        for (size_t k = 0; k < page.hreflang_count; k++) {
            describe_url(page.hreflangs[k].url);
            sm_buf_printf(&described, "(%.*s)", SM_STR_ARG(page.hreflangs[k].lang));
        }
        const char *got = sm_buf_text(&described);
        cr_expect_str_eq(got, rows[i][2], "row %zu gave %s", i, got);
    }
}

Test(links, references_cover_all_that_is_loaded_and_say_what_it_must_be)
{
    static const char *const rows[][2] = {
        {"<a href=/a><iframe src=/f></iframe><script src=/s></script>",
         "/a(any) /f(any) /s(script)"},
        {"<link rel=stylesheet href=/s><link rel='shortcut icon' href=/i>"
         "<link rel=preload as=font href=/f><link rel=preload as=fetch href=/j>",
         "/s(style) /i(image) /f(media) /j(any)"},
        {"<link rel=canonical href=/c><link rel=alternate hreflang=es href=/es>"
         "<link rel=alternate type=application/rss+xml href=/f><link rel=manifest href=/m>"
         "<link rel=preconnect href=/no><link rel=pingback href=/no>",
         "/c(any) /es(any) /f(feed) /m(manifest)"},
        {"<meta property=og:image content=/o><meta name=twitter:image content=/t>"
         "<meta property=og:image:width content=9>",
         "/o(image) /t(image)"},
        {"<img src='data:,' data-src=/l data-srcset='/m 2x'><img data-src=/no_{width}.jpg>",
         "/l(image) /m(image)"},
        {"<style>@import '/s'; p { background: url(/b?x&amp;) }</style>"
         "<body><div style=\"background: url(&quot;/d&quot;)\"><svg style='fill: url(#no)'>",
         "/s(style) /b?x&amp;(image) /d(image)"},
        {"<template><style>@import '/no';</style></template>", ""},
    };
    sm_private_edit(&config)->record_references = true;
    start();
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_buf_reset(&html);
        sm_buf_printf(&html, "%s%100s", rows[i][0], "");
        read_html(sm_buf_text(&html));
        sm_buf_reset(&described);
        for (size_t k = 0; k < page.reference_count; k++)
            describe_labelled(sm_resource_name(page.references[k].expects), page.references[k].url);
        const char *got = sm_buf_text(&described);
        cr_expect_str_eq(got, rows[i][1], "row %zu gave %s", i, got);
    }
    sm_private_edit(&config)->record_references = false;
    read_html(rows[5][0]);
    cr_expect_eq(page.asset_count, 0);
}
