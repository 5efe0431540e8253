#include "crawl/engine/job.h"

#include <fcntl.h>
#include <unistd.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/error.h"
#include "crawl/engine/admit.h"
#include "crawl/engine/foreign.h"
#include "crawl/engine/guard.h"
#include "crawl/engine/parcels.h"
#include "crawl/engine/sitemaps.h"

enum {
    DESCRIPTOR_WAIT_MS = 100,
    DESCRIPTOR_PATIENCE_US = 30 * SM_US_PER_S
};

void sm_job_deinit(sm_job *job)
{
    sm_sitemap_free(job->sitemap);
    sm_arena_deinit(&job->arena);
}

sm_status sm_job_begin(sm_worker *worker, sm_entry *entry, sm_error *error)
{
    sm_job *job = worker->idle_jobs;
    worker->idle_jobs = job->next;
    worker->busy_count++;
    sm_arena_reset(&worker->arena);
    job->entry = entry;
    job->outcome = (sm_outcome){.reply = SM_REPLY_UNSENT};
    job->redirects = 0;
    job->failed_us = 0;
    job->doubts_pace = false;
    if (!sm_url_split(entry->url, &job->url))
        return sm_fail(error, SM_ERR_FORMAT, "the queue holds something that is not a URL");
    job->origin = sm_worker_origin(worker, &job->url);
    return job->origin ? sm_job_dispatch(job, error) : sm_fail_memory(error);
}

bool sm_job_lacked_memory(const sm_job *job)
{
    return job->arena.failed || job->worker->arena.failed;
}

static sm_status end(sm_job *job, sm_error *error)
{
    sm_worker *worker = job->worker;
    sm_frontier frontier = worker->crawl->frontier;
    sm_sitemap_free(job->sitemap);
    job->sitemap = NULL;
    bool short_of_memory = sm_job_lacked_memory(job);
    sm_arena_deinit(&job->arena);
    LL_PREPEND(worker->idle_jobs, job);
    worker->busy_count--;
    if (short_of_memory)
        return sm_fail_memory(error);
    return frontier.ops->settle(frontier.self, job->entry, &job->outcome, error);
}

