/* Single steps of the health policy that a simulation seldom meets. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "base/str.h"
#include "crawl/policy/health.h"

#define URL SM_STR("http://s/")

/* A page with a title of its own, which arrives at `now_us`. */
static sm_evidence page_at(int64_t now_us, uint32_t words, int64_t elapsed_us)
{
    char title[32];
    snprintf(title, sizeof title, "Title %ld", now_us);
    sm_page page = {.title = sm_str_of(title), .content_hash = SM_STR("0"), .words = words};
    sm_evidence evidence =
        sm_evidence_of(&(sm_response){.status = 200, .elapsed_us = elapsed_us}, URL, now_us);
    sm_evidence_add_page(&evidence, &page);
    return evidence;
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

    sm_evidence notice = page_at(++now_us, 4, 1);
    cr_assert_eq(sm_health_observe(health, &notice, URL), SM_VERDICT_HOLD);
    sm_evidence probe = page_at(now_us += 10, 4, 1);
    cr_expect_neq(sm_health_note_probe(health, &probe, &(sm_feedback){0}), SM_PROBE_DONE);
    cr_expect_eq(sm_health_review(health, &notice, URL, false, now_us), SM_VERDICT_REFUSED);
    sm_health_free(health);
}
