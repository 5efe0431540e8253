/*
 * robots.txt, whose entry is a copy of the first that needed it and keeps the host to itself; and
 * a made-up URL. Neither should give a web page.
 */
#include <limits.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/error.h"
#include "crawl/kinds/foreign.h"
#include "crawl/kinds/kinds.h"
#include "crawl/kinds/page.h"
#include "crawl/kinds/probe.h"
#include "crawl/policy/retry.h"

static bool is_for_link(const sm_job *job)
{
    return job->entry->flags & SM_ENTRY_FOR_LINK;
}

static sm_status start(sm_job *job, sm_error *error)
{
    sm_resolved robots;
    if (sm_url_resolve(SM_STR("/robots.txt"), &job->url, NULL, &job->arena, &robots) != SM_URL_HTTP)
        return sm_fail_memory(error);
    sm_body_sink sink = {.keep = SM_KEEP_ALL, .enough = SM_ROBOTS_MAX_BYTES};
    return sm_job_send(job, (sm_request){.url = robots.url, .sink = sink}, error);
}

static sm_status obey_crawl_delay(sm_job *job, const sm_robots *robots, sm_error *error)
{
    sm_crawl *crawl = job->worker->crawl;
    double delay_s = SM_MIN(sm_robots_crawl_delay_s(robots), crawl->config->max_wait_s);
    if (delay_s <= 0 || crawl->config->ignore_robots)
        return SM_OK;
    if (is_for_link(job) && delay_s > SM_FOREIGN_MAX_WAIT_S) {
        SM_LOCK_SCOPE(&job->origin->lock);
        job->origin->foreign.long_delay_s = (int64_t)delay_s;
        return SM_OK;
    }
    sm_crawl_say(crawl, is_for_link(job) ? SM_LEVEL_DETAIL : SM_LEVEL_NOTICE,
                 "waiting %g s between requests to %.*s, as its Crawl-delay asks", delay_s,
                 SM_STR_ARG(job->origin->text));
    return crawl->frontier.ops->space(crawl->frontier.self, job->url.text,
                                      (uint32_t)(delay_s * 1000), error);
}

static sm_status accept_reply(sm_job *job, const sm_response *response, sm_error *error)
{
    const char *agent = job->worker->crawl->config->robots_agent;
    /* Any other answer than the file means that there is none (RFC 9309, 2.3.1.3). */
    sm_robots *robots = sm_robots_parse(response->body.ptr ? response->body : SM_STR(""),
                                        agent ? agent : SM_ROBOTS_TOKEN);
    if (!robots)
        return sm_fail_memory(error);
    sm_crawl_say(job->worker->crawl, SM_LEVEL_DETAIL, "%.*s/robots.txt: status %d",
                 SM_STR_ARG(job->origin->text), response->status);
    sm_status status = obey_crawl_delay(job, robots, error);
    sm_origin_lock(job->origin);
    bool stored = sm_robots_cache_store(&job->origin->robots, robots, sm_now_us());
    sm_origin_unlock(job->origin);
    if (!stored)
        return sm_fail_memory(error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

static sm_status give_up(sm_job *job, const sm_robots_failure *failure, sm_error *error)
{
    sm_crawl *crawl = job->worker->crawl;
    /* The failure of the only start URL is told when the crawl ends. */
    bool is_only_start = (job->entry->flags & SM_ENTRY_START) && crawl->start_count == 1;
    bool matters = !is_only_start && !sm_origin_robots(job->origin) && !is_for_link(job);
    sm_crawl_say(crawl, matters ? SM_LEVEL_WARNING : SM_LEVEL_DETAIL, "%.*s: %s",
                 SM_STR_ARG(job->origin->text), failure->message);
    return sm_job_complete(job, error);
}

static sm_status fail(sm_job *job, const sm_response *response, bool may_retry, sm_error *error)
{
    sm_origin *origin = job->origin;
    sm_robots_failure failure = {.fault = response->fault};
    /* Of a link to a site that is gone, only the cause is of interest. */
    const char *subject = is_for_link(job) && response->fault ? "" : "cannot read robots.txt: ";
    snprintf(failure.message, sizeof failure.message, "%s%.*s", subject,
             SM_STR_ARG(sm_job_describe(job, response)));

    /* A resumed crawl knows that the site worked, and waits for it rather than skip all it has. */
    bool waits = sm_origin_has_good_page(origin) && !sm_origin_robots(origin) &&
                 response->fault != SM_FAULT_BLOCKED;
    unsigned retries = may_retry ? (unsigned)job->worker->crawl->config->retries : 0;
    int64_t now_us = sm_now_us();
    sm_origin_lock(origin);
    sm_robots_cache_fail(&origin->robots, &failure, waits ? UINT_MAX : retries, now_us);
    sm_robots_cache cache = origin->robots;
    sm_origin_unlock(origin);
    if (!cache.is_being_fetched)
        return give_up(job, &failure, error);

    sm_feedback *feedback = &job->outcome.feedback;
    sm_status status = SM_OK;
    if (waits)
        status =
            sm_probe_wait_for_site(job, now_us - cache.first_failure_us, sm_str_of(failure.message),
                                   SM_ADVICE_TRY_LATER, &(bool){0}, error);
    else
        feedback->pause_ms = SM_MAX(feedback->pause_ms, sm_retry_wait_ms(cache.failures, now_us));
    return status == SM_OK ? sm_job_requeue(job, 0, error) : status;
}

/* A start page that is the same is a notice: see crawl/kinds/notice.h. */
static sm_status note_page_in_its_place(sm_job *job, const sm_response *response, sm_error *error)
{
    if (!sm_response_says_html(response))
        return SM_OK;
    job->evidence = sm_evidence_of(response, job->url.text, sm_now_us());
    sm_status status = sm_step_add_page_evidence(job, response, error);
    job->origin->any_url_page = job->evidence.signature;
    return status;
}

static sm_status finish(sm_job *job, const sm_response *response, sm_error *error)
{
    bool is_too_slow = is_for_link(job) && sm_foreign_note_reply(job, response);
    sm_status status;
    if (sm_job_follow(job, response, &status, error))
        return status;
    if (response->fault || response->status >= 500 || response->status == 429)
        return fail(job, response, sm_retry_may_help(response) && !is_too_slow, error);
    bool is_for_start = (job->entry->flags & SM_ENTRY_START) && !job->redirects;
    status = is_for_start ? note_page_in_its_place(job, response, error) : SM_OK;
    return status == SM_OK ? accept_reply(job, response, error) : status;
}

const sm_job_ops sm_robots_ops = {.start = start, .finish = finish};

static sm_status end_test(sm_job *job, sm_skip_reason reason, sm_error *error)
{
    (void)reason;
    job->origin->has_tried_made_up_url = true;
    return sm_job_complete(job, error);
}

static sm_status start_made_up(sm_job *job, sm_error *error)
{
    sm_request request = {.url = job->url, .accept = SM_ACCEPT_HTML, .sink.keep = SM_KEEP_HTML};
    return sm_job_send(job, request, error);
}

static sm_status finish_made_up(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_status status = note_page_in_its_place(job, response, error);
    return status == SM_OK ? end_test(job, SM_SKIP_NONE, error) : status;
}

const sm_job_ops sm_made_up_ops = {
    .robots_use = sm_job_obey_robots,
    .skip = end_test,
    .start = start_made_up,
    .finish = finish_made_up,
    .bypasses_caches = true,
};
