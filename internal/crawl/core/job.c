#include "crawl/core/job.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/error.h"
#include "crawl/core/address_guard.h"
#include "crawl/core/admit.h"
#include "parse/url/route.h"

enum {
    MOST_WAITING_JOBS = 1024,
    MOST_WAITING_BYTES = 16 << 20,
    MOST_RENDERING_JOBS = 16, /* enough to keep the tabs busy; a shared crawl has other takers */
};

sm_status sm_job_new(sm_worker *worker, sm_entry *entry, const sm_job_ops *ops, sm_job **out,
                     sm_error *error)
{
    sm_job *job = worker->idle_jobs;
    if (job) {
        worker->idle_jobs = job->next;
    } else {
        job = calloc(1, sizeof *job);
        if (!job)
            return sm_fail_memory(error);
        job->worker = worker;
        LL_PREPEND2(worker->made_jobs, job, next_made);
    }
    worker->busy_count++;
    job->ops = ops;
    job->entry = entry;
    job->outcome = (sm_outcome){0};
    job->redirects = 0;
    job->has_read = job->is_app_route = job->is_carried = false;
    job->old = (sm_old_record){0};
    job->old_body = SM_ABSENT;
    *out = job;
    if (!sm_url_split(sm_url_without_route(entry->url), &job->url))
        return sm_fail(error, SM_ERR_FORMAT, "the queue holds something that is not a URL");
    job->request = (sm_request){.url = job->url};
    job->origin = sm_worker_origin(worker, &job->url);
    return job->origin ? SM_OK : sm_fail_memory(error);
}

static void clear(sm_job *job)
{
    if (job->state)
        job->ops->free_state(job->state);
    if (job->rendering) {
        sm_rendering_deinit(job->rendering);
        job->worker->rendering_count--;
    }
    job->state = NULL;
    job->rendering = NULL;
    job->resume = NULL;
    sm_arena_deinit(&job->arena);
}

void sm_jobs_free(sm_worker *worker)
{
    sm_job *job;
    sm_job *next;
    LL_FOREACH_SAFE2(worker->made_jobs, job, next, next_made)
    {
        clear(job);
        free(job);
    }
}

static void count_start(sm_counters *counters)
{
    uint64_t in_flight = ++counters->in_flight;
    uint64_t peak = counters->in_flight_peak;
    while (peak < in_flight &&
           !atomic_compare_exchange_weak(&counters->in_flight_peak, &peak, in_flight))
        continue;
}

static sm_accept accept_for(sm_resource asset)
{
    if (asset == SM_RESOURCE_STYLE)
        return SM_ACCEPT_STYLE;
    return asset == SM_RESOURCE_IMAGE ? SM_ACCEPT_IMAGE : SM_ACCEPT_ANY;
}

sm_status sm_job_send(sm_job *job, sm_request request, sm_error *error)
{
    sm_worker *worker = job->worker;
    sm_origin *origin = sm_worker_origin(worker, &request.url);
    if (!origin)
        return sm_fail_memory(error);
    request.identify = origin->identify;
    request.login = origin->login;
    request.public_only = sm_address_guard_demands_public(worker->crawl, origin, &request.url);
    request.is_foreign = !origin->identify && sm_job_is_on_other_site(job);
    if (job->entry->expects)
        request.accept = accept_for(job->entry->expects);
    if (!request.referrer.ptr)
        request.referrer = sm_url_without_route(job->entry->found_on);
    if (sm_job_is_on_other_site(job))
        request.referrer = SM_ABSENT;
    request.owner = job;
    static const char *const no_cache[] = {"Cache-Control: no-cache"};
    if ((job->ops->bypasses_caches || job->entry->tries.is_retest) && !request.headers.count)
        request.headers = (sm_list){no_cache, SM_COUNT(no_cache)};
    job->request = request;
    job->asked_origin = origin;
    count_start(&worker->crawl->counters);
    return sm_fetcher_start(worker->fetcher, &job->request, error);
}

bool sm_job_follow(sm_job *job, const sm_response *response, sm_status *status, sm_error *error)
{
    sm_resolved target;
    if (!sm_response_is_redirect(response) || job->redirects++ == SM_MAX_REDIRECT_HOPS ||
        sm_job_locate(job, response, &job->arena, &target) != SM_URL_HTTP)
        return false;
    job->request.url = target.url;
    *status = sm_job_send(job, job->request, error);
    return true;
}

