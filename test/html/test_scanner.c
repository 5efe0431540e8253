#include <criterion/criterion.h>

#include "support/document.h"

typedef struct row {
    const char *html;
    const char *want;
} row;

/* Both by skimming and by reading every tag. */
static void expect_rows(const row *rows, size_t count, bool is_xhtml)
{
    sm_scanner *scanner = sm_scanner_new();
    const char *agent = "sitemapper";
    sm_buf html = {0};
    sm_buf out = {0};
    for (size_t i = 0; i < 2 * count; i++) {
        const row *test = &rows[i / 2];
        sm_buf_reset(&html);
        /* The head, and the end of a source, are never skimmed. */
        sm_buf_printf(&html, "%s%*s", test->html, i % 2 ? 0 : 100, "");
        sm_scan_request request = {.agents = {&agent, 1},
                                   .body = sm_buf_str(&html),
                                   .is_xhtml = is_xhtml,
                                   .reads_every_tag = i % 2};
        const char *got = scan_and_describe(scanner, request, &out);
        cr_expect_str_eq(got, test->want, "%s\ngave %s", test->html, got);
    }
    sm_buf_deinit(&html);
    sm_buf_deinit(&out);
    sm_scanner_free(scanner);
}

Test(scanner, reads_attributes_however_they_are_written)
{
    static const row rows[] = {
        {"<A HREF=/a>x</A><a\nhref = '/b'>y", "/a[x] /b[y]"},
        {"<a class=n href=/b/>x", "/b/[x]"},
        {"<a title='1>0' href='/d' href='/no'>", "/d"},
        {"<a x x href=/e><a/href=/f><a =href=/no>", "/e /f"},
        {"<a href='/s?a=1&amp;b=2&copy=3&reg'>", "/s?a=1&b=2&copy=3\u00ae"},
        {"<a href='&#109;ailto&#x3A;x'>", "mailto:x"},
        {"<a href='/cut", ""},
        {"<a data-href=/no xhref=/no hreflang=/no>", ""},
    };
    expect_rows(rows, SM_COUNT(rows), false);
}

Test(scanner, ignores_text_that_looks_like_tags)
{
    static const row rows[] = {
        {"<!-- > <a href=no> --><a href=a>", "a"},
        {"<!--><a href=a><!---><a href=b><!-- --!><a href=c>", "a b c"},
        {"<?php <a href=no> ?><![CDATA[ > <a href=a> ]]>", "a[]]>]"},
        {"<div title='<b> <a href=no>' x = \"> <a href=no>\"><a href=a>", "a"},
        {"<div <a href=no></div x='><a href=no>'><a href=a>", "a"},
        {"<script>'<a href=no>'</scriptx></SCRIPT x='>'><a href=a>", "a"},
        {"<script><!-- </script><a href=a>", "a"},
        {"<script><!-- <script></script><a href=no></script><a href=a>", "a"},
        {"<script><!-- <script> --></script><a href=a>", "a"},
        {"<script src=s /><a href=no>", "asset=s"},
        {"<style><a href=no></style><textarea><a href=no></textarea>", ""},
        {"<iframe src=f><a href=no></iframe><plaintext></plaintext><a href=no>", "frame=f"},
        {"<template><template></template><a href=no><title>no</title></template><a href=a>", "a"},
        {"<x-y><template shadowrootmode=OPEN><a href=a>x</a></template></x-y>", "a[x]"},
        {"<template shadowrootmode=x><a href=no><template shadowrootmode=open><a href=no>", ""},
        {"<noscript><a href=a></a></noscript></body></html><a href=b>", "a b"},
    };
    expect_rows(rows, SM_COUNT(rows), false);
}

Test(scanner, knows_svg_and_mathml)
{
    static const row rows[] = {
        {"<svg><title>no</title></svg><title>yes</title>", "title=yes"},
        {"<svg/><title>yes</title>", "title=yes"},
        {"<svg><a xlink:href=a><text>x</text></a><a xlink:href=no href=b /></svg>", "a[x] b"},
        {"<svg><image href=i /><use xlink:href=u /></svg><image src=j>", "asset=i asset=u asset=j"},
        {"<svg><style><a href=a></a></style><script/></svg><a href=b>", "a b"},
        {"<svg><![CDATA[ > <a href=no> ]]></svg>", ""},
        {"<svg><foreignObject><style><a href=no></style><iframe src=f>", "frame=f"},
        {"<svg><g><p><title>yes</title>", "title=yes"},
        {"<svg><font><title>no</title><font size=1><title>yes</title>", "title=yes"},
        {"<div><svg><g></div><title>yes</title>", "title=yes"},
        {"<svg><g></div><title>no</title>", ""},
        {"<math><a href=no></a><mi><a href=a>", "a"},
        {"<math><annotation-xml encoding=TEXT/HTML><a href=a>", "a"},
        {"<math><annotation-xml><a href=no></a><svg><a href=a>", "a"},
        {"<table><svg><title><![CDATA[x]]>y", ""},
    };
    expect_rows(rows, SM_COUNT(rows), false);
}

