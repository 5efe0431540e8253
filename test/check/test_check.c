/* A check as a writer, fed with records in place of a crawl. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "base/str.h"
#include "sitemapper/check.h"

#define SITE "https://site.test"

static sm_config config;
static sm_check_options options;
static sm_check *check;
static sm_writer writer;

static void begin(void)
{
    sm_config_init(&config);
    config.fragments = true;
    cr_assert_eq(sm_check_new(&config, &options, &check, NULL), SM_OK);
    writer = sm_check_writer(check);
    cr_assert_eq(writer.ops->start(writer.self, &(sm_crawl_info){0}, NULL), SM_OK);
    sm_seed start = {.kind = SM_SEED_START, .url = SM_STR(SITE "/")};
    cr_assert_eq(writer.ops->seed(writer.self, NULL, &start, NULL), SM_OK);
}

static void end(void)
{
    sm_check_free(check);
    sm_config_deinit(&config);
}

TestSuite(check, .init = begin, .fini = end);

static void feed(const char *url, sm_page page)
{
    page.url = sm_str_of(url);
    page.found_on = SM_STR(SITE "/");
    page.content_type = SM_STR("text/html");
    page.status = page.status ? page.status : 200;
    cr_assert_eq(writer.ops->page(writer.self, NULL, &page, NULL), SM_OK);
}

static const sm_check_result *finish(void)
{
    cr_assert_null(sm_check_result_of(check));
    sm_stats stats = {.ending = SM_END_COMPLETE};
    cr_assert_eq(writer.ops->finish(writer.self, &stats, NULL), SM_OK);
    return sm_check_result_of(check);
}

Test(check, a_verdict_does_not_depend_on_which_page_came_first)
{
    const sm_str anchors[] = {SM_STR("z"), SM_STR("a b"), SM_STR("100%25")};
    const sm_reference references[] = {
        {SM_STR(SITE "/p"), SM_STR("a%20b"), .line = 1},
        {SM_STR(SITE "/p"), SM_STR("100%25"), .line = 2},
        {SM_STR(SITE "/p"), SM_STR("Z"), .line = 3},
        {SM_STR(SITE "/p"), SM_STR("%74op"), .line = 4},
    };
    sm_page linking = {.references = references, .reference_count = SM_COUNT(references)};
    feed(SITE "/earlier", linking);
    feed(SITE "/p", (sm_page){.anchors = anchors, .anchor_count = SM_COUNT(anchors)});
    feed(SITE "/later", linking);

    const sm_check_result *result = finish();
    cr_assert_eq(result->problem_count, 1);
    const sm_problem *problem = &result->problems[0];
    cr_expect(sm_str_equal(problem->url, SM_STR(SITE "/p#Z")));
    cr_assert_eq(problem->place_count, 2);
    cr_expect_str_eq(problem->places[0].page, SITE "/earlier");
    cr_expect_str_eq(problem->places[1].page, SITE "/later");
    cr_expect_eq(problem->places[1].line, 3);
}

Test(check, links_come_back_whole_from_the_scratch_file)
{
    enum {
        PAGES = 50000
    };
    for (uint32_t i = 0; i < PAGES; i++) {
        char url[64];
        snprintf(url, sizeof url, SITE "/%05u", i);
        const sm_reference references[] = {
            {SM_STR(SITE "/gone"), .text = sm_str_of(url), .line = i},
            {SM_STR(SITE "/last"), .text = SM_STR("Fine")},
        };
        feed(url, (sm_page){.references = references, .reference_count = SM_COUNT(references)});
    }
    feed(SITE "/gone", (sm_page){.status = 404, .error_kind = SM_STR("http")});
    feed(SITE "/last", (sm_page){0});

    const sm_check_result *result = finish();
    cr_assert_eq(result->problem_count, 1);
    cr_assert_eq(result->problems[0].place_count, PAGES);
    const sm_place *places = result->problems[0].places;
    uint32_t whole = 0;
    for (uint32_t i = 0; i < PAGES; i++)
        whole += places[i].line == i && strcmp(places[i].page, places[i].text) == 0;
    cr_expect_eq(whole, PAGES);
}

Test(check, a_loop_that_no_record_names_is_broken)
{
    const sm_reference link = {.url = SM_STR(SITE "/a")};
    feed(SITE "/", (sm_page){.references = &link, .reference_count = 1});
    feed(SITE "/a", (sm_page){.status = 302, .redirect = SM_STR(SITE "/b")});
    feed(SITE "/b", (sm_page){.status = 302, .redirect = SM_STR(SITE "/a")});
    cr_expect_eq(finish()->counts[SM_PROBLEM_BROKEN], 1);
}
