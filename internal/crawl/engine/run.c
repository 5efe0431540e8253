/* The course of a run: set up, seed, watch over the workers, and tell how it ended. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/thread.h"
#include "config/private.h"
#include "crawl/core/peers.h"
#include "crawl/engine/capacity.h"
#include "crawl/engine/loop.h"
#include "crawl/engine/resume.h"
#include "crawl/engine/seeding.h"
#include "crawl/kinds/download.h"
#include "crawl/kinds/render.h"
#include "sitemapper/shared.h"
#include "store/folder/renew.h"

enum {
    TICK_MS = 200,
    SYNC_MS = 2000
};

static sm_status make_durable(void *self, sm_error *error)
{
    sm_crawl *crawl = self;
    sm_status status = crawl->folder ? sm_folder_sync(crawl->folder, error) : SM_OK;
    return status == SM_OK ? sm_outputs_sync(&crawl->outputs, error) : status;
}

static void notify(void *crawl, const char *message)
{
    sm_crawl_say(crawl, SM_LEVEL_NOTICE, "%s", message);
}

static sm_status make_visited(const sm_crawl *crawl, sm_visited *out, sm_error *error)
{
    return crawl->config->disk_visited
               ? sm_visited_on_disk(crawl->frontier_host.scratch_dir, out, error)
               : sm_visited_in_memory(out, error);
}

static sm_status make_frontier(sm_crawl *crawl, sm_error *error)
{
    sm_visited visited;
    sm_status status = make_visited(crawl, &visited, error);
    if (status != SM_OK)
        return status;
    return crawl->config->redis ? sm_frontier_shared(visited, &crawl->frontier, error)
                                : sm_frontier_local(visited, &crawl->frontier, error);
}

static sm_status make_workers(sm_crawl *crawl, sm_error *error)
{
    sm_capacity capacity = sm_capacity_for(crawl->config);
    if (capacity.short_of_descriptors)
        sm_crawl_say(crawl, SM_LEVEL_NOTICE,
                     "the limit on open files allows only %zu requests at a time", capacity.jobs);
    crawl->workers = calloc(capacity.threads, sizeof *crawl->workers);
    if (!crawl->workers)
        return sm_fail_memory(error);

    /* A fixed share each is what keeps the connections of all threads within the limit. */
    sm_status status = sm_render_prepare(crawl, capacity.cores, error);
    for (size_t i = 0; status == SM_OK && i < capacity.threads; i++) {
        size_t share = capacity.jobs / capacity.threads + (i < capacity.jobs % capacity.threads);
        crawl->worker_count++;
        status = sm_worker_init(&crawl->workers[i], crawl, share, capacity.jobs, error);
    }
    return status;
}

static void free_workers(sm_crawl *crawl)
{
    /* First, as it reads pages that jobs own. */
    sm_renderer_free(crawl->renderer);
    crawl->renderer = NULL;
    for (size_t i = 0; i < crawl->worker_count; i++)
        sm_worker_deinit(&crawl->workers[i]);
    free(crawl->workers);
    crawl->workers = NULL;
    crawl->worker_count = 0;
}

static sm_status set_up(sm_crawl *crawl, sm_error *error)
{
    const sm_config *config = crawl->config;
    crawl->frontier_host = (sm_frontier_host){
        .config = config,
        .start_urls = crawl->info.start_urls,
        .scratch_dir = config->dir ? config->dir : sm_file_temp_dir(),
        .context = crawl,
        .wake = sm_workers_wake,
        .make_durable = make_durable,
        .notify = notify,
        .learn = sm_peers_learn,
        .pool_findings = sm_peers_pool_findings,
        .errors = &crawl->counters.errors,
    };
    sm_status status = config->dir ? sm_folder_open(config, &crawl->folder, error) : SM_OK;
    if (status == SM_OK)
        status = sm_since_open(crawl, error);
    if (status == SM_OK)
        status = make_workers(crawl, error);
    if (status == SM_OK && !crawl->frontier.ops)
        status = make_frontier(crawl, error);
    if (status == SM_OK && sm_crawl_is_shared(crawl))
        status = make_visited(crawl, &crawl->lines, error);
    if (status == SM_OK)
        status = crawl->frontier.ops->start(crawl->frontier.self, &crawl->frontier_host, error);
    return status;
}

