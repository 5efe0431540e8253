#include "crawl/engine/worker.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/error.h"
#include "crawl/engine/parcels.h"
#include "crawl/engine/sitemaps.h"

enum {
    FLUSH_MS = 200
};

sm_status sm_worker_init(sm_worker *worker, sm_crawl *crawl, size_t job_count, size_t all_jobs,
                         sm_error *error)
{
    *worker = (sm_worker){.crawl = crawl, .outlet.outputs = &crawl->outputs};
    worker->scope = sm_scope_view_new(crawl->scope);
    worker->jobs = calloc(job_count, sizeof *worker->jobs);
    worker->leased = calloc(job_count, sizeof *worker->leased);
    if (!worker->scope || !worker->jobs || !worker->leased)
        return sm_fail_memory(error);
    worker->job_count = worker->max_busy = job_count;
    for (size_t i = 0; i < job_count; i++) {
        worker->jobs[i].worker = worker;
        LL_PREPEND(worker->idle_jobs, &worker->jobs[i]);
    }

    sm_fetcher_setup setup = {
        .network = &crawl->network,
        .max_connections = job_count,
        .all_transfers = all_jobs,
        .scratch_dir = crawl->frontier_host.scratch_dir,
        .stopping = &crawl->stopping,
        .done = sm_job_on_response,
    };
    sm_status status = sm_md5_new(&worker->md5, error);
    if (status == SM_OK)
        status = sm_page_reader_new(crawl->config, worker->scope, &worker->reader, error);
    return status == SM_OK ? sm_fetcher_new(&setup, &worker->fetcher, error) : status;
}

void sm_worker_deinit(sm_worker *worker)
{
    sm_fetcher_free(worker->fetcher);
    for (size_t i = 0; i < worker->job_count; i++)
        sm_job_deinit(&worker->jobs[i]);
    free(worker->jobs);
    free(worker->leased);
    sm_outlet_deinit(&worker->outlet);
    sm_page_reader_free(worker->reader);
    sm_scope_view_free(worker->scope);
    sm_md5_free(worker->md5);
    sm_arena_deinit(&worker->arena);
    sm_buf_deinit(&worker->served);
    sm_buf_deinit(&worker->admitted);
    sm_buf_deinit(&worker->written);
}

static sm_str without_www(sm_str site)
{
    return sm_str_drop(site, sm_str_starts_with(site, SM_STR("www.")) ? 4 : 0);
}

/* A start URL's own login is for its site alone, and there it comes before --user. */
static const char *login_for(const sm_crawl *crawl, const sm_url *url)
{
    for (size_t i = 0; crawl->has_logins && i < crawl->start_count; i++) {
        const sm_start *start = &crawl->starts[i];
        if (start->login &&
            sm_str_equal(without_www(sm_url_site(&start->url)), without_www(sm_url_site(url))))
            return start->login;
    }
    return crawl->config->user;
}

sm_origin *sm_crawl_origin(sm_crawl *crawl, sm_scope_view *scope, const sm_url *url)
{
    sm_origin *origin = sm_origins_find(&crawl->origins, url);
    if (origin)
        return origin;
    bool identify = sm_scope_may_authenticate(scope, url);
    return sm_origins_add(&crawl->origins, url, identify, identify ? login_for(crawl, url) : NULL);
}

sm_origin *sm_worker_origin(sm_worker *worker, const sm_url *url)
{
    if (worker->last_origin && sm_str_equal(worker->last_origin->text, sm_url_origin(url)))
        return worker->last_origin;
    worker->last_origin = sm_crawl_origin(worker->crawl, worker->scope, url);
    return worker->last_origin;
}

void sm_workers_wake(void *crawl)
{
    const sm_crawl *self = crawl;
    for (size_t i = 0; i < self->worker_count; i++)
        sm_fetcher_wake(self->workers[i].fetcher);
}

static void wake_one_hungry(sm_worker *worker)
{
    sm_crawl *crawl = worker->crawl;
    for (sm_worker *other = crawl->workers; other < crawl->workers + crawl->worker_count; other++) {
        if (other != worker && other->hungry && atomic_exchange(&other->hungry, false)) {
            sm_fetcher_wake(other->fetcher);
            return;
        }
    }
}

