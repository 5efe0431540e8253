/* Telling a site that is away from pages that are broken, and waiting for the former. */
#include "base/clock.h"
#include "base/error.h"
#include "crawl/engine/job.h"

enum {
    MIN_PAUSE_MS = 250,
    MAX_PAUSE_MS = 5000,
    WORTH_TELLING_US = 1000000,
};

sm_status sm_job_wait_for_site(sm_job *job, int64_t down_us, sm_str cause, sm_error *error)
{
    sm_crawl *crawl = job->worker->crawl;
    sm_origin *origin = job->origin;
    double wait_s = crawl->config->outage_wait_s;
    if (down_us < WORTH_TELLING_US)
        origin->outage_told = false;
    else if (!atomic_exchange(&origin->outage_told, true))
        sm_crawl_say(crawl, SM_LEVEL_NOTICE, "%.*s is not answering (%.*s): waiting up to %g s",
                     SM_STR_ARG(origin->text), SM_STR_ARG(cause), wait_s);

    if ((double)down_us < wait_s * SM_US_PER_S) {
        int64_t pause_ms = SM_MIN(down_us / SM_US_PER_MS / 4, MAX_PAUSE_MS) + MIN_PAUSE_MS;
        job->outcome.pause_ms = SM_MAX(job->outcome.pause_ms, pause_ms);
        return SM_OK;
    }
    if (origin->is_home)
        return sm_fail(error, SM_ERR_NO_SITE, "%.*s stayed away for %g s: %.*s",
                       SM_STR_ARG(origin->text), wait_s, SM_STR_ARG(cause));
    sm_crawl_say(crawl, SM_LEVEL_WARNING, "%.*s stayed away for %g s: going on without it",
                 SM_STR_ARG(origin->text), wait_s);
    sm_origin_give_up(origin);
    return SM_OK;
}

static sm_status conclude_probe(sm_job *job, const sm_response *response, sm_error *error)
{
    bool up = !sm_is_sign_of_trouble(response);
    int64_t down_us = sm_origin_set_up(job->origin, up, sm_now_us());
    sm_status status = SM_OK;
    if (up) {
        job->origin->failures_in_a_row = 0;
    } else {
        sm_str cause = sm_describe_failure(response, &job->worker->arena);
        job->outcome.pause_ms = SM_MAX(job->outcome.pause_ms, sm_job_asked_pause_ms(job, response));
        status = sm_job_wait_for_site(job, down_us, cause, error);
    }
    return status == SM_OK ? sm_job_answered(job, error) : status;
}

static sm_status on_second_answer(sm_job *job, const sm_response *response, sm_error *error)
{
    if (!sm_is_sign_of_trouble(response))
        job->outcome.reply = SM_REPLY_AT_EASE;
    return conclude_probe(job, response, error);
}

/* A rate limit may let one request through by chance, but not a second right behind it. */
static sm_status on_witness(sm_job *job, const sm_response *response, sm_error *error)
{
    if (!job->doubts_pace || sm_is_sign_of_trouble(response))
        return conclude_probe(job, response, error);
    return sm_job_probe(job, SM_VERDICT_ASK_AGAIN, error);
}

static sm_status ask_witness(sm_job *job, sm_job_handler handler, sm_error *error)
{
    sm_url url;
    if (!sm_url_split(sm_origin_call_witness(job->origin, &job->arena), &url))
        return sm_fail_memory(error);
    /* HEAD is cheaper, but some servers fail on it: an outage goes on only if GET fails too. */
    return sm_job_ask(job, &url, job->failed_us ? SM_WANT_HEAD : SM_WANT_STATUS, handler, error);
}

static sm_status on_sign_of_life(sm_job *job, const sm_response *response, sm_error *error)
{
    if (sm_is_sign_of_trouble(response))
        return sm_job_probe(job, SM_VERDICT_ASK_WITNESS, error);
    sm_origin_set_up(job->origin, true, sm_now_us());
    return sm_job_answered(job, error);
}

sm_status sm_job_send_probe(sm_job *job, sm_error *error)
{
    sm_verdict question = job->probe;
    job->probe = SM_VERDICT_GO;
    if (question == SM_VERDICT_ASK_IF_UP)
        return sm_job_ask_for_robots(job, SM_WANT_HEAD, on_sign_of_life, error);
    return ask_witness(job, question == SM_VERDICT_ASK_AGAIN ? on_second_answer : on_witness,
                       error);
}

/* What the frontier keeps between two requests to the job's host. */
static uint32_t usual_gap_ms(const sm_job *job)
{
    const sm_config *config = job->worker->crawl->config;
    double gap_s = SM_MAX(config->delay_s, config->rate > 0 ? 1 / config->rate : 0);
    return SM_MAX((uint32_t)(gap_s * 1000), job->origin->crawl_delay_ms);
}

sm_status sm_job_probe(sm_job *job, sm_verdict question, sm_error *error)
{
    job->probe = question;
    if (!job->failed_us)
        return sm_job_send_probe(job, error);

    /* A second request on one lease keeps the host's pace itself; the other jobs wait meanwhile. */
    uint32_t gap_ms = usual_gap_ms(job);
    uint32_t wait_ms = SM_MAX(job->outcome.pause_ms, gap_ms);
    job->outcome.pause_ms = gap_ms;
    if (wait_ms == 0)
        return sm_job_send_probe(job, error);
    job->probe_due_us = sm_now_us() + wait_ms * SM_US_PER_MS;
    sm_job_park(job);
    return SM_OK;
}