Test(scanner, ends_link_text_where_a_browser_does)
{
    static const row rows[] = {
        {"<a href=a>\n About <b>us</b> </a> no", "a[About us]"},
        {"<a href=a>x<a name=n>no", "a[x]"},
        {"<li><a href=a>x<li>no", "a[x]"},
        {"<p><a href=a>x<p>no", "a[x]"},
        {"<div><a href=a>x</div>no", "a[x]"},
        {"<b><a href=a>x</b>no", "a[x]"},
        {"<my-card><a href=a>x</my-card>no", "a[x]"},
        {"<a href=a>x</div></span></td>y", "a[xy]"},
        {"<table><td><a href=a>x<td>no", "a[x]"},
        {"<table><td><a href=a></tr>no", "a"},
        {"<a href=a>x<td>y", "a[xy]"},
        {"<a href=a><h2>x</h2><p>y<br>z</p></a>no", "a[x y z]"},
        {"<p><a href=a><div>x</div></a>no", "a[x]"},
        {"<p><a href=a></p></a>no", "a"},
        {"<a href=a>x<script>no</script><template><a href=no>no</template>y", "a[xy]"},
        {"<a href=a><svg><style>no</style><title>x</title></svg></a>", "a[x]"},
        {"<a href=a>&lt;T&gt; &#32; &am<!---->p; 1 < 2", "a[<T> &amp; 1 < 2]"},
    };
    expect_rows(rows, SM_COUNT(rows), false);
}

Test(scanner, finds_what_the_page_says_of_itself)
{
    static const row rows[] = {
        {"<title> Tea &amp;\n<b>cake</title><title>no</title>", "title=Tea & <b>cake"},
        {"<title></title><title>no</title>", "title="},
        {"<h1>A <a href=a>b</a></h2>no<h1>no</h1>", "h1=A b a[b]"},
        {"<div><h1>A</div>no", "h1=A"},
        {"<html><html lang=de><html lang=no>", "lang=de"},
        {"<meta name=Description content=' a  b'><meta name=description content=no>",
         "description=a b"},
        {"<meta name=ROBOTS content=noindex><meta name=otherbot content=none>"
         "<meta name=sitemapper content=nofollow>",
         "robots=noindex; sitemapper: nofollow"},
        {"<meta name=SiteMapper content='noindex;none'><meta name=robots content=a>"
         "<meta name=robots content=b>",
         "robots=a, b; sitemapper: noindex,none"},
        {"<link rel=next href=n><link rel='previous' href=p>", "next=n prev=p"},
        {"<base target=x><a href=a></a><base href=b><base href=no>", "base=b a"},
        {"<link rel='Canonical' href=c><link rel=alternate hreflang=fr href=f>"
         "<link rel=alternate href=no>",
         "canonical=c alternate=f[fr]"},
        {"<link rel='shortcut icon' href=i><link rel='dns-prefetch preconnect' href=no>",
         "asset=i"},
        {"<input src=no><input type=IMAGE src=i><video src=v poster=p><track src=t>",
         "asset=i asset=v asset=p asset=t"},
        {"<frameset><frame src=f></frameset><area href=a>no", "frame=f a"},
    };
    expect_rows(rows, SM_COUNT(rows), false);
}

Test(scanner, honours_the_syntax_of_xhtml)
{
    static const row rows[] = {
        {"<title/><script src='s'/><a href='a'/>no<a href='b'>x</a>", "title= asset=s a b[x]"},
        {"<![CDATA[ > <a href='no'> ]]><a href='a'><![CDATA[&amp;]]></a>", "a[&amp;]"},
        {"<?xml version='1.0' encoding='koi8-r'?><meta charset='gbk'/><h1>\xC1", "h1=\u0430"},
        {"<h1>\xE9", "h1=\uFFFD"},
        {"<html xml:lang='fr'>", "lang=fr"},
    };
    expect_rows(rows, SM_COUNT(rows), true);
}

Test(scanner, cuts_link_text_between_characters)
{
    static const char *const letters[] = {"x", "\u00e9", "&#x1F600;"};
    static const size_t letter_bytes[] = {1, 2, 4};
    sm_scanner *scanner = sm_scanner_new();
    for (size_t i = 0; i < SM_COUNT(letters); i++) {
        sm_buf html = {0};
        sm_buf_add_text(&html, "<a href=a>");
        for (int count = 0; count < 2 * SM_MAX_LINK_TEXT; count++)
            sm_buf_add_text(&html, letters[i]);
        sm_scan_request request = {.body = sm_buf_str(&html), .max_targets = 1};
        cr_expect_eq(sm_scan(scanner, &request)->targets[0].text.len,
                     SM_MAX_LINK_TEXT * letter_bytes[i]);
        sm_buf_deinit(&html);
    }
    sm_scanner_free(scanner);
}
