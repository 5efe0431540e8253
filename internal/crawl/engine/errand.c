/* Requests that a job makes for its origin: for robots.txt, and through its cookie wall. */
#include <limits.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/error.h"
#include "crawl/engine/foreign.h"

/* Asks again where a redirect points, if it is one and may be followed. */
static bool follow(sm_job *job, const sm_response *response, sm_status *status, sm_error *error)
{
    sm_resolved target;
    if (!sm_response_is_redirect(response) || job->redirects++ == SM_MAX_REDIRECT_HOPS ||
        sm_job_locate(job, response, &job->arena, &target) != SM_URL_HTTP)
        return false;
    *status = sm_job_ask(job, &target.url, job->want, job->handler, error);
    return true;
}

sm_status sm_job_ask_for_robots(sm_job *job, sm_want want, sm_job_handler handler, sm_error *error)
{
    sm_resolved robots;
    if (sm_url_resolve(SM_STR("/robots.txt"), &job->url, NULL, &job->arena, &robots) != SM_URL_HTTP)
        return sm_fail_memory(error);
    return sm_job_ask(job, &robots.url, want, handler, error);
}

sm_status sm_job_answered(sm_job *job, sm_error *error)
{
    sm_workers_wake(job->worker->crawl);
    return sm_job_go_on(job, error);
}

static sm_status heed_crawl_delay(sm_job *job, const sm_robots *robots, sm_error *error)
{
    sm_crawl *crawl = job->worker->crawl;
    double delay_s = SM_MIN(sm_robots_crawl_delay_s(robots), crawl->config->max_wait_s);
    if (delay_s <= 0 || crawl->config->ignore_robots)
        return SM_OK;
    if (sm_job_is_foreign(job) && delay_s > SM_FOREIGN_PATIENCE_S) {
        job->origin->long_delay_s = (int64_t)delay_s;
        return SM_OK;
    }
    sm_level level = sm_job_is_foreign(job) ? SM_LEVEL_DETAIL : SM_LEVEL_NOTICE;
    sm_crawl_say(crawl, level, "waiting %g s between requests to %.*s, as its Crawl-delay asks",
                 delay_s, SM_STR_ARG(job->origin->text));
    job->origin->crawl_delay_ms = (uint32_t)(delay_s * 1000);
    return crawl->frontier.ops->space(crawl->frontier.self, job->url.text,
                                      job->origin->crawl_delay_ms, error);
}

static sm_status accept_robots(sm_job *job, const sm_response *response, sm_error *error)
{
    /* Any other answer than the file means that there is none (RFC 9309, 2.3.1.3). */
    sm_robots *robots =
        sm_robots_parse(response->body.ptr ? response->body : SM_STR(""), SM_ROBOTS_TOKEN);
    if (!robots)
        return sm_fail_memory(error);
    sm_crawl_say(job->worker->crawl, SM_LEVEL_DETAIL, "%.*s/robots.txt: status %d",
                 SM_STR_ARG(job->origin->text), response->status);
    sm_status status = heed_crawl_delay(job, robots, error);
    if (!sm_origin_set_robots(job->origin, robots, sm_now_us()))
        return sm_fail_memory(error);
    return status == SM_OK ? sm_job_answered(job, error) : status;
}

static sm_status miss_robots(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_crawl *crawl = job->worker->crawl;
    sm_origin *origin = job->origin;
    sm_str cause = sm_describe_failure(response, &job->worker->arena);
    sm_refusal refusal = {.fault = response->fault};
    /* Of a link to a site that is gone, only the cause is of interest. */
    const char *subject =
        sm_job_is_foreign(job) && response->fault ? "" : "cannot read robots.txt: ";
    snprintf(refusal.message, sizeof refusal.message, "%s%.*s", subject, SM_STR_ARG(cause));

    /* A resumed crawl knows that the site worked, and waits for it rather than skip all it has. */
    bool waits = sm_origin_is_worth_waiting_for(origin) && !sm_origin_robots(origin) &&
                 response->fault != SM_FAULT_BLOCKED;
    bool may_retry = sm_is_sign_of_trouble(response) && !sm_foreign_is_too_slow(job, response);
    unsigned retries = waits ? UINT_MAX : may_retry ? (unsigned)crawl->config->retries : 0;
    int64_t missing_us;
    unsigned failures = sm_origin_miss_robots(origin, &refusal, retries, sm_now_us(), &missing_us);

    sm_status status = SM_OK;
    if (waits) {
        status = sm_job_wait_for_site(job, missing_us, sm_str_of(refusal.message), error);
    } else if (failures <= retries) {
        job->outcome.pause_ms = SM_MAX(job->outcome.pause_ms, sm_backoff_ms(failures));
    } else if (failures == retries + 1) {
        /* The failure of the only start URL is told when the crawl ends. */
        bool is_only_start = (job->entry->flags & SM_ENTRY_START) && crawl->start_count == 1;
        bool matters =
            !is_only_start && !sm_origin_robots(origin) && job->entry->kind != SM_ENTRY_FOREIGN;
        sm_crawl_say(crawl, matters ? SM_LEVEL_WARNING : SM_LEVEL_DETAIL, "%.*s: %s",
                     SM_STR_ARG(origin->text), refusal.message);
    }
    return status == SM_OK ? sm_job_answered(job, error) : status;
}

static sm_status on_robots(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_status status;
    if (follow(job, response, &status, error))
        return status;
    if (response->fault || response->status >= 500 || response->status == 429)
        return miss_robots(job, response, error);
    return accept_robots(job, response, error);
}

static sm_status on_wall(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_status status;
    if (follow(job, response, &status, error))
        return status;
    sm_origin_set_wall_passed(job->origin);
    return sm_job_answered(job, error);
}

static sm_status pass_wall(sm_job *job, sm_error *error)
{
    sm_url url;
    sm_url_split(job->origin->wall_ahead, &url);
    return sm_job_ask(job, &url, SM_WANT_STATUS, on_wall, error);
}

sm_status sm_job_run_errand(sm_job *job, sm_verdict question, sm_error *error)
{
    switch (question) {
    case SM_VERDICT_ASK_ROBOTS:
        return sm_job_ask_for_robots(job, SM_WANT_ROBOTS, on_robots, error);
    case SM_VERDICT_ASK_IF_UP:
    case SM_VERDICT_ASK_WITNESS:
        return sm_job_probe(job, question, error);
    case SM_VERDICT_PASS_WALL:
        return pass_wall(job, error);
    default:
        sm_job_park(job);
        return SM_OK;
    }
}
