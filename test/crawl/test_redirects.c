#include "crawl/trial.h"

// clang-format off
Test(redirects, give_each_hop_a_record_at_the_same_depth)
{
    trial *t = trial_new(ROUTES({"/", .body = LINK("/manual")},
                                {"/manual", MOVED(302, "/v3/book")},
                                {"/v3/book", MOVED(308, "book/#contents")},
                                {"/v3/book/", .body = LINK("preface")},
                                OTHERS_EXIST), NULL);
    trial_run(t, "/");
    expect_asked(t, "/ /manual /v3/book /v3/book/ /v3/book/preface");
    expect_record(t, "/v3/book", "'status':308,'depth':1,'foundOn':'{site}/manual'");
    expect_record(t, "/v3/book", "'redirect':'{site}/v3/book/'");
    expect_record(t, "/v3/book/preface", "'depth':2");
    trial_free(t);
}

Test(redirects, to_a_known_page_do_not_fetch_it_again)
{
    expect_crawl(ROUTES({"/", .body = LINK("/old") LINK("/older") LINK("/new") LINK("/home")},
                        {"/old", MOVED(301, "/new")}, {"/older", MOVED(307, "/old")},
                        {"/home", MOVED(303, "/")}, OTHERS_EXIST),
                 "/ /old /older /new /home");
}

Test(redirects, pass_scope_and_robots_rules_like_links)
{
    trial *t = trial_new(ROUTES({"/", .body = LINK("/partner") LINK("/account")},
                                {"/partner", MOVED(302, "{other}/welcome")},
                                {"/account", MOVED(302, "/staff/door")},
                                {"/robots.txt", .body = "User-agent: *\nDisallow: /staff"},
                                OTHERS_EXIST), ROUTES(OTHERS_EXIST));
    trial_run(t, "/");
    expect_asked(t, "/ /partner /account");
    expect_record(t, "/partner", "'redirect':'{other}/welcome'");
    expect_skipped(t, "/staff/door", "robots");
    cr_expect_eq(t->other.log.len, 0, "another site was asked for something");
    trial_free(t);
}

Test(redirects, of_the_start_url_adopt_the_new_site)
{
    trial *t = trial_new(ROUTES({"/", MOVED(301, "{other}/")}),
                         ROUTES({"/", .body = LINK("/inner")}, OTHERS_EXIST));
    trial_run(t, "/");
    cr_expect_not_null(strstr(sm_buf_text(&t->other.log), "GET /inner\n"));
    cr_expect_eq(t->stats.crawled, 3);
    expect_message(t, "127.0.0.2");
    trial_free(t);
}

Test(redirects, in_a_loop_blame_the_hop_that_closes_it)
{
    trial *t = trial_new(ROUTES({"/", .body = LINK("/one") LINK("/self")},
                                {"/one", MOVED(302, "/two")}, {"/two", MOVED(302, "/three")},
                                {"/three", MOVED(302, "/one")}, {"/self", MOVED(301, "/self")}),
                         NULL);
    trial_run(t, "/");
    expect_asked(t, "/ /one /two /three /self");
    expect_record(t, "/two", "'error':null");
    expect_record(t, "/three", "'error':{'kind':'redirect_loop'");
    expect_record(t, "/self", "'error':{'kind':'redirect_loop'");
    trial_free(t);
}
// clang-format on
