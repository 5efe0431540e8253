/* A URL that the trap guard made up to test a series of pages. It gets no record. */
#include "base/clock.h"
#include "crawl/core/yield.h"
#include "crawl/kinds/page.h"
#include "crawl/policy/retry.h"

static sm_status skip(sm_job *job, sm_skip_reason reason, sm_error *error)
{
    (void)reason;
    return sm_job_complete(job, error);
}

static sm_status start(sm_job *job, sm_error *error)
{
    sm_request request = {.url = job->url, .accept = SM_ACCEPT_HTML, .sink.keep = SM_KEEP_HTML};
    return sm_job_send(job, request, error);
}

static sm_status finish(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_tries *tries = &job->entry->tries;
    job->evidence = sm_evidence_of(response, job->url.text, sm_now_us());
    sm_retry_note_reply(tries, sm_retry_may_help(response), job->worker->crawl->config->retries,
                        &job->evidence);
    uint32_t wait_ms;
    if (sm_retry_decide(tries, SM_VERDICT_ACCEPT, &job->evidence, &job->outcome.feedback, &wait_ms))
        return sm_job_requeue(job, wait_ms, error);

    sm_status status = sm_step_add_page_evidence(job, response, error);
    sm_page bare = {.url = job->url.text, .status = response->fault ? 0 : response->status};
    if (status == SM_OK)
        status = sm_yield_observe_test(job, job->has_read ? &job->worker->page : &bare, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

const sm_job_ops sm_series_ops = {
    .screen = sm_step_screen,
    .robots_use = sm_job_obey_robots,
    .skip = skip,
    .start = start,
    .finish = finish,
    .bypasses_caches = true,
};
