/* Google's robots.txt suite and the files of crawler-commons. */
#include <criterion/criterion.h>
#include <yajl/yajl_tree.h>

#include "base/utf8.h"
#include "parse/robots/robots.h"
#include "support/suite_data.h"

/* Each must give the opposite answer. docs/conformance/robots-and-sitemaps.md has the reasons. */
static const char *const departures[] = {
    /* /robots.txt is always allowed. */
    "stress/327748/1/6",
    "stress/369883/1/6",
    "stress/369883/1/10",
    "stress/860237/1/10",
    /* Escapes are normalised on both sides. */
    "correctness/non-ascii-paths/2/2",
    "correctness/non-ascii-paths/3/2",
    "correctness/non-ascii-paths/4/1",
    /* index.html does not stand for its folder. */
    "correctness/index-page/1/1",
};

static yajl_val member(yajl_val object, const char *key)
{
    yajl_val value = yajl_tree_get(object, (const char *[]){key, NULL}, yajl_t_any);
    cr_assert_not_null(value, "%s", key);
    return value;
}

static bool is_departure(const char *name)
{
    for (size_t i = 0; i < SM_COUNT(departures); i++) {
        if (strcmp(name, departures[i]) == 0)
            return true;
    }
    return false;
}

static sm_str target_of(const char *url)
{
    const char *slashes = strstr(url, "//");
    const char *host = slashes ? slashes + 2 : url;
    return sm_str_of(host + strcspn(host, "/"));
}

static void check_case(yajl_val item)
{
    sm_buf text = {0};
    for (sm_str latin1 = sm_str_of(member(item, "robotstxt")->u.string); latin1.len;)
        sm_buf_add_char(&text, (char)sm_utf8_next(&latin1));

    const char *name = member(item, "name")->u.string;
    bool want = (member(item, "allowed")->type == yajl_t_true) != is_departure(name);
    sm_robots *robots = sm_robots_parse(sm_buf_str(&text), member(item, "useragent")->u.string);
    cr_expect_eq(sm_robots_allows(robots, target_of(member(item, "url")->u.string)), want, "%s",
                 name);
    sm_robots_free(robots);
    sm_buf_deinit(&text);
}

Test(robots, google)
{
    sm_buf json = suite_data_load("robots", SM_STR("cases.json"));
    yajl_val cases = yajl_tree_parse(sm_buf_text(&json), NULL, 0);
    cr_assert(YAJL_IS_ARRAY(cases));
    cr_expect_eq(cases->u.array.len, 400);
    for (size_t i = 0; i < cases->u.array.len; i++)
        check_case(cases->u.array.values[i]);
    yajl_tree_free(cases);
    sm_buf_deinit(&json);
}

