/* Single steps of the health policy that a simulation seldom meets. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "base/str.h"
#include "crawl/policy/health.h"
#include "crawl/policy/known_pages.h"

#define URL SM_STR("http://s/")

/* A page with a title of its own, which arrives at `now_us`. */
static sm_evidence page_at(int64_t now_us, uint32_t words, int64_t elapsed_us)
{
    char title[32];
    snprintf(title, sizeof title, "Title %ld", now_us);
    sm_page page = {.title = sm_str_of(title), .content_hash = SM_STR("0"), .words = words};
    sm_response response = {.status = 200, .latency_us = elapsed_us, .elapsed_us = elapsed_us};
    sm_evidence evidence = sm_evidence_of(&response, URL, now_us);
    sm_evidence_add_page(&evidence, &page);
    return evidence;
}

Test(probes, hold_no_page_whose_title_fits_its_url)
{
    static const struct {
        const char *url;
        const char *title;
        sm_verdict want;
    } rows[] = {
        {"http://s/std/struct.Vec.html", "Vec in std::vec", SM_VERDICT_ACCEPT},
        {"http://s/blog/our-first-post/", "Our First Post", SM_VERDICT_ACCEPT},
        {"http://s/vec/index.html", "std::vec", SM_VERDICT_ACCEPT},
        {"http://s/show.php?id=71", "Item 71", SM_VERDICT_ACCEPT},
        {"http://s/p/7", "Error 71", SM_VERDICT_HOLD},
        {"http://s/p/7", "Blocked: /p/7", SM_VERDICT_HOLD},
        {"http://s/about", "Back soon", SM_VERDICT_HOLD},
    };
    sm_health *health = sm_health_new();
    sm_evidence start = page_at(1000, 3000, 1);
    sm_health_observe(health, &start, URL);
    /* All are of one size, and longer than most notices. */
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_page page = {.url = sm_str_of(rows[i].url),
                        .title = sm_str_of(rows[i].title),
                        .content_hash = SM_STR("0"),
                        .words = 900};
        sm_evidence evidence = sm_evidence_of(&(sm_response){.status = 200}, page.url, 2000);
        sm_evidence_add_page(&evidence, &page);
        evidence.sent_us--;
        cr_expect_eq(sm_health_observe(health, &evidence, page.url), rows[i].want, "%s",
                     rows[i].title);
    }
    sm_health_free(health);
}

Test(probes, know_a_notice_that_began_after_they_were_called_for)
{
    sm_health *health = sm_health_new();
    int64_t now_us = 1000;
    sm_evidence start = page_at(now_us, 300, 1);
    cr_assert_eq(sm_health_observe(health, &start, URL), SM_VERDICT_ACCEPT);
    while (!sm_health_take_probe(health, &(bool){0})) {
        sm_evidence leaf = page_at(++now_us, 30, 500);
        cr_assert_eq(sm_health_observe(health, &leaf, URL), SM_VERDICT_HOLD);
        cr_assert_lt(now_us, 1200);
    }

    sm_health_plan_probe(health, &(bool){0});
    sm_evidence notice = page_at(++now_us, 4, 1);
    cr_assert_eq(sm_health_observe(health, &notice, URL), SM_VERDICT_HOLD);
    sm_evidence probe = page_at(now_us += 10, 4, 1);
    cr_expect_neq(sm_health_note_probe(health, &probe, &(sm_feedback){0}), SM_PROBE_DONE);
    cr_expect_eq(sm_health_review(health, &notice, URL, false, now_us), SM_VERDICT_REFUSED);
    sm_health_free(health);
}

Test(probes, retest_a_quick_page_only_if_it_is_unlike_the_slow_ones)
{
    for (uint32_t words = 5; words <= 50; words += 45) {
        sm_health *health = sm_health_new();
        sm_evidence start = page_at(100000, 300, 50000);
        sm_evidence quick = page_at(200000, words, 1000);
        sm_evidence slow = page_at(210000, 50, 50000);
        sm_health_observe(health, &start, URL);
        cr_assert_eq(sm_health_observe(health, &quick, URL), SM_VERDICT_HOLD);
        cr_assert_eq(sm_health_observe(health, &slow, URL), SM_VERDICT_HOLD);
        sm_evidence later = page_at(300000, 300, 50000);
        sm_health_observe(health, &later, URL);
        cr_assert_eq(sm_health_review(health, &slow, URL, true, 300000), SM_VERDICT_ACCEPT);
        cr_expect_eq(sm_health_review(health, &quick, URL, true, 300000),
                     words == 50 ? SM_VERDICT_ACCEPT : SM_VERDICT_RETEST);
        sm_health_free(health);
    }
}

Test(probes, retest_no_quick_page_if_a_good_one_was_once_as_quick)
{
    sm_health *health = sm_health_new();
    for (int64_t n = 0; n < 20; n++) {
        sm_evidence good = page_at(100000 + n, 300, n ? 50000 : 3000);
        sm_health_observe(health, &good, URL);
    }
    sm_evidence quick = page_at(200000, 5, 1000);
    sm_evidence later = page_at(300000, 300, 50000);
    cr_assert_eq(sm_health_observe(health, &quick, URL), SM_VERDICT_HOLD);
    sm_health_observe(health, &later, URL);
    cr_expect_eq(sm_health_review(health, &quick, URL, true, 300000), SM_VERDICT_ACCEPT);
    sm_health_free(health);
}

Test(probes, retest_no_page_for_being_spared_a_handshake_or_a_long_body)
{
    static const sm_response slow_ones[] = {
        {.status = 200, .setup_us = 80000, .latency_us = 160000, .elapsed_us = 160000},
        {.status = 200, .latency_us = 80000, .elapsed_us = 240000},
    };
    for (size_t i = 0; i < SM_COUNT(slow_ones); i++) {
        sm_health *health = sm_health_new();
        sm_evidence slow = sm_evidence_of(&slow_ones[i], URL, 300000);
        sm_evidence_add_page(&slow, &(sm_page){.content_hash = SM_STR("0"), .words = 300});
        sm_health_observe(health, &slow, URL);
        sm_evidence quick = page_at(400000, 5, 80000);
        cr_assert_eq(sm_health_observe(health, &quick, URL), SM_VERDICT_HOLD);
        sm_evidence later = page_at(700000, 300, 240000);
        sm_health_observe(health, &later, URL);
        cr_expect_eq(sm_health_review(health, &quick, URL, true, 700000), SM_VERDICT_ACCEPT);
        sm_health_free(health);
    }
}

Test(probes, pass_though_their_page_was_replaced_meanwhile)
{
    sm_health *health = sm_health_new();
    sm_evidence start = page_at(900, 300, 1);
    sm_evidence good = page_at(1000, 200, 1);
    sm_health_recall(health, &start, URL);
    sm_health_recall(health, &good, URL);
    sm_evidence same_again = good;
    sm_health_observe(health, &same_again, URL);
    int64_t now_us = 1000;
    while (!sm_health_take_probe(health, &(bool){0})) {
        sm_evidence leaf = page_at(++now_us, 30, 500);
        sm_health_observe(health, &leaf, URL);
        cr_assert_lt(now_us, 1200);
    }
    sm_health_plan_probe(health, &(bool){0});

    for (int i = 1; i < SM_GOOD_PAGES; i++) {
        sm_evidence other = page_at(++now_us, 300, 1);
        sm_health_recall(health, &other, URL);
    }
    cr_expect_eq(sm_health_note_probe(health, &good, &(sm_feedback){0}), SM_PROBE_DONE);
    sm_health_free(health);
}
