#include "crawl/kinds/cookies.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "crawl/core/peers.h"
#include "crawl/kinds/kinds.h"

enum {
    MOST_GATE_HOPS = 5
};

sm_status sm_cookies_note_source(sm_job *job, const sm_url *url, sm_error *error)
{
    sm_origin *origin = sm_worker_origin(job->worker, url);
    if (!origin)
        return sm_fail_memory(error);
    sm_origin_lock(origin);
    bool was_known = origin->cookies.is_known;
    origin->cookies.is_known = true;
    sm_origin_unlock(origin);
    if (was_known)
        return SM_OK;
    sm_seed seed = {.kind = SM_SEED_COOKIE_WALL, .url = url->text};
    sm_status status = sm_peers_tell(job->worker->crawl, SM_NEWS_COOKIE_SOURCE, url->text, error);
    return status == SM_OK ? sm_outlet_seed(&job->worker->outlet, &seed, error) : status;
}

sm_status sm_cookies_prepare(sm_job *job, bool *must_wait, sm_error *error)
{
    sm_cookie_source *source = &job->origin->cookies;
    sm_origin_lock(job->origin);
    char *url = source->unvisited;
    source->unvisited = NULL;
    source->is_being_visited |= url != NULL;
    *must_wait = source->is_being_visited;
    sm_origin_unlock(job->origin);
    if (!url)
        return SM_OK;
    sm_entry visit = {.url = sm_str_of(url), .kind = SM_ENTRY_COOKIES, .flags = SM_ENTRY_ALONE};
    sm_status status = sm_job_add_local(job, visit, error);
    free(url);
    return status;
}

static sm_status start(sm_job *job, sm_error *error)
{
    return sm_job_send(job, (sm_request){.url = job->url, .accept = SM_ACCEPT_HTML}, error);
}

static sm_status finish_source(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_status status;
    if (sm_job_follow(job, response, &status, error))
        return status;
    sm_origin_lock(job->origin);
    job->origin->cookies.is_being_visited = false;
    sm_origin_unlock(job->origin);
    return sm_job_complete(job, error);
}

const sm_job_ops sm_cookies_ops = {.start = start, .finish = finish_source};

void sm_cookies_note_gate(sm_job *job, bool ends_visit, bool set_cookie)
{
    SM_LOCK_SCOPE(&job->origin->lock);
    if (job->origin->health)
        sm_health_note_gate(job->origin->health, ends_visit, set_cookie, sm_now_us());
}

/* Each hop is a request of its own, so that the filters and robots.txt apply to it. */
static sm_status visit_next(sm_job *job, const sm_response *response, uint8_t hops, sm_error *error)
{
    sm_resolved target;
    bool goes_on = sm_response_is_redirect(response) && hops < MOST_GATE_HOPS &&
                   sm_job_locate(job, response, &job->worker->arena, &target) == SM_URL_HTTP &&
                   sm_str_equal(sm_url_origin(&target.url), job->origin->text);
    sm_cookies_note_gate(job, !goes_on, response->sets_cookie);
    if (!goes_on)
        return SM_OK;
    sm_entry visit = {.url = target.url.text, .kind = SM_ENTRY_GATE, .hops = hops + 1};
    return sm_job_add_local(job, visit, error);
}

sm_status sm_cookies_visit_gate(sm_job *job, const sm_response *response, sm_error *error)
{
    return visit_next(job, response, 0, error);
}

static sm_skip_reason screen_gate(const sm_job *job)
{
    return sm_scope_judge(job->worker->scope, &job->url);
}

static sm_status skip_gate(sm_job *job, sm_skip_reason reason, sm_error *error)
{
    (void)reason;
    sm_cookies_note_gate(job, true, false);
    return sm_job_complete(job, error);
}

static sm_status finish_gate(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_status status = visit_next(job, response, job->entry->hops, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

const sm_job_ops sm_gate_ops = {
    .screen = screen_gate,
    .robots_use = sm_job_obey_robots,
    .skip = skip_gate,
    .start = start,
    .finish = finish_gate,
    .bypasses_caches = true,
};
