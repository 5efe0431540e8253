#include "crawl/engine/capacity.h"

#include <dirent.h>
#include <sched.h>
#include <sys/resource.h>

#include "base/file.h"

enum {
    SPARE_DESCRIPTORS = 12,
    /* The poller's two, and the pair by which libcurl can be woken. */
    DESCRIPTORS_PER_THREAD = 4,
    /* A connection, and a scratch file or a name lookup. */
    DESCRIPTORS_PER_JOB = 2,
};

/* A container's share of the cores, or SIZE_MAX. */
static size_t quota_cores(void)
{
    sm_buf file = {0};
    uint64_t quota = 0;
    uint64_t period = 0;
    bool limited = sm_file_read("/sys/fs/cgroup/cpu.max", 4096, &file, NULL) == SM_OK;
    sm_str rest = sm_str_trim(sm_buf_str(&file));
    limited = limited && sm_str_to_u64(sm_str_cut(&rest, ' '), &quota) &&
              sm_str_to_u64(rest, &period) && period;
    sm_buf_deinit(&file);
    return limited ? (size_t)((quota + period - 1) / period) : SIZE_MAX;
}

static size_t usable_cores(void)
{
    cpu_set_t set;
    size_t cores = sched_getaffinity(0, sizeof set, &set) == 0 ? (size_t)CPU_COUNT(&set) : 1;
    size_t quota = quota_cores();
    return SM_MIN(cores, quota);
}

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
        config->request_external && !config->concurrency ? SM_FOREIGN_CONCURRENCY : 0;
    size_t threads = config->threads ? (size_t)config->threads : usable_cores();
    size_t descriptors = free_descriptors();
    bool has_helpers = config->selects.count || config->extracts.count;
    size_t per_thread = DESCRIPTORS_PER_THREAD + has_helpers;

    threads = SM_MIN(threads, descriptors / (per_thread + DESCRIPTORS_PER_JOB));
    threads = SM_MAX(SM_MIN(threads, jobs), 1);
    descriptors -= SM_MIN(descriptors, threads * per_thread);
    size_t affordable = SM_MAX(descriptors / DESCRIPTORS_PER_JOB, 1);
    return (sm_capacity){threads, SM_MIN(jobs + extra_jobs, affordable), affordable < jobs};
}
