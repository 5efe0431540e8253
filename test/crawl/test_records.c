/* What a record says about a page, whatever its type and encoding. */
#include <openssl/evp.h>

#include "base/id.h"
#include "crawl/trial.h"

// clang-format off
Test(records, describe_a_page)
{
    static const char home[] =
        "<html lang=en-GB><title> Salt &amp;\n pepper </title><meta name=description content=Shop>"
        "<meta name=robots content=noarchive><link rel=canonical href=/>"
        "<link rel=alternate hreflang=de href=/de/><h1>The <i>shop</i></h1>" LINK("/next");
    trial *t = trial_new(ROUTES({"/", .body = home},
                                {"/next", .body = "12345",
                                 .headers = "Content-Type: Text/HTML; charset=UTF-8\r\n"
                                            "X-Robots-Tag: noindex\r\n"}), NULL);
    trial_run(t, "/");
    expect_record(t, "/", "'status':200,'depth':0,'foundOn':null");
    expect_record(t, "/", "'redirect':null,'title':'Salt & pepper','canonical':'{site}/',"
                          "'description':'Shop','h1':'The shop','lang':'en-GB',"
                          "'hreflang':[{'lang':'de','url':'{site}/de/'}],'metaRobots':'noarchive'");
    expect_record(t, "/next", "'depth':1,'foundOn':'{site}/','contentType':'text/html','bytes':5");
    expect_record(t, "/next", "'xRobotsTag':'noindex','links':[],'assets':[],'error':null");
    trial_free(t);
}

Test(records, are_named_by_the_md5_of_their_url)
{
    trial *t = trial_new(ROUTES(OTHERS_EXIST), NULL);
    trial_run(t, "/");
    sm_id id;
    sm_buf hex = {0};
    cr_assert(EVP_Digest(t->start_url.data, t->start_url.len, id.bytes, NULL, EVP_md5(), NULL));
    sm_id_add_hex(&hex, &id);
    expect_record(t, "/", sm_buf_text(&hex));
    sm_buf_deinit(&hex);
    trial_free(t);
}

Test(records, list_each_target_once_with_its_kind)
{
    static const char home[] =
        "<a href=/team><img src=/team.png></a><a href=/team#cooks> Our\n<em>team</em></a>"
        LINK("/menu.pdf") LINK("{other}/") LINK("{other}/app.zip") LINK("mailto:shop@example.test")
        LINK("tel:555") LINK("irc://example.test") LINK("http://[oops");
    static const char *const links[] = {
        "'links':[{'url':'{site}/team','type':'internal','text':'Our team','rel':'','follow':true",
        "{'url':'{site}/menu.pdf','type':'internal_file'",
        "{'url':'{other}/','type':'external'",
        "{'url':'{other}/app.zip','type':'external_file'",
        "{'url':'mailto:shop@example.test','type':'mailto'",
        "{'url':'tel:555','type':'tel'",
        "{'url':'irc://example.test','type':'other'",
        "{'url':'http://[oops','type':'invalid'",
    };
    trial *t = trial_new(ROUTES({"/", .body = home}, {"/menu.pdf", TYPE("application/pdf")},
                                OTHERS_EXIST), NULL);
    trial_run(t, "/");
    for (size_t i = 0; i < SM_COUNT(links); i++)
        expect_record(t, "/", links[i]);
    expect_asked(t, "/ /team /menu.pdf");
    cr_expect_not_null(strstr(sm_buf_text(&t->site.log), "HEAD /menu.pdf"));
    cr_expect_eq(t->other.log.len, 0, "another site was asked for something");
    trial_free(t);
}

Test(records, list_assets_without_requesting_them)
{
    static const char home[] =
        "<link rel=stylesheet href=main.css><script src={other}/lib.js></script>"
        "<img src=a.png srcset='/c_fill,w_80/a.png 80w,b.png 160w'><img src=a.png>"
        "<img srcset='data:image/png;base64,AA== 1x, c.png,'>";
    trial *t = trial_new(ROUTES({"/", .body = home}), NULL);
    trial_run(t, "/");
    expect_record(t, "/", "'assets':['{site}/main.css','{other}/lib.js','{site}/a.png',"
                          "'{site}/c_fill,w_80/a.png','{site}/b.png','{site}/c.png']");
    expect_asked(t, "/");
    trial_free(t);
}