sm_status sm_job_add_local(sm_job *job, sm_entry entry, sm_error *error)
{
    sm_frontier frontier = job->worker->crawl->frontier;
    return sm_job_lacked_memory(job) ? sm_fail_memory(error)
                                     : frontier.ops->add_local(frontier.self, &entry, error);
}

static sm_status settle(sm_job *job, sm_error *error)
{
    sm_frontier frontier = job->worker->crawl->frontier;
    return frontier.ops->settle(frontier.self, job->entry, &job->outcome, error);
}

sm_status sm_job_wait(sm_job *job, const sm_response *response, sm_job_step *resume,
                      sm_error *error)
{
    sm_worker *worker = job->worker;
    bool has_waited = job->resume;
    job->resume = resume;
    job->has_read = false;
    DL_APPEND(worker->waiting_jobs, job);
    /* What it has admitted lies in memory that the worker's next job reuses. */
    sm_status status = sm_admit_send(worker, error);
    if (has_waited || status != SM_OK)
        return status;

    job->response = sm_response_copy(response, &job->arena);
    worker->busy_count--;
    worker->waiting_count++;
    worker->waiting_bytes += job->response.body.len;
    job->outcome.is_interim = true;
    status = sm_job_lacked_memory(job) ? sm_fail_memory(error) : settle(job, error);
    job->outcome.is_interim = false;
    job->outcome.feedback = (sm_feedback){0};
    return status;
}

bool sm_jobs_are_backed_up(const sm_worker *worker)
{
    return worker->waiting_count >= MOST_WAITING_JOBS ||
           worker->waiting_bytes >= MOST_WAITING_BYTES ||
           worker->rendering_count >= MOST_RENDERING_JOBS;
}

bool sm_job_lacked_memory(const sm_job *job)
{
    return job->arena.failed || job->worker->arena.failed;
}

static sm_status end(sm_job *job, sm_error *error)
{
    sm_worker *worker = job->worker;
    bool lacked_memory = sm_job_lacked_memory(job);
    if (job->resume) {
        worker->waiting_count--;
        worker->waiting_bytes -= job->response.body.len;
    } else {
        worker->busy_count--;
    }
    clear(job);
    LL_PREPEND(worker->idle_jobs, job);
    return lacked_memory ? sm_fail_memory(error) : settle(job, error);
}

sm_status sm_job_requeue(sm_job *job, uint32_t after_ms, sm_error *error)
{
    job->outcome.requeue = true;
    job->outcome.requeue_ms = after_ms;
    sm_status status = sm_admit_send(job->worker, error);
    return status == SM_OK ? end(job, error) : status;
}

sm_status sm_job_complete(sm_job *job, sm_error *error)
{
    sm_worker *worker = job->worker;
    sm_status status = sm_admit_send(worker, error);
    if (status == SM_OK)
        status = end(job, error);
    if (status != SM_OK)
        return status;
    sm_buf_append(&worker->written, &job->entry, sizeof job->entry);
    if (worker->written.failed)
        return sm_fail_memory(error);
    return sm_outlet_is_full(&worker->outlet) ? sm_worker_commit(worker, error) : SM_OK;
}

sm_url_kind sm_job_locate(const sm_job *job, const sm_response *response, sm_arena *arena,
                          sm_resolved *target)
{
    /* The result may point into its input, and outlive the response. */
    sm_str location = sm_arena_copy(arena, response->location);
    sm_url_kind kind = sm_url_resolve(location, &job->request.url, NULL, arena, target);
    return kind != SM_URL_INVALID && target->url.text.len > SM_MAX_URL_BYTES ? SM_URL_INVALID
                                                                             : kind;
}

sm_str sm_job_describe(const sm_job *job, const sm_response *response)
{
    if (response->fault || response->fault_message.ptr)
        return response->fault_message;
    if (response->is_challenge)
        return SM_STR("the site asks for proof of a browser");
    sm_buf text = {0};
    sm_buf_printf(&text, "HTTP status %d", response->status);
    return sm_arena_adopt(&job->worker->arena, &text);
}
