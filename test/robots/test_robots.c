#include <criterion/criterion.h>
#include <stdlib.h>

#include "robots/naive.h"

#define ALL "User-agent: *\n"
#define US  "User-agent: sitemapper\n"

typedef struct row {
    sm_str text;
    const char *allowed; /* targets, separated by spaces */
    const char *forbidden;
} row;

#define ROW(text, allowed, forbidden)                                                              \
    {                                                                                              \
        SM_STR_INIT(text), allowed, forbidden                                                      \
    }

static void expect_verdict(const sm_robots *robots, const char *targets, bool want, sm_str text)
{
    for (sm_str rest = sm_str_of(targets); rest.len;) {
        sm_str target = sm_str_cut(&rest, ' ');
        cr_expect_eq(sm_robots_allows(robots, target), want, "%.*s under %.*s",
                     SM_STR_ARG(sm_str_take(target, 99)), SM_STR_ARG(sm_str_take(text, 99)));
    }
}

static void expect_rows(const row *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sm_robots *robots = sm_robots_parse(rows[i].text, "sitemapper");
        expect_verdict(robots, rows[i].allowed, true, rows[i].text);
        expect_verdict(robots, rows[i].forbidden, false, rows[i].text);
        sm_robots_free(robots);
    }
}

Test(robots, picks_and_merges_groups)
{
    static const row rows[] = {
        {{NULL, 0}, "/", ""},
        ROW("Disallow: /", "/", ""),
        ROW(ALL "Disallow: /a\n" US "Disallow: /b", "/a", "/b"),
        ROW(ALL "Disallow: /\n" US, "/", ""),
        ROW(US "Disallow:\n" ALL "Disallow: /", "/", ""),
        ROW(US "Disallow: /a\n" ALL "Disallow: /b\n" US "Disallow: /c", "/b", "/a /c"),
        ROW(US "\nSitemap: /s\nCrawl-delay: 1\nUser-agent: x\nDisallow: /a", "/", "/a"),
        ROW("User-agent: SiteMapper/2.0 (bot)\nDisallow: /", "", "/"),
        ROW("User-agent: site\nUser-agent: sitemapper-pro\nUser-agent: *bot\nDisallow: /", "/", ""),
    };
    expect_rows(rows, SM_COUNT(rows));
}

Test(robots, matches_patterns)
{
    static const row rows[] = {
        ROW(ALL "Disallow: /", "/robots.txt", "/ /robots.txt?x"),
        ROW(ALL "Disallow: /a\nAllow: /a/b\nDisallow: /a/b/c", "/A /a/b /b/a", "/ab /a/b/c"),
        ROW(ALL "Allow: /t\nDisallow: /t", "/t", ""),
        ROW(ALL "Disallow: /\nAllow: /$", "/", "/a /?"),
        ROW(ALL "Disallow: *.gif$", "/a.gif?x /a.gifs", "/a.gif /a.gif.gif"),
        ROW(ALL "Disallow: /*?*sort=", "/sort=? /a?b", "/?sort= /a?b&sort=1"),
        ROW(ALL "Disallow: /ab*bc$", "/abc", "/abbc"),
        ROW(ALL "Disallow: admin", "/admin", ""),
    };
    expect_rows(rows, SM_COUNT(rows));
}

Test(robots, compares_paths_however_they_are_escaped)
{
    static const row rows[] = {
        ROW(ALL "Disallow: /caf\u00e9", "/cafe", "/caf%C3%A9 /caf%c3%a9"),
        ROW(ALL "Disallow: /%7ejoe\nDisallow: /~ann", "", "/~joe /%7Ejoe /%7eann"),
        ROW(ALL "Disallow: /a%2fb\nDisallow: /c/d", "/a/b /c%2Fd", "/a%2Fb"),
        ROW(ALL "Disallow: /a%2A\nDisallow: /b%24\nDisallow: /c$d", "/ax /b /c", "/a* /b$x /c$d"),
        ROW(ALL "Disallow: /my files\nDisallow: /?q='", "/my", "/my%20files /?q=%27"),
        ROW(ALL "Disallow: /a%3M\nDisallow: /b*%", "/b", "/a%3M /b%20"),
    };
    expect_rows(rows, SM_COUNT(rows));
}

Test(robots, reads_files_as_people_write_them)
{
    static const row rows[] = {
        ROW("\uFEFFUSER-AGENT : * # all\r\n\r\n\tdisallow :/a # why\rDisallow: /b", "/", "/a /b"),
        ROW("useragent *\nDissallow: /a\ndisallow /b\ndisallow /c:d", "/c", "/a /b /c:d"),
        ROW("User agent: *\nDisallow / for now\nDisallow\n", "/", ""),
        ROW(ALL "\0\xFF\nDisallow: /a", "/", "/a"),
        ROW("\xFF\xFEu\0s\0e\0r\0a\0g\0e\0n\0t\0:\0*\0\n\0d\0i\0s\0a\0l\0l\0o\0w\0:\0/\0\xE9\0",
            "/", "/%C3%A9"),
        ROW("<html><body>Not found</body></html>", "/", ""),
    };
    expect_rows(rows, SM_COUNT(rows));
}