Test(records, hold_utf8_whatever_the_page_used)
{
    static const char nul[] = "<title>one\0two</title>\0" LINK("/next");
    static const char utf16[] = "\xFF\xFE<\0t\0i\0t\0l\0e\0>\0\xAC\x20";
    static const struct {
        route page;
        const char *title;
        const char *asked;
    } rows[] = {
        {{"/", .body = nul, .body_size = sizeof nul - 1}, "'title':'one\uFFFDtwo'", "/ /next"},
        {{"/", .body = "<title>a\xFFz</title>"}, "'title':'a\uFFFDz'", "/ /sitemapper-no-such-page"},
        {{"/", .body = "<title>\x80 5</title>" LINK("/\xFC?k=\xFC"),
          TYPE("text/html; charset=latin1")}, "'title':'\u20AC 5'", "/ /%C3%BC?k=%FC"},
        /* The second byte of this character is a backslash in ASCII. */
        {{"/", .body = "<meta charset=sjis><title>\x83\x5C</title>" LINK("/\x83\x5C"),
          TYPE("text/html")}, "'title':'\u30BD'", "/ /%E3%82%BD"},
        {{"/", .body = utf16, .body_size = sizeof utf16 - 1}, "'title':'\u20AC'", "/ /sitemapper-no-such-page"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        trial *t = trial_new(ROUTES(rows[i].page, OTHERS_EXIST), NULL);
        trial_run(t, "/");
        expect_record(t, "/", rows[i].title);
        expect_asked(t, rows[i].asked);
        trial_free(t);
    }
}

Test(records, have_links_only_for_html_that_was_served_well)
{
    static const char page[] = "<html>" LINK("/inside");
    static const struct {
        route reply;
        const char *asked;
    } rows[] = {
        {{"/x", .body = page, TYPE("TEXT/Html")}, "/ /x /inside"},
        {{"/x", .body = page, TYPE("application/xhtml+xml")}, "/ /x /inside"},
        {{"/x", .body = page, .headers = ""}, "/ /x /inside"},
        {{"/x", .body = page, .packing = "g",
          .headers = "Content-Type: text/html\r\nContent-Encoding: gzip\r\n"}, "/ /x /inside"},
        {{"/x", .body = page, .packing = "bs",
          .headers = "Content-Type: text/html\r\nContent-Encoding: br, zstd\r\n"}, "/ /x /inside"},
        {{"/x", .body = "GIF89a" LINK("/inside"), .headers = ""}, "/ /x"},
        {{"/x", .body = page, TYPE("text/plain")}, "/ /x"},
        {{"/x", .body = page, .status = 404}, "/ /x"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        expect_crawl(ROUTES({"/", .body = LINK("/x")}, rows[i].reply, OTHERS_EXIST), rows[i].asked);
}

Test(records, treat_a_file_name_as_a_hint)
{
    static const char home[] = LINK("/view/map.png") LINK("/no-head.pdf") LINK("/gone.pdf");
    trial *t = trial_new(ROUTES({"/", .body = home},
                                {"/view/map.png", .body = "<title>Map</title>" LINK("/legend")},
                                {"/no-head.pdf", .method = "HEAD", .status = 405},
                                {"/no-head.pdf", TYPE("application/pdf")},
                                {"/gone.pdf", .status = 404},
                                OTHERS_EXIST), NULL);
    trial_run(t, "/");
    expect_asked(t, "/ /view/map.png /view/map.png /legend /no-head.pdf /no-head.pdf "
                    "/gone.pdf /gone.pdf");
    expect_record(t, "/view/map.png", "'title':'Map'");
    expect_record(t, "/no-head.pdf", "'status':200");
    expect_record(t, "/gone.pdf", "'status':404");
    trial_free(t);
}

Test(records, say_what_went_wrong)
{
    static const struct {
        route reply;
        const char *json;
    } rows[] = {
        {{"/x", .status = 410}, "'error':{'kind':'http'"},
        {{"/x", .status = 500}, "'error':{'kind':'http'"},
        {{"/x", .raw = true}, "'status':null"},
        {{"/x", .raw = true, .body = "SSH-2.0-server\r\n"}, "'status':null"},
        {{"/x", .raw = true,
          .body = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 900\r\n\r\n<p>"},
         "'error':{'kind':'truncated'"},
        {{"/x", .raw = true, .body = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
                                     "Transfer-Encoding: chunked\r\n\r\n3\r\n<p>\r\n"},
         "'error':{'kind':'truncated'"},
        {{"/x", .body = "\x1F\x8B\x08 damaged, and long enough to have a trailer",
          .headers = "Content-Type: text/html\r\nContent-Encoding: gzip\r\n"},
         "'error':{'kind':'decode'"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        trial *t = trial_new(ROUTES({"/", .body = LINK("/x") LINK("/fine")}, rows[i].reply,
                                    OTHERS_EXIST), NULL);
        t->config.retries = 0;
        trial_run(t, "/");
        expect_record(t, "/x", rows[i].json);
        expect_record(t, "/fine", "'error':null");
        cr_expect_eq(t->stats.errors, 1, "row %zu", i);
        trial_free(t);
    }
}

Test(records, show_only_the_last_try)
{
    trial *t = trial_new(ROUTES({"/", .body = LINK("/shaky")},
                                {"/shaky", .status = 502, .times = 1}, OTHERS_EXIST), NULL);
    trial_run(t, "/");
    expect_asked(t, "/ /shaky /shaky");
    expect_record(t, "/shaky", "'status':200");
    cr_expect_eq(t->stats.errors, 0);
    trial_free(t);
}
// clang-format on
