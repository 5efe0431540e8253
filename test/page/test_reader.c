#include <criterion/criterion.h>

#include "base/hash.h"
#include "page/reader.h"

static sm_config config;
static sm_scope *scope;
static sm_scope_view *view;
static sm_page_reader *reader;
static sm_url url;
static sm_page page;
static sm_buf html;
static sm_buf described;

/* Follows any changes to `config`. */
static void start(void)
{
    cr_assert(sm_url_split(SM_STR("http://a.test/d/p"), &url));
    cr_assert_eq(sm_scope_new(&config, &scope, NULL), SM_OK);
    cr_assert_eq(sm_scope_add_site(scope, &url, true, NULL, NULL), SM_OK);
    view = sm_scope_view_new(scope);
    cr_assert_eq(sm_page_reader_new(&config, view, &reader, NULL), SM_OK);
}

static void stop(void)
{
    sm_page_reader_free(reader);
    sm_scope_view_free(view);
    sm_scope_free(scope);
    sm_buf_deinit(&html);
    sm_buf_deinit(&described);
}

TestSuite(reader, .fini = stop);

static void read_source(sm_page_source source, const char *x_robots_tag)
{
    source.url = &url;
    page = (sm_page){.x_robots_tag = sm_str_of(x_robots_tag)};
    cr_assert_eq(sm_page_read(reader, &source, &page, NULL), SM_OK);
}

static void read_html(const char *body)
{
    read_source((sm_page_source){.body = sm_str_of(body)}, NULL);
}

static void describe_url(sm_str text)
{
    bool is_ours = sm_str_starts_with(text, sm_url_origin(&url));
    sm_buf_add_text(&described, described.len ? " " : "");
    sm_buf_add(&described, is_ours ? sm_str_drop(text, url.path_start) : text);
}

/* Links as "URL[text](type)", with "!" after those not to follow; then "+" and the assets. */
static void expect_lists(const char *want)
{
    sm_buf_reset(&described);
    for (size_t i = 0; i < page.link_count; i++) {
        const sm_link *link = &page.links[i];
        cr_expect(link->text.ptr && link->rel.ptr);
        cr_expect_eq(sm_page_link_hashes(reader)[i], sm_hash(link->url));
        describe_url(link->url);
        if (link->text.len)
            sm_buf_printf(&described, "[%.*s]", SM_STR_ARG(link->text));
        if (link->type != SM_LINK_INTERNAL)
            sm_buf_printf(&described, "(%s)", sm_link_type_name(link->type));
        sm_buf_add_text(&described, link->follow ? "" : "!");
    }
    if (page.asset_count)
        describe_url(SM_STR("+"));
    for (size_t i = 0; i < page.asset_count; i++)
        describe_url(page.assets[i]);
    const char *got = sm_buf_text(&described);
    cr_expect_str_eq(got, want, "got  %s\nwant %s", got, want);
}

static void expect_text(sm_str got, const char *want)
{
    cr_expect(got.ptr && sm_str_equal(got, sm_str_of(want)), "%.*s is not %s", SM_STR_ARG(got),
              want);
}

Test(reader, lists_links_and_assets)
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

Test(reader, keeps_credentials_out_of_every_kind_of_link)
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

Test(reader, encodes_queries_as_the_document_is_encoded)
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
            (sm_page_source){.charset = sm_str_of(rows[i][0]), .body = sm_str_of(rows[i][1])},
            NULL);
        expect_lists(rows[i][2]);
    }
}

Test(reader, takes_a_refresh_header_with_or_without_a_body)
{
    start();
    read_source((sm_page_source){.refresh = SM_STR("0; url=caf\xE9")}, NULL);
    expect_lists("/d/caf%C3%A9");
    cr_expect(!page.title.ptr && !page.h1.ptr && !page.lang.ptr && !page.description.ptr);
    cr_expect(!page.canonical.ptr && !page.meta_robots.ptr && !page.error_kind.ptr);
    read_source(
        (sm_page_source){.refresh = SM_STR("0;t"), .body = SM_STR("<base href=/f/><a href=t>")},
        NULL);
    expect_lists("/d/t /f/t");
    read_source((sm_page_source){.refresh = SM_STR("0;?\xC3\xA9")}, NULL);
    expect_lists("/d/p?%C3%A9");
}

Test(reader, rewrites_the_canonical_and_alternates_like_links)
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

Test(reader, rewrite_rules_see_every_fragment)
{
    static const char *const rules[] = {"#!(.*) /$1"};
    config.rewrites = (sm_list){rules, 1};
    start();
    read_html("<a href=/app#!a><a href=/app#!b>");
    expect_lists("/app/a /app/b");
}

Test(reader, follows_unless_every_occurrence_is_ruled_out)
{
    const char *links = "<a href=/a rel='ugc  NoFollow'><a href=/b rel=nofollow><a href=/b>";
    start();
    read_source((sm_page_source){.body = sm_str_of(links)}, "nofollow");
    expect_lists("/a /b");
    expect_text(page.links[0].rel, "ugc NoFollow");

    config.obey_nofollow = true;
    read_source((sm_page_source){.body = sm_str_of(links)}, "otherbot: nofollow");
    expect_lists("/a! /b");
    read_source((sm_page_source){.body = sm_str_of(links)}, "nofollow");
    expect_lists("/a! /b!");
    read_html("<a href=/a></a><meta name=robots content=none>");
    expect_lists("/a!");
}

Test(reader, records_references_only_on_request)
{
    const char *body = "<a href=/a#x name=n>A</a>\r\n<p id=caf&eacute;>\r<a href=mailto:x></a>\n"
                       "<a href=/a><img\nsrc=i alt=Logo></a><a href=//[><template><p id=no>";
    start();
    read_html(body);
    cr_expect(!page.extras && !page.reference_count && !page.anchor_count);

    config.record_references = true;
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

Test(reader, an_overlong_url_is_an_invalid_link)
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
    cr_expect_null(page.error_kind.ptr);
}

Test(reader, keeps_the_links_before_the_limit)
{
    start();
    for (int i = 0; i < SM_MAX_LINKS_PER_PAGE; i++)
        sm_buf_printf(&html, "<a href=/%d>", i % 1000);
    read_html(sm_buf_text(&html));
    cr_expect_null(page.error_kind.ptr);
    sm_buf_add_text(&html, "<a href=/more>");
    read_html(sm_buf_text(&html));
    cr_expect_eq(page.link_count, 1000);
    expect_text(page.error_kind, "too_large");
}

Test(reader, a_long_base_cannot_multiply_memory_or_work)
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
        expect_text(page.error_kind, "too_large");
    }
}