Test(robots, takes_the_crawl_delay_of_its_own_group)
{
    static const struct {
        const char *text;
        double want_s;
    } rows[] = {
        {ALL "Crawl-delay: 2", 2},
        {ALL "Disallow: /a\ncrawl-delay: 0.25 # s", 0.25},
        {ALL "Crawl-delay: 1,5 seconds", 1.5},
        {ALL "Crawl-delay: -1\nCrawl-delay: nan", 0},
        {ALL "Crawl-delay: 5\nCrawl-delay: 1", 5},
        {"Crawl-delay: 5\n" ALL, 0},
        {ALL "Crawl-delay: 9\n" US "Disallow: /a", 0},
        {US "User-agent: x\nCrawl-delay: 3", 3},
        {ALL "Crawl-delay: 1\nUser-agent: x\nCrawl-delay: 60", 1},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_robots *robots = sm_robots_parse(sm_str_of(rows[i].text), "sitemapper");
        cr_expect_eq(sm_robots_crawl_delay_s(robots), rows[i].want_s, "%s", rows[i].text);
        sm_robots_free(robots);
    }
}

Test(robots, lists_sitemaps_from_any_group)
{
    sm_robots *robots = sm_robots_parse(SM_STR("Sitemap: https://a.test/A.xml # main\nSitemap:\n"
                                               "User-agent: x\nsitemap:/b.xml\nhttps://a.test/\n"
                                               "https://a.test/sitemap.xml"),
                                        "sitemapper");
    sm_list sitemaps = sm_robots_sitemaps(robots);
    cr_assert_eq(sitemaps.count, 3);
    cr_expect_str_eq(sitemaps.items[0], "https://a.test/A.xml");
    cr_expect_str_eq(sitemaps.items[1], "/b.xml");
    cr_expect_str_eq(sitemaps.items[2], "https://a.test/sitemap.xml");
    sm_robots_free(robots);
}

Test(robots, drops_the_line_that_the_size_limit_cuts)
{
    sm_buf text = {0};
    sm_str before_cut = SM_STR("\nDisallow: /a\nDisallow: /");
    sm_buf_printf(&text, ALL "%*s", (int)(SM_ROBOTS_MAX_BYTES - strlen(ALL) - before_cut.len), "#");
    sm_buf_add(&text, before_cut);
    sm_buf_add_text(&text, "b\nDisallow: /c\n");
    expect_rows(&(row){sm_buf_str(&text), "/ /b /c", "/a"}, 1);
    sm_buf_deinit(&text);
}

/* 20,000 rules that end in one of `numbers`, and a target of 4,000 a's between `before` and
 * `after`. */
static bool allows_long_target(const char *pattern, int numbers, const char *before,
                               const char *after)
{
    sm_buf text = {0};
    sm_buf_add_text(&text, ALL);
    for (int i = 0; i < 20000; i++)
        sm_buf_printf(&text, "Disallow: %s%d$\n", pattern, i % numbers);
    sm_robots *robots = sm_robots_parse(sm_buf_str(&text), "sitemapper");

    sm_buf_reset(&text);
    sm_buf_add_text(&text, before);
    memset(sm_buf_push(&text, 4000), 'a', 4000);
    sm_buf_add_text(&text, after);
    bool allowed = sm_robots_allows(robots, sm_buf_str(&text));
    sm_robots_free(robots);
    sm_buf_deinit(&text);
    return allowed;
}

Test(robots, copes_with_many_wildcards)
{
    cr_expect(allows_long_target("/*a*a*a*a*a*a*a*a*a*a*a*a*b", 20000, "/", ""));
    cr_expect(allows_long_target("/*a*a*a*a*a*a*a*a*a*a*a*a*b", 20000, "/b777", ""));
    cr_expect_not(allows_long_target("/*a*a*a*a*a*a*a*a*a*a*a*a*b", 20000, "/", "b777"));
    cr_expect(allows_long_target("/*a*a*a*b*", 9, "/", ""));
    cr_expect(allows_long_target("/*?filter=", 20000, "/?filter=x", ""));
}

Test(robots, forbids_a_target_that_rules_are_built_to_stall_on)
{
    sm_buf text = {0};
    sm_buf_add_text(&text, ALL);
    for (unsigned bits = 0; bits < 1 << 14; bits++) {
        sm_buf_add_text(&text, "Disallow: /*aaab");
        for (unsigned i = 0; i < 14; i++)
            sm_buf_add_text(&text, bits >> i & 1 ? "*a" : "*b");
        sm_buf_add_char(&text, '\n');
    }
    char target[4000] = "/";
    memset(target + 1, 'a', sizeof target - 3);
    target[sizeof target - 2] = 'b';
    expect_rows(&(row){sm_buf_str(&text), "/aaab", target}, 1);
    sm_buf_deinit(&text);
}

Test(robots, agrees_with_a_naive_matcher)
{
    unsigned seed = 9309;
    size_t disagreements = 0;
    for (size_t round = 0; round < 30000; round++) {
        char dice[120];
        for (size_t i = 0; i < sizeof dice; i++)
            dice[i] = (char)(rand_r(&seed) % 128);
        disagreements += !agrees_with_naive((sm_str){dice, round % sizeof dice});
    }
    cr_expect_eq(disagreements, 0);
}
