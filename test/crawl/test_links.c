/* From the markup of one page to the requests that follow. */
#include "crawl/trial.h"

typedef struct row {
    const char *start;
    const char *html;
    const char *asked;
} row;

static void expect_rows(const row *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        expect_crawl(ROUTES({rows[i].start, .body = rows[i].html}, OTHERS_EXIST), rows[i].asked);
}

// clang-format off
#define RELATED \
    "<link rel=canonical href=/c><link rel=next href=/n><link rel=prev href={other}/p>" \
    "<link rel=alternate hreflang=de href=/de/><link rel=alternate hreflang=en href=/>"

Test(links, lead_where_they_lead_a_search_engine)
{
    expect_crawl(ROUTES({"/", .body = RELATED}, OTHERS_EXIST), "/ /c /n /de/");
    expect_crawl(ROUTES({"/", .body = LINK("/r.pdf"),
                         .headers = "Content-Type: text/html\r\nLink: </2>; rel=next\r\n"
                                    "Link: </s.css>; rel=preload, </fr>; rel=alternate; hreflang=fr\r\n"},
                        {"/r.pdf", .headers = "Content-Type: application/pdf\r\n"
                                              "Link: </report>; rel=\"canonical\"\r\n"},
                        OTHERS_EXIST),
                 "/ /2 /fr /r.pdf /report");
}

Test(links, related_pages_obey_nofollow_and_selectors)
{
    static const char *const selects[] = {"a"};
    for (int selecting = 0; selecting <= 1; selecting++) {
        trial *t = trial_new(ROUTES({"/", .body = "<meta name=robots content=nofollow>" RELATED},
                                    OTHERS_EXIST), NULL);
        t->config.obey_nofollow = !selecting;
        t->config.selects = (sm_list){selects, (size_t)selecting};
        trial_run(t, "/");
        expect_asked(t, "/");
        trial_free(t);
    }
}

Test(links, resolve_as_in_a_browser)
{
    static const row rows[] = {
        {"/docs/v2/", LINK("intro") "<base href=/en/><base href=/fr/>", "/docs/v2/ /en/intro"},
        {"/", LINK("  /news\r\n") LINK("/sp\tl\nit") LINK("/two words"),
         "/ /news /split /two%20words"},
        {"/", LINK("/q?x=1&amp;y=2") LINK("/q?x=1&sect=2&para=3") LINK("/&uuml;ber&#x2F;uns")
              LINK("&#116;el:555"),
         "/ /q?x=1&y=2 /q?x=1&sect=2&para=3 /%C3%BCber/uns"},
        {"/a/b/page", LINK("c\\d") LINK("..\\e") LINK("../../../../f") LINK(".") LINK("g/.%2E/h"),
         "/a/b/page /a/b/c/d /a/e /f /a/b/ /a/b/h"},
        {"/list?page=1", LINK("?page=2") LINK("#end") LINK(""), "/list?page=1 /list?page=2"},
    };
    expect_rows(rows, SM_COUNT(rows));
}

Test(links, are_requested_byte_for_byte)
{
    static const row rows[] = {
        {"/", LINK("/a%2fb") LINK("/%E9t%E9") LINK("/50%off") LINK("/%7Eu") LINK("//"),
         "/ /a%2fb /%E9t%E9 /50%off /%7Eu"},
        {"/", LINK("/%c3%A9") LINK("/s?q=%2f") LINK("/end%") LINK("/end%a"),
         "/ /%c3%A9 /s?q=%2f /end% /end%a"},
        {"/", LINK("/feed?rss") LINK("/feed?") LINK("/s?z=1&amp;a=2") LINK("/s?a=2&amp;z=1")
              LINK("/a//b") LINK("/s?p=/../x"),
         "/ /feed?rss /feed? /s?z=1&a=2 /s?a=2&z=1 /a//b /s?p=/../x"},
    };
    expect_rows(rows, SM_COUNT(rows));
}

Test(links, name_one_page_in_many_spellings_and_no_more)
{
    static const row rows[] = {
        {"/", LINK("/p") LINK("p#one") LINK("./p") LINK("{site}/x/../p") LINK("{site}") LINK("/#"),
         "/ /p"},
        {"/", LINK("/help") LINK("/help/") LINK("/Help") LINK("/help/index.html"),
         "/ /help /help/ /Help /help/index.html"},
    };
    expect_rows(rows, SM_COUNT(rows));
}

Test(links, count_where_a_browser_without_scripts_sees_them)
{
    static const row rows[] = {
        {"/", "<!--" LINK("/comment") "--><script>write('" LINK("/script") "')</script>"
              "<style>" LINK("/style") "</style><title>" LINK("/title") "</title>"
              "<textarea>" LINK("/textarea") "</textarea><template>" LINK("/template") "</template>"
              "&lt;a href=/escaped&gt;" LINK("/real"),
         "/ /real"},
        {"/", "<noscript>" LINK("/noscript") "</noscript><svg>" LINK("/svg") "</svg></html>"
              LINK("/late"),
         "/ /noscript /svg /late"},
        {"/", "<A Href=/upper><a href=/bare/><a\thref\n=\n'/spaced'><a alt='a>b' href=/angle>"
              "<a href=/first href=/second><a hidden hidden href=/repeat><area href=/area>"
              "<iframe src=/iframe></iframe>",
         "/ /upper /bare/ /spaced /angle /first /repeat /area /iframe"},
    };
    expect_rows(rows, SM_COUNT(rows));
}

Test(links, survive_what_is_wrong_around_them)
{
    static const row rows[] = {
        {"/", LINK("/before") LINK("https://") LINK("http://[::1") LINK("http://a b/")
              LINK("javascript:go()") LINK("file:///dev/null") LINK("/after"),
         "/ /before /after"},
        {"/", LINK("/before") "<table><svg><select><title><select><td>", "/ /before"},
        {"/", LINK("/before") "<table><svg><title><![CDATA[a]]>b", "/ /before"},
        {"/", LINK("/before") "<a href=\"/never-closed", "/ /before"},
    };
    expect_rows(rows, SM_COUNT(rows));
}
// clang-format on
