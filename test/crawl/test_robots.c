#include "crawl/trial.h"

// clang-format off
static const char home[] =
    LINK("/shop/") LINK("/shop/cart") LINK("/Shop/cart") LINK("/shop/sale/hats") LINK("/find?q=a");
static const char everything[] = "/ /shop/ /shop/cart /Shop/cart /shop/sale/hats /find?q=a";

Test(robots, decides_what_is_requested)
{
    static const struct {
        const char *rules;
        const char *asked;
    } rows[] = {
        {"User-agent: *\nDisallow: /shop/\nAllow: /shop/sale\nAllow: /shop/$\nDisallow: /*?q=",
         "/ /shop/ /Shop/cart /shop/sale/hats"},
        {"User-agent: *\nDisallow: /shop\nAllow: /shop\n", everything},
        {"User-agent: another\nDisallow: /\n", everything},
        {"\uFEFFuser-agent: SITEMAPPER\r\rUser-agent: another\rSitemap: {site}/map\r"
         "Disallow: /shop\rUser-agent: *\rDisallow: /Shop\rUser-agent: sitemapper\rDisallow: /find",
         "/ /Shop/cart"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        expect_crawl(ROUTES({"/", .body = home},
                            {"/robots.txt", .body = rows[i].rules, TYPE("text/plain")},
                            OTHERS_EXIST), rows[i].asked);
}

Test(robots, accounts_once_for_each_url_it_forbids)
{
    trial *t = trial_new(ROUTES({"/robots.txt", .body = "User-agent: *\nDisallow: /shop/cart"},
                                {"*", .body = home}), NULL);
    trial_run(t, "/");
    expect_skipped(t, "/shop/cart", "robots");
    cr_expect_eq(t->stats.skipped[SM_SKIP_ROBOTS], 1);
    cr_expect_eq(t->stats.crawled, 5);
    cr_expect_eq(t->stats.discovered, 6);
    trial_free(t);
}

Test(robots, is_found_through_redirects_and_codings)
{
    trial *t = trial_new(ROUTES({"/", .body = home},
                                {"/robots.txt", MOVED(301, "{other}/rules")}, OTHERS_EXIST),
                         ROUTES({"/rules", .body = "User-agent: *\nDisallow: /shop",
                                 .packing = "g", .headers = "Content-Encoding: gzip\r\n"}));
    trial_run(t, "/");
    expect_asked(t, "/ /Shop/cart /find?q=a");
    trial_free(t);
}

Test(robots, that_is_refused_allows_everything)
{
    expect_crawl(ROUTES({"/", .body = home},
                        {"/robots.txt", .status = 403, .body = "User-agent: *\nDisallow: /"},
                        OTHERS_EXIST), everything);
}

Test(robots, that_forbids_the_start_or_cannot_be_read_ends_the_crawl)
{
    static const route rows[] = {
        {"/robots.txt", .body = "User-agent: *\nDisallow: /"},
        {"/robots.txt", .status = 500},
        {"/robots.txt", .raw = true},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        trial *t = trial_new(ROUTES(rows[i], OTHERS_EXIST), NULL);
        t->config.retries = 0;
        trial_prepare(t, "/");
        trial_finish(t);
        cr_expect_eq(t->status, SM_ERR_NO_SITE, "row %zu", i);
        cr_expect_not_null(strstr(t->error.message, "robots.txt"), "%s", t->error.message);
        expect_asked(t, "");
        trial_free(t);
    }
}

Test(robots, can_be_ignored)
{
    trial *t = trial_new(ROUTES({"/", .body = home},
                                {"/robots.txt", .body = "User-agent: *\nDisallow: /"},
                                OTHERS_EXIST), NULL);
    t->config.ignore_robots = true;
    trial_run(t, "/");
    expect_asked(t, everything);
    trial_free(t);
}
// clang-format on
