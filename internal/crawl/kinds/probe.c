#include "crawl/kinds/probe.h"

#include "base/clock.h"
#include "base/error.h"
#include "crawl/kinds/page.h"
#include "crawl/policy/retry.h"

enum {
    WORTH_TELLING_US = 1000000,
    MOST_QUOTED_BYTES = 200,
};

sm_status sm_probe_wait_for_site(sm_job *job, int64_t away_us, sm_str seen, const char *advice,
                                 bool *gave_up, sm_error *error)
{
    sm_crawl *crawl = job->worker->crawl;
    sm_origin *origin = job->origin;
    double wait_s = crawl->config->outage_wait_s;
    if (away_us < WORTH_TELLING_US)
        origin->outage_told = false;
    else if (!atomic_exchange(&origin->outage_told, true))
        sm_crawl_say(crawl, SM_LEVEL_NOTICE, "%.*s is not answering (%.*s): waiting up to %g s",
                     SM_STR_ARG(origin->text), SM_STR_ARG(seen), wait_s);

    *gave_up = (double)away_us >= wait_s * SM_US_PER_S;
    if (!*gave_up) {
        sm_feedback *feedback = &job->outcome.feedback;
        feedback->pause_ms = SM_MAX(feedback->pause_ms, sm_retry_outage_pause_ms(away_us));
        return SM_OK;
    }
    if (origin->is_home)
        return sm_fail(error, SM_ERR_NO_SITE, "%.*s stayed away for %g s (%.*s): %s",
                       SM_STR_ARG(origin->text), wait_s, SM_STR_ARG(seen), advice);
    sm_crawl_say(crawl, SM_LEVEL_WARNING, "%.*s stayed away for %g s (%.*s): going on without it",
                 SM_STR_ARG(origin->text), wait_s, SM_STR_ARG(seen));
    SM_LOCK_SCOPE(&origin->lock);
    origin->health->has_given_up = true;
    return SM_OK;
}

static sm_str describe(sm_job *job, const sm_response *response)
{
    sm_buf text = {0};
    sm_buf_add_text(&text, "pages that worked now ");
    if (job->evidence.type == SM_TYPE_PAGE) {
        sm_str title = job->worker->page.title;
        sm_buf_printf(&text, "are all the same, with the title \"%.*s\"",
                      SM_STR_ARG(sm_str_take(title, MOST_QUOTED_BYTES)));
    } else if (job->evidence.type == SM_TYPE_REDIRECT) {
        sm_buf_printf(&text, "redirect to %.*s",
                      SM_STR_ARG(sm_str_take(response->location, MOST_QUOTED_BYTES)));
    } else if (sm_response_is_success(response) && !response->fault && !response->is_challenge) {
        sm_buf_add_text(&text, "give a web page in place of the file");
    } else {
        sm_buf_printf(&text, "fail: %.*s", SM_STR_ARG(sm_job_describe(job, response)));
    }
    return sm_arena_adopt(&job->worker->arena, &text);
}

static const char *advise(const sm_job *job, const sm_response *response)
{
    if (job->evidence.type == SM_TYPE_REDIRECT || response->status == 401)
        return "if a login has expired, renew it (--cookies, --user) and use --resume";
    if (response->is_challenge || response->status / 100 == 4)
        return "it seems to have banned the crawl; ask its owner to allow it, or use --resume "
               "later with a lower --rate";
    return SM_ADVICE_TRY_LATER;
}

static sm_status start(sm_job *job, sm_error *error)
{
    bool needs_body;
    sm_origin_lock(job->origin);
    sm_str url = sm_arena_copy(&job->arena, sm_health_plan_probe(job->origin->health, &needs_body));
    sm_origin_unlock(job->origin);
    sm_request request = {.method = needs_body ? SM_METHOD_GET : SM_METHOD_HEAD,
                          .accept = SM_ACCEPT_HTML,
                          .sink.keep = needs_body ? SM_KEEP_HTML : SM_KEEP_NOTHING};
    return url.ptr && sm_url_split(url, &request.url) ? sm_job_send(job, request, error)
                                                      : sm_fail_memory(error);
}

/* The type alone may be a careless server's default, as the GET after a HEAD will show. */
static bool is_page_in_place_of_file(const sm_job *job, const sm_response *response)
{
    return (job->entry->flags & SM_ENTRY_FOR_FILE) && sm_response_says_html(response) &&
           sm_url_names_file(&job->request.url) &&
           (job->request.method == SM_METHOD_HEAD || sm_page_sniffs_as_html(response->body));
}

static sm_status finish(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_origin *origin = job->origin;
    int64_t now_us = sm_now_us();
    job->evidence = sm_evidence_of(response, job->request.url.text, now_us);
    sm_status status = sm_step_add_page_evidence(job, response, error);
    if (status != SM_OK)
        return status;
    if (is_page_in_place_of_file(job, response))
        job->evidence.type = SM_TYPE_FAILURE;

    sm_origin_lock(origin);
    sm_probe_result result =
        sm_health_note_probe(origin->health, &job->evidence, &job->outcome.feedback);
    sm_outage outage = origin->health->outage;
    /* A resumed crawl may have taken a ban or a notice for the lack of a robots.txt. */
    if (outage.until_us == job->evidence.sent_us)
        sm_robots_cache_distrust(&origin->robots, outage.from_us);
    sm_origin_unlock(origin);

    bool is_over = result == SM_PROBE_DONE;
    if (result == SM_PROBE_AWAY)
        status = sm_probe_wait_for_site(job, now_us - outage.noticed_us, describe(job, response),
                                        advise(job, response), &is_over, error);
    if (status != SM_OK)
        return status;
    job->entry->flags |= SM_ENTRY_ALONE;
    return is_over ? sm_job_complete(job, error) : sm_job_requeue(job, 0, error);
}

const sm_job_ops sm_probe_ops = {.start = start, .finish = finish, .bypasses_caches = true};