/* The folder's writer starts last: it must not get back the lines that resuming reads from it. */
static sm_status seed(sm_crawl *crawl, sm_error *error)
{
    sm_worker *worker = &crawl->workers[0];
    bool resumes = crawl->folder && crawl->config->resume;
    sm_status status = resumes ? sm_resume_check(crawl, error) : SM_OK;
    if (status == SM_OK)
        status = sm_outputs_start(&crawl->outputs, &crawl->info, error);
    if (status == SM_OK)
        status = sm_seeding_admit_starts(worker, error);
    if (status == SM_OK && resumes)
        status = sm_resume(worker, error);
    if (status == SM_OK && crawl->folder)
        status = sm_outputs_add(&crawl->outputs, sm_folder_writer(crawl->folder), error);
    if (status == SM_OK)
        status = sm_outputs_start(&crawl->outputs, &crawl->info, error);
    if (status == SM_OK)
        status = sm_seeding_write_starts(worker, error);
    return status == SM_OK ? crawl->frontier.ops->open(crawl->frontier.self, error) : status;
}

static size_t start_threads(sm_crawl *crawl)
{
    size_t started = 0;
    for (; started < crawl->worker_count; started++) {
        sm_worker *worker = &crawl->workers[started];
        sm_error error;
        sm_status status = sm_thread_start(&worker->thread, sm_worker_main, worker, &error);
        if (status != SM_OK) {
            sm_crawl_fail(crawl, status, &error);
            break;
        }
    }
    return started;
}

static void wait_a_tick(sm_crawl *crawl)
{
    int64_t until_us = sm_now_us() + TICK_MS * SM_US_PER_MS;
    struct timespec until = sm_timespec_of(until_us);
    sem_clockwait(&crawl->attention, CLOCK_MONOTONIC, &until);
}

static void show_progress(sm_crawl *crawl)
{
    if (!crawl->observer.progress)
        return;
    sm_stats stats;
    sm_crawl_read_stats(crawl, &stats);
    SM_LOCK_SCOPE(&crawl->lock);
    crawl->observer.progress(crawl->observer.context, &stats);
}

static void watch(sm_crawl *crawl)
{
    int64_t synced_us = sm_now_us();
    for (wait_a_tick(crawl); !crawl->stopping; wait_a_tick(crawl)) {
        show_progress(crawl);
        if (sm_now_us() - synced_us < SYNC_MS * SM_US_PER_MS)
            continue;
        synced_us = sm_now_us();
        sm_error error;
        sm_status status = make_durable(crawl, &error);
        if (status != SM_OK)
            sm_crawl_fail(crawl, status, &error);
    }
}

static void run_workers(sm_crawl *crawl)
{
    size_t started = start_threads(crawl);
    watch(crawl);
    sm_workers_wake(crawl);
    for (size_t i = 0; i < started; i++)
        pthread_join(crawl->workers[i].thread, NULL);
}

/* A site may let its start page through, or a cache answer for it, and challenge all the rest. */
static void fail_if_challenged(sm_crawl *crawl)
{
    const sm_counters *counters = &crawl->counters;
    if (crawl->finished && crawl->reached_site && crawl->failure.status == SM_OK &&
        counters->challenges > counters->crawled - counters->errors)
        sm_fail(&crawl->failure, SM_ERR_NO_SITE,
                "most pages gave a bot challenge: ask the site's owner to allow the crawl, then "
                "use --resume --retry-failed");
}

