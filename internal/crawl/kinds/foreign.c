#include "crawl/kinds/foreign.h"

#include "base/clock.h"
#include "crawl/kinds/file.h"
#include "crawl/policy/retry.h"

enum {
    MAX_FAILURES_IN_A_ROW = 8,
    GIVE_UP_PAUSE_S = 300,
};

static bool wants_long_pause(const sm_response *response)
{
    return sm_response_is_throttling(response) &&
           sm_response_retry_after_s(response) > SM_FOREIGN_MAX_WAIT_S;
}

static void pause_site(sm_foreign_site *site, int64_t seconds, const char *why)
{
    int64_t until_us = sm_now_us() + seconds * SM_US_PER_S;
    if (until_us < site->paused_until_us)
        return;
    site->pause_reason = why;
    site->paused_until_us = until_us;
}

bool sm_foreign_note_reply(sm_job *job, const sm_response *response)
{
    sm_foreign_site *site = &job->origin->foreign;
    bool timed_out = response->fault == SM_FAULT_TIMEOUT;
    sm_origin_lock(job->origin);
    if (wants_long_pause(response)) {
        job->outcome.feedback.pause_ms = 0;
        pause_site(site, sm_response_retry_after_s(response),
                   "not asked: the site wants a long pause (Retry-After)");
    } else if ((timed_out || response->status == 429) &&
               site->failures_in_a_row >= MAX_FAILURES_IN_A_ROW) {
        pause_site(site, GIVE_UP_PAUSE_S, "given up: the site keeps timing out or refusing");
    }
    site->failures_in_a_row = sm_retry_may_help(response) ? site->failures_in_a_row + 1 : 0;
    sm_origin_unlock(job->origin);
    return timed_out || wants_long_pause(response);
}

/* Why the site is not to be asked now, or NULL. If it is, a long Crawl-delay begins. */
static const char *take_turn(sm_origin *origin)
{
    sm_foreign_site *site = &origin->foreign;
    SM_LOCK_SCOPE(&origin->lock);
    const char *why = sm_now_us() < site->paused_until_us ? site->pause_reason : NULL;
    if (!why && site->long_delay_s)
        pause_site(site, site->long_delay_s,
                   "not asked: the site wants a long pause (Crawl-delay)");
    return why;
}

static sm_status defer(sm_job *job, const char *why, sm_error *error)
{
    sm_response response = {.fault = SM_FAULT_DEFERRED, .fault_message = sm_str_of(why)};
    return sm_step_record(job, &response, error);
}

static sm_status skip(sm_job *job, sm_skip_reason reason, sm_error *error)
{
    bool lacks_robots = reason == SM_SKIP_ROBOTS && !sm_origin_robots(job->origin);
    const char *why = lacks_robots ? take_turn(job->origin) : NULL;
    return why ? defer(job, why, error) : sm_step_skip(job, reason, error);
}

/* HTML is read for its anchors, or to tell a page from an asset with the wrong Content-Type. */
static bool is_to_be_read(const sm_job *job)
{
    return job->worker->crawl->config->fragments || job->entry->expects;
}

static sm_status start(sm_job *job, sm_error *error)
{
    const char *why = take_turn(job->origin);
    if (why)
        return defer(job, why, error);
    /* Any link to it may have a fragment, and it is to be asked for only once. */
    bool needs_anchors = job->worker->crawl->config->fragments;
    if (needs_anchors && !sm_url_names_file(&job->url))
        job->entry->flags |= SM_ENTRY_CONFIRM;
    sm_request request =
        sm_file_plan_request(job, is_to_be_read(job) ? SM_KEEP_HTML : SM_KEEP_NOTHING);
    if (!sm_url_names_file(&job->url))
        request.accept = SM_ACCEPT_HTML;
    return sm_job_send(job, request, error);
}

static sm_status examine(sm_job *job, const sm_response *response, sm_error *error)
{
    (void)error;
    if (sm_foreign_note_reply(job, response) || job->request.method == SM_METHOD_HEAD)
        job->evidence.will_retry = false;
    return SM_OK;
}

static sm_status finish(sm_job *job, const sm_response *response, sm_error *error)
{
    if (wants_long_pause(response))
        return sm_step_record(job, response, error);
    return sm_file_finish(job, response, is_to_be_read(job), error);
}

const sm_job_ops sm_foreign_ops = {
    .screen = sm_step_screen,
    .robots_use = sm_job_obey_robots,
    .skip = skip,
    .start = start,
    .examine = examine,
    .finish = finish,
    .only_verifies = true,
};