sm_status sm_job_requeue(sm_job *job, uint32_t after_ms, sm_error *error)
{
    job->outcome.requeue = true;
    job->outcome.requeue_ms = after_ms;
    return end(job, error);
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

void sm_job_park(sm_job *job)
{
    LL_PREPEND(job->worker->parked_jobs, job);
}

sm_status sm_job_go_on(sm_job *job, sm_error *error)
{
    /* The answer may have changed the host's pace, so an unsent request queues again. */
    return job->failed_us ? sm_job_weigh_failure(job, error) : sm_job_requeue(job, 0, error);
}

sm_status sm_job_resume(sm_job *job, sm_error *error)
{
    if (job->probe != SM_VERDICT_GO && sm_now_us() >= job->probe_due_us)
        return sm_job_send_probe(job, error);
    if (sm_origin_is_asking(job->origin)) {
        sm_job_park(job);
        return SM_OK;
    }
    sm_arena_reset(&job->worker->arena);
    return sm_job_go_on(job, error);
}

static void count_start(sm_counters *counters)
{
    uint64_t in_flight = ++counters->in_flight;
    uint64_t peak = counters->in_flight_peak;
    while (peak < in_flight &&
           !atomic_compare_exchange_weak(&counters->in_flight_peak, &peak, in_flight))
        continue;
}

static bool asks_another_site(const sm_job *job, const sm_url *url)
{
    return sm_job_is_foreign(job) ||
           (sm_job_is_parcel(job) && !sm_scope_is_internal(job->worker->scope, url));
}

sm_status sm_job_ask(sm_job *job, const sm_url *url, sm_want want, sm_job_handler handler,
                     sm_error *error)
{
    sm_worker *worker = job->worker;
    sm_origin *origin = sm_worker_origin(worker, url);
    if (!origin)
        return sm_fail_memory(error);
    job->asked_origin = origin;
    job->handler = handler;
    job->want = want;
    static const sm_body_sink sinks[] = {
        [SM_WANT_HTML] = {.keep = SM_KEEP_HTML},
        [SM_WANT_ROBOTS] = {.keep = SM_KEEP_ALL, .enough = SM_ROBOTS_MAX_BYTES},
        [SM_WANT_STREAM] = {.stream = sm_sitemaps_on_bytes},
        [SM_WANT_FILE] = {.stream = sm_parcels_on_bytes, .has_no_end = true},
    };
    job->request = (sm_request){
        .url = *url,
        .method = want == SM_WANT_HEAD ? SM_METHOD_HEAD : SM_METHOD_GET,
        .sink = sinks[want],
        .identify = origin->identify,
        .login = origin->login,
        .public_only = sm_guard_demands_public(worker->crawl, origin),
        .is_foreign = !origin->identify && asks_another_site(job, url),
        .as_stored = want == SM_WANT_HEAD && worker->crawl->guide.self,
        .owner = job,
    };
    if (sm_job_is_parcel(job) && handler == sm_job_on_own_response) {
        job->request.as_stored = true;
        job->request.range = sm_job_parcel(job)->range;
    }
    count_start(&worker->crawl->counters);
    return sm_fetcher_start(worker->fetcher, &job->request, error);
}

/* A name lookup or a TLS handshake fails for want of descriptors without saying so. */
static bool lacked_descriptors(const sm_response *response)
{
    if (response->fault != SM_FAULT_DNS && response->fault != SM_FAULT_TLS)
        return response->fault == SM_FAULT_DESCRIPTORS;
    int spare[2];
    if (pipe2(spare, O_CLOEXEC) != 0)
        return true;
    close(spare[0]);
    close(spare[1]);
    return false;
}

static sm_status shed_load(sm_job *job, sm_error *error)
{
    sm_worker *worker = job->worker;
    int64_t now_us = sm_now_us();
    int64_t since_us = 0;
    if (!atomic_compare_exchange_strong(&worker->crawl->starved_since_us, &since_us, now_us) &&
        worker->max_busy == 1 && now_us - since_us > DESCRIPTOR_PATIENCE_US)
        return sm_fail(error, SM_ERR_IO, "no file descriptor is left for even one connection");
    worker->max_busy = SM_MAX(SM_MIN(worker->max_busy, worker->busy_count) - 1, 1);
    sm_fetcher_limit_connections(worker->fetcher, worker->max_busy);
    if (job->handler != sm_job_on_own_response)
        sm_origin_drop_question(job->origin);
    return sm_job_requeue(job, DESCRIPTOR_WAIT_MS, error);
}

uint32_t sm_job_asked_pause_ms(const sm_job *job, const sm_response *response)
{
    double wait_s =
        sm_response_is_throttling(response) ? (double)sm_response_retry_after_s(response) : 0;
    return (uint32_t)(SM_MIN(wait_s, job->worker->crawl->config->max_wait_s) * 1000);
}

static void note_outcome(sm_job *job, const sm_response *response)
{
    sm_outcome *outcome = &job->outcome;
    outcome->pause_ms = sm_job_asked_pause_ms(job, response);
    if (sm_response_is_throttling(response))
        outcome->reply = SM_REPLY_THROTTLED;
    else if (response->fault == SM_FAULT_TIMEOUT)
        outcome->reply = SM_REPLY_TIMED_OUT;
    else
        outcome->reply = sm_is_sign_of_trouble(response) ? SM_REPLY_FAILED : SM_REPLY_ANSWERED;
    outcome->latency_us = (uint32_t)SM_MIN(response->latency_us, UINT32_MAX);
}

sm_status sm_job_on_response(void *owner, const sm_response *response, sm_error *error)
{
    sm_job *job = owner;
    sm_crawl *crawl = job->worker->crawl;
    sm_arena_reset(&job->worker->arena);
    crawl->counters.in_flight--;
    crawl->counters.bytes_received += response->received;
    /* A private sitemap must not make its site pass for a private one. */
    bool misleads = job->entry->kind == SM_ENTRY_SITEMAP && response->peer == SM_PEER_PRIVATE;
    sm_status status =
        sm_guard_learn(job->worker, job->asked_origin, misleads ? SM_PEER_UNKNOWN : response->peer,
                       job->request.url.text, error);
    if (status != SM_OK)
        return status;
    if (lacked_descriptors(response))
        return shed_load(job, error);
    /* Read first, so that the workers do not fight over its cache line. */
    if (crawl->starved_since_us)
        crawl->starved_since_us = 0;
    /* A probe that follows a failure must not hide that failure from the host's pace. */
    if (!job->failed_us)
        note_outcome(job, response);
    if (sm_job_is_foreign(job))
        sm_foreign_heed(job, response);
    return job->handler(job, response, error);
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
