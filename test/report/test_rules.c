/* The rules of the audit: what each finds, and the normal things that it leaves alone. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "analyse/report/tables.h"
#include "kit.h"

#define AT(path)  SM_STR_INIT(SKETCH_SITE path)
#define WITH(...) .rest = (&(sm_page){__VA_ARGS__})
#define LIST(type, member, count, ...)                                                             \
    .member = (type[]){__VA_ARGS__}, .count = SM_COUNT(((type[]){__VA_ARGS__}))
#define ASSETS(...)     WITH(LIST(sm_str, assets, asset_count, __VA_ARGS__))
#define ALTERNATES(...) WITH(LIST(sm_hreflang, hreflangs, hreflang_count, __VA_ARGS__))
#define CODE(code, path)                                                                           \
    {                                                                                              \
        SM_STR_INIT(code), AT(path)                                                                \
    }
#define TEXT(hash, count) .content_hash = SM_STR_INIT(hash), .words = (count)

TestSuite(rules, .fini = clean_up);

Test(rules, are_in_order_of_severity_and_have_distinct_names)
{
    for (size_t i = 0; i < sm_rule_count; i++) {
        cr_expect_eq(sm_report_table_named(sm_rules[i].name), &sm_rules[i]);
        cr_expect(sm_rules[i].meaning && sm_rules[i].remedy, "%s", sm_rules[i].name);
        cr_expect(i == 0 || sm_rules[i].severity <= sm_rules[i - 1].severity, "%s",
                  sm_rules[i].name);
    }
}

Test(rules, make_one_finding_of_a_footer_link)
{
    const sketch_row site[] = {
        {"/",
         .links = "/a ^/gone ^/old ^/login /slash ^/terms https://x.test/404 https://x.test/403"},
        {"/a", .links = "^/gone ^/old ^/terms [bad ^/", .more_links = "/gone"},
        {"/gone", .status = 404},
        {"/old", .redirect = "/a"},
        {"/login", .redirect = "/a", .status = 302},
        {"/slash", .redirect = "/slash/", .status = 302},
        {"/slash/", .links = "/slash/"},
        {"/terms", .links = "^/"},
        {"https://x.test/404", .status = 404},
        {"https://x.test/403", .status = 403},
    };
    static const expectation rows[] = {
        {"broken", "2,404,http,/gone,,/,/gone,footer\n2,404,http,/gone,,/a,/gone,content\n"},
        {"broken-external", "1,404,http,https://x.test/404,,/,https://x.test/404,content\n"},
        {"links-to-redirects", "2,/old,/a,/,/old,footer\n2,/old,/a,/a,/old,footer\n"},
        {"temporary-redirects", "1,302,/slash,/slash/\n"},
        {"invalid-links", "1,[bad,/a\n"},
        {"navigation-only", "2,/terms\n"},
        {"dead-ends", "1,/slash/\n"},
    };
    build_audit(site, SM_COUNT(site));
    expect_lists(rows, SM_COUNT(rows));
}

Test(rules, tell_assets_from_links)
{
    const sketch_row site[] = {
        {"/", .links = "/a /full.jpg /cdn-cgi/l/email-protection",
         ASSETS(AT("/moved.png"), AT("/big.jpg"), AT("/s.css"), AT("/p.png"), AT("/app.js"))},
        {"/a", ASSETS(AT("/gone.png"), AT("/moved.png"), SM_STR_INIT("http://cdn.test/x.js"))},
        {"/login", .robots = "noindex", ASSETS(AT("/s.css"))},
        {"/moved.png", .redirect = "/gone.png"},
        {"/gone.png", .status = 404},
        {"/app.js", .title = "Shop"},
        {"/cdn-cgi/l/email-protection", .status = 404},
        {"/big.jpg", .type = "image/jpeg", .bytes = 300001},
        {"/full.jpg", .type = "image/jpeg", .bytes = 900000},
        {"/s.css", .skip = SM_SKIP_ROBOTS},
        {"/p.png", .skip = SM_SKIP_ROBOTS},
    };
    static const expectation rows[] = {
        {"broken", ""},
        {"broken-assets", "2,404,/gone.png,/\n2,404,/gone.png,/a\n1,200,/app.js,/\n"},
        {"blocked-assets", "1,/s.css,/\n"},
        {"mixed-content", "1,http://cdn.test/x.js,/a\n"},
        {"large-images", "300001,/big.jpg,\n"},
    };
    build_audit(site, SM_COUNT(site));
    expect_lists(rows, SM_COUNT(rows));
}

Test(rules, follow_google_on_hreflang)
{
    const sketch_row site[] = {
        {"/", ALTERNATES(CODE("en-GB", "/"), CODE("zh-Hant-TW", "/zh"), CODE("x-default", "/moved"),
                         CODE("it", "/unseen"), {SM_STR("es"), SM_STR("https://x.test/")})},
        {"/zh", ALTERNATES(CODE("EN", "/"), CODE("zh-Hans", "/zh"))},
        {"/codes", ALTERNATES(CODE("en-UK", "/codes"), CODE("en_US", "/codes"),
                              CODE("jp", "/codes"), CODE("es-419", "/codes"))},
        {"/targets", ALTERNATES(CODE("de", "/"), CODE("fr", "/gone"), CODE("nl", "/moved"),
                                CODE("pl", "/hidden"), CODE("pt", "/copy"))},
        {"/gone", .status = 404},
        {"/moved", .redirect = "/"},
        {"/hidden", .robots = "noindex", ALTERNATES(CODE("xx", "/gone"))},
        {"/copy", .canonical = "/"},
    };
    build(site, SM_COUNT(site), SM_END_COMPLETE);
    expect_lists(&(expectation){"hreflang", "invalid code,/codes,en-UK,/codes\n"
                                            "invalid code,/codes,en_US,/codes\n"
                                            "invalid code,/codes,jp,/codes\n"
                                            "invalid code,/codes,es-419,/codes\n"
                                            "no return link,/targets,de,/\n"
                                            "alternate redirects,/targets,nl,/moved\n"
                                            "alternate is broken,/targets,fr,/gone\n"
                                            "alternate is noindex,/targets,pl,/hidden\n"
                                            "alternate is not canonical,/targets,pt,/copy\n"
                                            "does not name itself,/targets,,\n"},
                 1);
}

Test(rules, measure_indexable_pages_in_characters)
{
#define TEN   "éééééééééé"
#define SIXTY TEN TEN TEN TEN TEN TEN
    const sketch_row site[] = {
        {"/", .title = SIXTY,
         WITH(TEXT("a", 200), .description = SM_STR(SIXTY SIXTY TEN TEN TEN TEN),
              .h1 = SM_STR(SIXTY TEN), .lang = SM_STR("fr"), .h1_count = 1)},
        {"/long", .title = SIXTY "!", .robots = "nofollow",
         WITH(TEXT("b", 900), .description = SM_STR(SIXTY SIXTY SIXTY), .h1 = SM_STR(SIXTY TEN "!"),
              .lang = SM_STR("fr"), .h1_count = 2, .bad_json_ld = 1,
              LIST(sm_str, images_without_alt, image_without_alt_count, AT("/i.png")))},
        {"/bare",
         WITH(TEXT("c", 199), .description = SM_STR(" "),
              LIST(sm_warning, warnings, warning_count, {SM_STR("parse"), SM_STR("why")}))},
        {"/hidden", .robots = "noindex", WITH(TEXT("a", 1), .bad_json_ld = 1)},
        {"/2024/03/", .title = "March",
         WITH(TEXT("e", 5), .description = SM_STR("M"), .h1 = SM_STR("M"), .lang = SM_STR("en"))},
        {"/refresh", WITH(TEXT("d", 0), .refresh = AT("/"))},
        {"/copy", .canonical = "https://x.test/"},
    };
    static const expectation rows[] = {
        {"long-titles", "61,/long,\"" SIXTY "!\"\n"},
        {"long-descriptions", "180,/long\n"},
        {"long-h1", "71,/long\n"},
        {"multiple-h1", "2,/long\n"},
        {"bad-json-ld", "1,/long\n"},
        {"images-without-alt", "1,/i.png,/long\n"},
        {"nofollow-pages", "0,/long\n"},
        {"missing-titles", "0,/bare\n"},
        {"missing-descriptions", "0,/bare\n"},
        {"missing-h1", "0,/bare\n"},
        {"missing-lang", "0,/bare\n"},
        {"thin-content", "199,/bare\n"},
        {"read-warnings", "1,parse,/bare\n"},
        {"instant-refreshes", "1,/,/refresh\n"},
        {"external-canonicals", "/copy,https://x.test/\n"},
        {"duplicate-content", ""},
        {"start-not-indexable", ""},
    };
    build_audit(site, SM_COUNT(site));
    expect_lists(rows, SM_COUNT(rows));
}

Test(rules, notice_a_closed_start_and_pages_without_https)
{
    const sketch_row site[] = {{"/", .redirect = "/en/"},
                               {"/en/", .robots = "googlebot: none"},
                               {"http://site.test/a", .title = "A"}};
    static const expectation rows[] = {{"start-not-indexable", "/en/\n"},
                                       {"http-pages", "0,http://site.test/a\n"}};
    build(site, SM_COUNT(site), SM_END_COMPLETE);
    expect_lists(rows, SM_COUNT(rows));
}

Test(rules, know_an_error_page_by_a_whole_part_of_its_title)
{
    static const struct {
        const char *title;
        bool is_error;
    } rows[] = {
        {"Page not found – Shop", true},
        {"Shop | 404 Not Found", true},
        {"Error 404", true},
        {"Oops! That page can’t be found.", true},
        {"Seite nicht gefunden", true},
        {"Command not found", false},
        {"Peugeot 404", false},
        {"404", false},
        {"How to fix Page not found errors", false},
        {"FileNotFoundException", false},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        build(&(sketch_row){"/", .title = rows[i].title}, 1, SM_END_COMPLETE);
        cr_expect_eq(*csv_of("soft-404", 1) != '\0', rows[i].is_error, "%s", rows[i].title);
        clean_up();
    }
}

Test(rules, leave_later_pages_of_a_list_and_regional_versions_alone)
{
    const sketch_row site[] = {
        {"/", .links = "/1"},
        {"/1", .links = "/2"},
        {"/2", .links = "/3"},
        {"/3", .links = "/4"},
        {"/4", .links = "/news/"},
        {"/news/", .links = "/news/page/2/ /news/?page=3 /deep", .title = "News"},
        {"/news/page/2/", .title = "News"},
        {"/news/?page=3", .title = "News"},
        {"/more-news", .title = "News", WITH(.prev = AT("/news/"))},
        {"/deep", .title = "Deep",
         WITH(TEXT("same", 9), .h1 = SM_STR("H"), .description = SM_STR("D"))},
        {"/4?page=2", .title = "Deep",
         WITH(TEXT("same", 9), .h1 = SM_STR("H"), .description = SM_STR("D"))},
        {"/us", .title = "Hi", ALTERNATES(CODE("en-GB", "/gb"))},
        {"/gb", .title = "Hi", ALTERNATES(CODE("en-US", "/us"))},
    };
    static const expectation rows[] = {
        {"duplicate-titles", "2,Deep,/4?page=2\n2,Deep,/deep\n"},
        {"duplicate-h1", "2,H,/4?page=2\n2,H,/deep\n"},
        {"duplicate-descriptions", "2,D,/4?page=2\n2,D,/deep\n"},
        {"duplicate-content", "2,9,/4?page=2\n2,9,/deep\n"},
        {"deep-pages", "6,/deep\n"},
    };
    build(site, SM_COUNT(site), SM_END_COMPLETE);
    expect_lists(rows, SM_COUNT(rows));
}

/* Every page shares half of its bins with all others, as a template makes it. */
Test(rules, find_near_duplicates_among_many_pages_of_one_template)
{
    enum {
        PAGES = 5000,
        COPIES = 3,
        CHANGED_BINS = 4,
    };
    static char urls[PAGES][8];
    static char sketches[PAGES][SM_SKETCH_DIGITS + 1];
    static sm_page pages[PAGES];
    static sketch_row site[PAGES];
    unsigned seed = 1;
    for (size_t i = 0; i < PAGES; i++) {
        snprintf(urls[i], sizeof urls[i], "/%zu", i);
        for (size_t bin = 0; bin < SM_SKETCH_BINS; bin++) {
            bool is_shared = bin % 2 || (i < COPIES && bin / 2 / CHANGED_BINS != i);
            unsigned value = is_shared ? (unsigned)bin : (unsigned)rand_r(&seed);
            snprintf(&sketches[i][2 * bin], 3, "%02x", 1 + value % 255);
        }
        pages[i] = (sm_page){
            .content_hash = sm_str_of(urls[i]), .words = 500, .sketch = sm_str_of(sketches[i])};
        site[i] = (sketch_row){urls[i], .rest = &pages[i]};
    }
    build_audit(site, PAGES);
    expect_lists(&(expectation){"near-duplicates", "3,87,/0\n3,87,/1\n3,87,/2\n"}, 1);
}
