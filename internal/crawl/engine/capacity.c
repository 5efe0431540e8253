#include "crawl/engine/capacity.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/thread.h"
#include "config/private.h"

enum {
    SPARE_DESCRIPTORS = 12,
    /* Two each: the poller's, those by which libcurl is woken, and folders on the way to a file. */
    DESCRIPTORS_PER_THREAD = 6,
    /* A connection, and a scratch file or a name lookup. */
    DESCRIPTORS_PER_JOB = 2,
    DESCRIPTOR_WAIT_MS = 100,
    DESCRIPTOR_WAIT_US = 30 * SM_US_PER_S,
};

static size_t free_descriptors(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return SIZE_MAX;
    size_t taken = SPARE_DESCRIPTORS;
    DIR *open_ones = opendir("/proc/self/fd");
    if (open_ones) {
        while (readdir(open_ones))
            taken++;
        closedir(open_ones);
    }
    return limit.rlim_cur > taken ? (size_t)(limit.rlim_cur - taken) : 0;
}

sm_capacity sm_capacity_for(const sm_config *config)
{
    size_t jobs = config->concurrency ? (size_t)config->concurrency : SM_DEFAULT_CONCURRENCY;
    size_t extra_jobs =
        sm_private(config)->request_external && !config->concurrency ? SM_FOREIGN_CONCURRENCY : 0;
    size_t threads = config->threads ? (size_t)config->threads : sm_usable_cores();
    size_t cores = threads;
    size_t descriptors = free_descriptors();
    bool has_helpers = config->selects.count || config->extracts.count;
    size_t per_thread = DESCRIPTORS_PER_THREAD + has_helpers;

    threads = SM_MIN(threads, descriptors / (per_thread + DESCRIPTORS_PER_JOB));
    threads = SM_MAX(SM_MIN(threads, jobs), 1);
    descriptors -= SM_MIN(descriptors, threads * per_thread);
    size_t affordable = SM_MAX(descriptors / DESCRIPTORS_PER_JOB, 1);
    return (sm_capacity){threads, SM_MIN(jobs + extra_jobs, affordable), affordable < jobs, cores};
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

bool sm_capacity_was_exceeded(sm_crawl *crawl, const sm_response *response)
{
    if (lacked_descriptors(response))
        return true;
    /* Read first, so that the workers do not fight over its cache line. */
    if (crawl->starved_since_us)
        crawl->starved_since_us = 0;
    return false;
}

sm_status sm_capacity_reduce(sm_job *job, sm_error *error)
{
    sm_worker *worker = job->worker;
    int64_t now_us = sm_now_us();
    int64_t since_us = 0;
    if (!atomic_compare_exchange_strong(&worker->crawl->starved_since_us, &since_us, now_us) &&
        worker->max_busy == 1 && now_us - since_us > DESCRIPTOR_WAIT_US)
        return sm_fail(error, SM_ERR_IO, "no file descriptor is left for even one connection");
    worker->max_busy = SM_MAX(SM_MIN(worker->max_busy, worker->busy_count) - 1, 1);
    sm_fetcher_limit_connections(worker->fetcher, worker->max_busy);
    return sm_job_requeue(job, DESCRIPTOR_WAIT_MS, error);
}