/* These files come without expectations; the ones here are model-labelled. */
static const struct {
    const char *file;
    const char *token;
    const char *allowed;   /* a target, or NULL */
    const char *forbidden; /* likewise */
    double crawl_delay_s;
    size_t sitemaps;
} files[] = {
    {"astore.amazon.com-robots.txt", "any", "/", NULL, 5, 0},
    {"crawl-delay-group-merging.txt", "mybot", "/login/", "/private/", 10, 0},
    {"crawl-delay-group-merging.txt", "yourbot", "/", "/login/", 0, 0},
    {"crawl-delay-group-merging.txt", "any", "/private/", NULL, 30, 0},
    {"directive-typos-robots.txt", "bota", "/useragent/", "/desallow/", 0, 0},
    {"directive-typos-robots.txt", "bota", "/", "/dissalow/", 0, 0},
    {"directive-typos-robots.txt", "botb", "/desallow/", "/useragent/", 0, 0},
    {"directive-typos-robots.txt", "botc", "/useragent/", "/useg-agent/", 0, 0},
    {"directive-typos-robots.txt", "botd", "/useg-agent/", "/useragent-no-colon/", 0, 0},
    {"dos-line-endings.txt", "any", "/", NULL, 1, 0},
    {"extended-standard-robots.txt", "bota", "/", NULL, 0, 0},
    {"extension-robots.txt", "mybot", "/secret/", "/private/", 0, 1},
    {"extensions-group-merging.txt", "mybot", "/", "/private/", 0, 0},
    {"extensions-group-merging.txt", "any", "/llms.txt", "/", 0, 0},
    {"format-errors-robots.txt", "bota", "/", "/whitespace-before-colon/", 0, 1},
    {"format-errors-robots.txt", "bota", "/no-colon-useragent/", "/no-colon/", 0, 1},
    {"format-errors-robots.txt", "botb", "/no-colon/", "/no-colon-useragent/", 0, 1},
    {"format-errors-robots.txt", "botc", "/whitespace-before-colon", "/", 0, 1},
    {"malformed-path.txt", "any", "/wiki/", "/wiki/Wikipedia_talk%3Mediation_Committee/", 0, 0},
    {"many-user-agents.txt", "OutfoxBot", NULL, "/", 0, 0},
    {"merge-rules.txt", "wget", "/foo/bar", "/tmp/bar", 0, 0},
    {"precedence-of-rules.txt", "testy", "/foo/bar", "/foo/baz", 0, 0},
    {"precedence-of-rules.txt", "wget", "/index.html", "/", 0, 0},
    {"relative-sitemap-robots.txt", "any", "/", "/files/", 0, 1},
    {"rfc9309-example-longest-match-robots.txt", "foobot", "/example/page/",
     "/example/page/disallowed.gif", 0, 0},
    {"rfc9309-example-rule-group-merging.txt", "examplebot", "/", "/baz", 0, 0},
    {"rfc9309-example-rule-group-merging.txt", "bazbot", "/foo", "/baz", 0, 0},
    {"rfc9309-example-simple-robots.txt", "any", "/publications/a.gif", "/a.gif", 0, 0},
    {"rfc9309-example-simple-robots.txt", "foobot", "/example/allowed.gif", "/", 0, 0},
    {"rfc9309-example-simple-robots.txt", "barbot", "/example/", "/example/page.html", 0, 0},
    {"rfc9309-example-simple-robots.txt", "quxbot", "/example/", NULL, 0, 0},
    {"robots-with-utf16be-bom.txt", "any", "/", "/a/output/print", 0, 1},
    {"robots-with-utf16le-bom.txt", "any", "/", "/a/output/print", 0, 1},
    {"robots-with-utf8-bom.txt", "any", "/", "/a/output/print", 0, 1},
    {"sitemap-robots-dedup.txt", "any", "/", NULL, 0, 2},
    {"sitemap-robots.txt", "any", "/", NULL, 0, 3},
    {"twitter.com-robots.txt", "msnbot", "/a", "/a/with_friends", 10, 0},
    {"twitter.com-robots.txt", "googlebot", "/a", "/a?b", 0, 0},
    {"wildcards.txt", "any", "/", "/gp/cart", 0, 8},
    {"www.flot.com-robots.txt", "any", "/", "/bitrix/", 0, 1},
};

/* A product token has no digits, so bot1 to bot4 become bota to botd. */
static void rename_numbered_bots(sm_buf *text)
{
    for (size_t i = 3; i < text->len; i++) {
        if (memcmp(text->data + i - 3, "bot", 3) == 0 && sm_is_digit(text->data[i]))
            text->data[i] += 'a' - '1';
    }
}

Test(robots, crawler_commons)
{
    for (size_t i = 0; i < SM_COUNT(files); i++) {
        const char *file = files[i].file;
        sm_buf text = suite_data_load("robots/crawler-commons", sm_str_of(file));
        rename_numbered_bots(&text);
        sm_robots *robots = sm_robots_parse(sm_buf_str(&text), files[i].token);
        if (files[i].allowed)
            cr_expect(sm_robots_allows(robots, sm_str_of(files[i].allowed)), "%s", file);
        if (files[i].forbidden)
            cr_expect_not(sm_robots_allows(robots, sm_str_of(files[i].forbidden)), "%s", file);
        cr_expect_eq(sm_robots_crawl_delay_s(robots), files[i].crawl_delay_s, "%s", file);
        cr_expect_eq(sm_robots_sitemaps(robots).count, files[i].sitemaps, "%s", file);
        sm_robots_free(robots);
        sm_buf_deinit(&text);
    }
}
