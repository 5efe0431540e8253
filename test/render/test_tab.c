#include <criterion/criterion.h>

#include "render/scripted_tab.h"

static scripted_tab s;

static void set_up(void)
{
    scripted_init(&s);
}

static void tear_down(void)
{
    scripted_deinit(&s);
}

TestSuite(tab, .init = set_up, .fini = tear_down);

static void pass_seconds(int seconds)
{
    for (int i = 0; i < seconds; i++) {
        s.host.now_us += SM_US_PER_S;
        sm_tab_tick(&s.tab);
    }
}

static sm_subrequest *fetch_data(void)
{
    scripted_send(&s, "Network.requestWillBeSent", SM_STR("'requestId':'N','type':'Fetch'"));
    scripted_send(&s, "Fetch.requestPaused",
                  SM_STR("'requestId':'R','networkId':'N','resourceType':'XHR',"
                         "'request':{'method':'GET','url':'http://a/data'}"));
    scripted_send(&s, NULL, SM_STR("'result':{'value':{}}"));
    return s.host.requests;
}

static void end_step(bool has_links)
{
    cr_assert(s.tab.awaited_id, "no step was asked for");
    scripted_send(&s, NULL,
                  has_links
                      ? SM_STR("'result':{'value':{'location':'l','html':'h','hasLinks':true}}")
                      : SM_STR("'result':{'value':{'location':'l','html':'h'}}"));
}

Test(tab, waiting_for_a_turn_is_not_held_against_a_page)
{
    fetch_data();
    pass_seconds(1000);
    cr_expect_eq(s.tab.state, SM_TAB_SETTLING);
    cr_expect_eq(s.tab.awaited_id, 0);
}

Test(tab, a_page_with_links_does_not_wait_long_for_a_request_that_is_held_open)
{
    sm_subrequest *request = fetch_data();
    request->sent_us = s.host.now_us;
    pass_seconds(9);
    cr_expect_eq(s.tab.awaited_id, 0);
    pass_seconds(1);
    end_step(true);
    cr_expect(s.host.finished && request->is_unwanted && s.page.warnings.len);
}

Test(tab, a_page_without_links_waits_for_a_slow_reply_until_its_time_is_up)
{
    fetch_data()->sent_us = s.host.now_us;
    pass_seconds(10);
    end_step(false);
    pass_seconds(29);
    cr_expect_not(s.host.finished || s.tab.awaited_id);
    pass_seconds(1);
    end_step(false);
    cr_expect(s.host.finished && s.page.html.ptr && s.page.first_problem.ptr);
}

Test(tab, a_document_is_not_taken_from_a_step_in_which_loading_began)
{
    scripted_send(&s, "Network.requestWillBeSent", SM_STR("'requestId':'N','type':'Script'"));
    scripted_send(&s, "Network.loadingFinished", SM_STR("'requestId':'N'"));
    end_step(true);
    cr_expect_not(s.host.finished);
    end_step(true);
    cr_expect(s.host.finished && s.tab.state == SM_TAB_IDLE);
}

Test(tab, a_page_that_never_answers_costs_its_tab)
{
    pass_seconds(50);
    cr_expect(s.host.finished && s.page.failure.ptr && s.tab.state == SM_TAB_CLOSED);
}
