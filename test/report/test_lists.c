/* Each list, as CSV, on a sketched crawl. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "analyse/report/tables.h"
#include "kit.h"

TestSuite(lists, .fini = clean_up);

Test(lists, follow_links_through_redirects)
{
    static const sketch_row site[] = {
        {"/", .links = "/a /gone /old /older /into /fine"},
        {"/a", .links = "/older /self"},
        {"/gone", .status = 404},
        {"/old", .redirect = "/gone"},
        {"/older", .redirect = "/old"},
        {"/into", .redirect = "/pong"},
        {"/pong", .redirect = "/ping"},
        {"/ping", .redirect = "/pong", .error = "redirect_loop"},
        {"/self", .redirect = "/self", .error = "redirect_loop"},
        {"/fine", .redirect = "/a"},
    };
    static const expectation rows[] = {
        {"broken", "2,404,http,/gone,/old /older,/,/gone,content\n"
                   "2,404,http,/gone,/old /older,/a,/older,content\n"
                   "1,301,redirect_loop,/ping,/pong /into,/,/into,content\n"
                   "1,301,redirect_loop,/self,,/a,/self,content\n"},
        {"redirect-chains", "2,404,/older,/old\n2,404,/older,/gone\n"},
        {"redirect-loops", "2,/ping,/pong\n2,/ping,/ping\n1,/self,/self\n"},
        {"statuses", "200,2\n301,7\n404,1\n"},
        {"click-depths", "0,1\n1,8\n2,1\n"},
        {"orphans", ""},
    };
    build(site, SM_COUNT(site), SM_END_COMPLETE);
    expect_lists(rows, SM_COUNT(rows));
}

Test(lists, compare_the_sitemap_with_the_links)
{
    static const sketch_row site[] = {
        {"/", .links = "/unlisted /hidden /copy /file /moved /private", .listed = true},
        {"/unlisted", .title = "Unlisted"},
        {"/hidden", .robots = "noindex"},
        {"/copy", .canonical = "/"},
        {"/file", .type = "application/pdf"},
        {"/moved", .redirect = "/", .listed = true},
        {"/private", .skip = SM_SKIP_ROBOTS, .listed = true},
        {"/island1", .links = "/island2 /", .listed = true},
        {"/island2", .links = "/island1", .listed = true},
        {"/gone", .status = 410, .listed = true},
    };
    static const expectation rows[] = {
        {"orphans", "1,200,/island1\n1,200,/island2\n0,410,/gone\n"},
        {"not-in-sitemap", "1,/unlisted\n"},
        {"bad-sitemap-entries",
         "redirects,301,/moved\nforbidden by robots.txt,,/private\nbroken,410,/gone\n"},
        {"click-depths", "0,1\n1,5\n,3\n"},
        {"noindex", "1,/hidden\n"},
        {"skip-reasons", "robots,1\n"},
        {"skipped", "robots,1,/private,\n"},
    };
    build(site, SM_COUNT(site), SM_END_COMPLETE);
    expect_lists(rows, SM_COUNT(rows));
}

Test(lists, name_pages_in_order_whichever_came_first)
{
    static const sketch_row site[] = {
        {"/", .links = "/z /a"},
        {"/z", .links = "/gone", .title = "T"},
        {"/a", .links = "/gone", .title = "T"},
        {"/gone", .status = 404},
    };
    static const expectation rows[] = {
        {"broken", "2,404,http,/gone,,/a,/gone,content\n2,404,http,/gone,,/z,/gone,content\n"},
        {"duplicate-titles", "2,T,/a\n2,T,/z\n"},
    };
    build(site, SM_COUNT(site), SM_END_COMPLETE);
    expect_lists(rows, SM_COUNT(rows));
}

Test(lists, find_a_canonical_that_was_never_requested)
{
    static const sketch_row site[] = {
        {"/", .links = "/a /b /pending"},
        {"/a", .canonical = "/typo"},
        {"/b", .canonical = "/pending"},
    };
    build(site, SM_COUNT(site), SM_END_COMPLETE);
    expect_lists(&(expectation){"conflicts", "nothing links to the canonical,/a,/typo\n"}, 1);
}

Test(lists, find_faults_in_titles)
{
    static const sketch_row site[] = {
        {"/", .title = "=Shop"},
        {"/twin", .title = "=Shop", .canonical = "/twin"},
        {"/copy", .title = "=Shop", .canonical = "/"},
        {"/gone", .title = "=Shop", .status = 404},
        {"/empty", .title = ""},
        {"/empty2", .title = ""},
        {"/none", .status = 200},
        {"/image", .type = "image/png"},
    };
    static const expectation rows[] = {
        {"duplicate-titles", "2,\"'=Shop\",/\n2,\"'=Shop\",/twin\n"},
        {"missing-titles", "0,/empty\n0,/empty2\n0,/none\n"},
    };
    build(site, SM_COUNT(site), SM_END_COMPLETE);
    expect_lists(rows, SM_COUNT(rows));
}

Test(lists, name_each_conflict)
{
    static const sketch_row site[] = {
        {"/", .canonical = "/"},
        {"/1", .robots = "none", .listed = true},
        {"/2", .robots = "noindex", .canonical = "/"},
        {"/3", .canonical = "/gone"},
        {"/4", .canonical = "/moved"},
        {"/5", .canonical = "/1"},
        {"/6", .canonical = "/private"},
        {"/7", .canonical = "/fine"},
        {"/8", .canonical = "/", .listed = true},
        {"/fine", .canonical = "/"},
        {"/gone", .status = 404},
        {"/moved", .redirect = "/"},
        {"/private", .skip = SM_SKIP_ROBOTS},
    };
    static const expectation rows[] = {
        {"conflicts", "\"noindex, yet in the sitemap\",/1,\n"
                      "canonical is broken,/3,/gone\n"
                      "canonical redirects,/4,/moved\n"
                      "canonical is noindex,/5,/1\n"
                      "canonical is forbidden by robots.txt,/6,/private\n"
                      "canonical names another canonical,/7,/fine\n"
                      "\"not canonical, yet in the sitemap\",/8,/\n"},
    };
    build(site, SM_COUNT(site), SM_END_COMPLETE);
    expect_lists(rows, SM_COUNT(rows));
}

Test(lists, rank_pages_and_hosts)
{
    static const sketch_row site[] = {
        {"/", .links = "/a https://x.test/1 https://y.test/ https://x.test/2", .ms = 5, .bytes = 9},
        {"/a", .links = "/b https://x.test/1", .ms = 70, .bytes = 9},
        {"/b", .links = "/a", .ms = 6, .bytes = 5000000000},
    };
    static const expectation rows[] = {
        {"slowest", "70,/a\n6,/b\n5,/\n"},
        {"largest", "5000000000,/b\n9,/\n9,/a\n"},
        {"deepest", "2,/b\n1,/a\n0,/\n"},
        {"in-links", "2,/a\n1,/b\n0,/\n"},
        {"pagerank", "0.4864865,2,1,/a\n0.4635135,1,2,/b\n0.05,0,0,/\n"},
        {"external-hosts", "3,2,x.test\n1,1,y.test\n"},
    };
    build(site, SM_COUNT(site), SM_END_COMPLETE);
    expect_lists(rows, SM_COUNT(rows));
}

Test(lists, cut_short_begin_as_in_full)
{
    enum {
        PAGES = 3000
    };
    static char urls[PAGES][16];
    static sketch_row site[PAGES];
    for (unsigned i = 0; i < PAGES; i++) {
        snprintf(urls[i], sizeof urls[i], "/%u", i);
        site[i] = (sketch_row){urls[i], .ms = i * 7919 % 1009};
    }
    build(site, PAGES, SM_END_COMPLETE);
    char *full = strdup(csv_of("slowest", SIZE_MAX));
    for (size_t limit = 1; limit < PAGES; limit *= 3) {
        sm_str head = sm_str_of(csv_of("slowest", limit));
        cr_expect(sm_str_starts_with(sm_str_of(full), head), "%zu rows", limit);
        size_t lines = 0;
        for (size_t i = 0; i < head.len; i++)
            lines += head.ptr[i] == '\n';
        cr_expect_eq(lines, limit);
    }
    free(full);
}

Test(lists, as_text_are_tidy_and_masked)
{
    static const sketch_row site[] = {
        {"/", .links = "/a /b", .title = "\033[2Jsame\n"},
        {"/a", .title = "\033[2Jsame\n"},
        {"/b", .skip = SM_SKIP_LIMIT},
    };
    build(site, SM_COUNT(site), SM_END_MAX_PAGES);
    sm_report_plan plan = sm_report_whole_plan(SM_REPORT_TEXT);
    const char *report = render(&plan);
    static const char *const parts[] = {
        "Crawl of /\n  URLs   2 crawled, 0 failed, 1 skipped\n  Links  2 internal, 0 external\n",
        "\nThis crawl is incomplete: it reached --max-pages.\n",
        "\n  warning          1  duplicate-titles ",
        "\nNot looked at without --audit: broken images, scripts and style sheets;",
        "\nDuplicate titles: 1 (warning)\n  Several pages have one title",
        "\n  pages  title\n      2  ?[2Jsame?\n           on /\n",
        "\nNone found: start page closed to search engines; broken internal links; redirect loops;",
    };
    for (size_t i = 0; i < SM_COUNT(parts); i++)
        cr_expect_not_null(strstr(report, parts[i]), "no %s in %s", parts[i], report);
}

Test(lists, as_text_cut_a_long_title_between_characters)
{
    sm_buf title = {0};
    for (int i = 0; i < 100; i++)
        sm_buf_add_text(&title, "日");
    const sketch_row site[] = {{"/", .title = sm_buf_text(&title)}, {"/a", .title = title.data}};
    build(site, SM_COUNT(site), SM_END_COMPLETE);
    sm_report_plan plan = sm_report_whole_plan(SM_REPORT_TEXT);
    plan.rows = 10;
    cr_expect_not_null(strstr(render(&plan), "日...\n"));
    sm_buf_deinit(&title);
}

Test(lists, of_an_empty_crawl_are_empty)
{
    build(NULL, 0, SM_END_NO_START_PAGE);
    sm_report_plan plan = sm_report_whole_plan(SM_REPORT_JSON);
    for (size_t i = 0; i < plan.table_count; i++)
        cr_expect_str_empty(csv_of(sm_report_table_at(i)->name, 1));
    cr_expect_not_null(strstr(render(&plan), "\"complete\":false,\"ending\":\"no_start_page\""));
}