static sm_ending decide_ending(sm_crawl *crawl)
{
    fail_if_challenged(crawl);
    if (crawl->failure.status != SM_OK)
        return crawl->failure.status == SM_ERR_NO_SITE ? SM_END_SITE_AWAY : SM_END_FAILED;
    if (!crawl->finished)
        return SM_END_INTERRUPTED;
    if (crawl->budget_cut)
        return SM_END_MAX_PAGES;
    if (crawl->left_stale)
        return SM_END_STALE;
    /* If only the start URLs were asked about, that they all fail is an answer. */
    if (crawl->reached_site || sm_private(crawl->config)->starts_only)
        return crawl->left_unrendered ? SM_END_NEEDS_JAVASCRIPT : SM_END_COMPLETE;
    crawl->failure = crawl->start_trouble;
    if (crawl->failure.status == SM_OK)
        sm_fail(&crawl->failure, SM_ERR_NO_SITE, "no start URL gave a page");
    return SM_END_NO_START_PAGE;
}

/* Runs a crawl whose frontier has started. Failures go to `crawl->failure`. */
static void run(sm_crawl *crawl, sm_stats *stats)
{
    sm_error error = {.message = "a writer or the frontier failed"};
    sm_status status = seed(crawl, &error);
    if (status == SM_OK)
        run_workers(crawl);
    else if (!crawl->stopping)
        sm_crawl_fail(crawl, status, &error);

    sm_frontier frontier = crawl->frontier;
    status = frontier.ops->stop ? frontier.ops->stop(frontier.self, &error) : SM_OK;
    if (status != SM_OK)
        sm_crawl_fail(crawl, status, &error);
    free_workers(crawl);

    sm_crawl_read_stats(crawl, stats);
    if (crawl->traps &&
        !sm_traps_list_families(crawl->traps, &stats->families, &stats->family_count))
        sm_crawl_fail(crawl, sm_fail_memory(&error), &error);
    stats->ending = decide_ending(crawl);
    if (sm_folder_check_overwrite(crawl->folder, stats, &crawl->failure) != SM_OK)
        stats->ending = SM_END_NO_START_PAGE;
    if (sm_stats_succeeded(stats) &&
        sm_folder_check_renewal(crawl->folder, stats, &crawl->failure) != SM_OK)
        stats->ending = SM_END_FAILED;
    if (crawl->since)
        sm_since_read_stats(crawl, stats);
    status = sm_outputs_finish(&crawl->outputs, stats, &error);
    if (crawl->folder) /* a crawl of one page has only now replaced the old one */
        stats->bytes_stored = sm_folder_bytes(crawl->folder);
    if (status != SM_OK)
        sm_crawl_fail(crawl, status, &error);
}

sm_status sm_crawl_run(sm_crawl *crawl, sm_stats *stats, sm_error *error)
{
    sm_stats final = {.ending = SM_END_FAILED};
    sm_status status = SM_OK;
    if (crawl->started_us)
        status = sm_fail(error, SM_ERR_USAGE, "a crawl runs only once");
    crawl->started_us = sm_now_us();
    if (status == SM_OK)
        status = set_up(crawl, error);
    if (status == SM_OK) {
        crawl->has_crawled = true;
        run(crawl, &final);
        status = sm_fail_again(&crawl->failure, error);
    }
    free_workers(crawl);
    if (stats)
        *stats = final;
    return status;
}

/* The frontier of a finished crawl is idle, and still knows the pace of each host. */
static sm_status set_up_downloads(sm_crawl *crawl, sm_error *error)
{
    sm_outputs_deinit(&crawl->outputs);
    if (crawl->started_us)
        return make_workers(crawl, error);
    crawl->started_us = sm_now_us();
    sm_status status = set_up(crawl, error);
    return status == SM_OK ? crawl->frontier.ops->open(crawl->frontier.self, error) : status;
}

sm_status sm_crawl_download(sm_crawl *crawl, sm_downloader downloader, sm_error *error)
{
    if (crawl->started_us && !crawl->finished)
        return sm_fail(error, SM_ERR_USAGE, "transfers cannot follow a run that was cut short");
    crawl->downloader = downloader;
    crawl->finished = crawl->stopping = false;
    sm_status status = set_up_downloads(crawl, error);
    if (status == SM_OK)
        status = sm_downloads_collect(&crawl->workers[0], error);
    if (status == SM_OK) {
        run_workers(crawl);
        status = sm_fail_again(&crawl->failure, error);
    }
    free_workers(crawl);
    return status;
}
