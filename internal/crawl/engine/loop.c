#include "crawl/engine/loop.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "crawl/core/job.h"
#include "crawl/engine/pipeline.h"
#include "store/index/page_lookup.h"
#include "store/record/decode.h"

enum {
    FLUSH_MS = 200,
    RESUME_MS = 2, /* how often waiting jobs get a turn */
};

sm_status sm_worker_init(sm_worker *worker, sm_crawl *crawl, size_t job_count, size_t all_jobs,
                         sm_error *error)
{
    *worker = (sm_worker){.crawl = crawl, .outlet.outputs = &crawl->outputs};
    worker->scope = sm_scope_view_new(crawl->scope);
    worker->leased = calloc(job_count, sizeof *worker->leased);
    if (!worker->scope || !worker->leased)
        return sm_fail_memory(error);
    worker->max_busy = job_count;

    sm_fetcher_setup setup = {
        .network = &crawl->network,
        .max_connections = job_count,
        .all_transfers = all_jobs,
        .scratch_dir = crawl->frontier_host.scratch_dir,
        .stopping = &crawl->stopping,
        .done = sm_pipeline_on_response,
    };
    sm_status status = sm_reader_new(crawl->config, worker->scope, &worker->reader, error);
    return status == SM_OK ? sm_fetcher_new(&setup, &worker->fetcher, error) : status;
}

void sm_worker_deinit(sm_worker *worker)
{
    sm_fetcher_free(worker->fetcher);
    sm_jobs_free(worker);
    sm_record_decoder_free(worker->hop_decoder);
    sm_page_lookup_reader_free(worker->old_reader);
    free(worker->leased);
    sm_outlet_deinit(&worker->outlet);
    sm_reader_free(worker->reader);
    sm_scope_view_free(worker->scope);
    sm_arena_deinit(&worker->arena);
    sm_buf_deinit(&worker->served);
    sm_buf_deinit(&worker->admitted);
    sm_buf_deinit(&worker->link_hashes);
    sm_buf_deinit(&worker->trap_news);
    sm_buf_deinit(&worker->written);
}

void sm_workers_wake(void *crawl)
{
    const sm_crawl *self = crawl;
    for (size_t i = 0; i < self->worker_count; i++)
        sm_fetcher_wake(self->workers[i].fetcher);
}

static void wake_one_idle(sm_worker *worker)
{
    sm_crawl *crawl = worker->crawl;
    for (sm_worker *other = crawl->workers; other < crawl->workers + crawl->worker_count; other++) {
        if (other != worker && other->wants_work && atomic_exchange(&other->wants_work, false)) {
            sm_fetcher_wake(other->fetcher);
            return;
        }
    }
}

static sm_status resume_waiting(sm_worker *worker, sm_error *error)
{
    int64_t now_us = sm_now_us();
    if (worker->busy_count && now_us < worker->resume_due_us)
        return SM_OK;
    worker->resume_due_us = now_us + RESUME_MS * SM_US_PER_MS;
    sm_job *waiting = worker->waiting_jobs;
    worker->waiting_jobs = NULL;
    sm_status status = SM_OK;
    while (status == SM_OK && waiting) {
        sm_job *job = waiting;
        waiting = job->next;
        sm_arena_reset(&worker->arena);
        status = job->resume(job, &job->response, error);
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
    size_t room = room_of(worker);
    sm_leases leases = {.entries = worker->leased,
                        .room = SM_MIN(room, sm_fetcher_room(worker->fetcher)),
                        .is_full = sm_jobs_are_backed_up(worker)};
    /* Set before asking, so that work added just after the answer still wakes this thread. */
    worker->wants_work = true;
    sm_status status = crawl->frontier.ops->lease(crawl->frontier.self, &leases, error);
    worker->wants_work = leases.count < leases.room;
    for (size_t i = 0; status == SM_OK && i < leases.count; i++)
        status = sm_pipeline_start(worker, leases.entries[i], error);

    bool ended_some = room_of(worker) > room - leases.count;
    if (ended_some || (leases.more && leases.room && room_of(worker)))
        *wait_ms = 0;
    else if (leases.room && room_of(worker))
        *wait_ms = SM_MIN(*wait_ms, leases.wait_ms);
    else if (leases.more || leases.wait_ms < FLUSH_MS)
        wake_one_idle(worker);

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
    sm_status status = worker->waiting_jobs ? resume_waiting(worker, error) : SM_OK;
    uint32_t wait_ms = worker->waiting_jobs ? RESUME_MS : FLUSH_MS;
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