sm_status sm_worker_commit(sm_worker *worker, sm_error *error)
{
    sm_frontier frontier = worker->crawl->frontier;
    sm_entry **entries = (sm_entry **)(void *)worker->written.data;
    size_t count = worker->written.len / sizeof *entries;
    sm_buf_reset(&worker->written);
    worker->flush_due_us = 0;

    const sm_courier *courier = &worker->crawl->courier;
    sm_status status = courier->self ? courier->flush(courier->self, error)
                                     : sm_outlet_flush(&worker->outlet, error);
    if (status == SM_OK && count)
        status = frontier.ops->acknowledge(frontier.self, entries, count, error);
    return status;
}

static sm_status resume_parked(sm_worker *worker, sm_error *error)
{
    sm_job *parked = worker->parked_jobs;
    worker->parked_jobs = NULL;
    sm_status status = SM_OK;
    while (status == SM_OK && parked) {
        sm_job *job = parked;
        parked = job->next;
        status = sm_job_resume(job, error);
    }
    return status;
}

static size_t room_of(const sm_worker *worker)
{
    return worker->max_busy - SM_MIN(worker->busy_count, worker->max_busy);
}

/* Begins as many jobs as there are room and work for. Shortens `wait_ms` to the next chance. */
static sm_status take_work(sm_worker *worker, uint32_t *wait_ms, sm_error *error)
{
    sm_crawl *crawl = worker->crawl;
    sm_leases leases = {.entries = worker->leased, .room = room_of(worker)};
    /* Set before asking, so that work added just after the answer still wakes this thread. */
    worker->hungry = true;
    sm_status status = crawl->frontier.ops->lease(crawl->frontier.self, &leases, error);
    worker->hungry = leases.count < leases.room;
    for (size_t i = 0; status == SM_OK && i < leases.count; i++)
        status = sm_job_begin(worker, leases.entries[i], error);

    bool ended_some = room_of(worker) > leases.room - leases.count;
    if (ended_some)
        *wait_ms = 0;
    else if (room_of(worker))
        *wait_ms = SM_MIN(*wait_ms, leases.wait_ms);
    else if (leases.more || leases.wait_ms < FLUSH_MS)
        wake_one_hungry(worker);

    if (status == SM_OK && leases.finished) {
        crawl->finished = true;
        sm_crawl_stop(crawl);
    }
    return status;
}

/* Lines are flushed in batches, but never left waiting: others may depend on their entries. */
static bool should_commit(sm_worker *worker, uint32_t wait_ms)
{
    if (!worker->written.len && !worker->outlet.backlog)
        return false;
    if (sm_outlet_is_full(&worker->outlet) || (worker->busy_count == 0 && wait_ms))
        return true;
    int64_t now_us = sm_now_us();
    if (!worker->flush_due_us)
        worker->flush_due_us = now_us + FLUSH_MS * SM_US_PER_MS;
    return now_us >= worker->flush_due_us;
}

static sm_status step(sm_worker *worker, sm_error *error)
{
    uint32_t wait_ms = FLUSH_MS;
    sm_status status = resume_parked(worker, error);
    if (status == SM_OK)
        status = take_work(worker, &wait_ms, error);
    if (status == SM_OK && should_commit(worker, wait_ms)) {
        status = sm_worker_commit(worker, error);
        wait_ms = 0;
    }
    if (status != SM_OK || worker->crawl->stopping)
        return status;
    return sm_fetcher_run(worker->fetcher, wait_ms, error);
}

void *sm_worker_main(void *self)
{
    sm_worker *worker = self;
    sm_crawl *crawl = worker->crawl;
    sm_error error = {.message = "a writer or the frontier failed"};
    sm_status status = SM_OK;
    while (status == SM_OK && !crawl->stopping)
        status = step(worker, &error);
    if (status != SM_OK)
        sm_crawl_fail(crawl, status, &error);

    status = sm_worker_commit(worker, &error);
    if (status != SM_OK)
        sm_crawl_fail(crawl, status, &error);
    return NULL;
}
