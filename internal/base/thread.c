#include "base/thread.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

#include "base/error.h"
#include "base/file.h"

sm_status sm_thread_start(pthread_t *thread, void *(*run)(void *), void *context, sm_error *error)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(thread, NULL, run, context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = failure;
    return failure ? sm_fail_errno(error, "start", "a thread") : SM_OK;
}

/* A container's share of the cores, or SIZE_MAX. */
static size_t quota_cores(void)
{
    SM_SCOPED(sm_buf) file = {0};
    uint64_t quota = 0;
    uint64_t period = 0;
    bool limited = sm_file_read("/sys/fs/cgroup/cpu.max", 4096, &file, NULL) == SM_OK;
    sm_str rest = sm_str_trim(sm_buf_str(&file));
    limited = limited && sm_str_to_u64(sm_str_cut(&rest, ' '), &quota) &&
              sm_str_to_u64(rest, &period) && period;
    return limited ? (size_t)((quota + period - 1) / period) : SIZE_MAX;
}

size_t sm_usable_cores(void)
{
    cpu_set_t set;
    size_t cores = sched_getaffinity(0, sizeof set, &set) == 0 ? (size_t)CPU_COUNT(&set) : 1;
    size_t quota = quota_cores();
    return SM_MIN(cores, quota);
}

size_t sm_worker_count(void)
{
    size_t cores = sm_usable_cores();
    return SM_MAX(SM_MIN(cores, (size_t)SM_MAX_WORKERS), (size_t)1);
}

typedef struct tasks {
    sm_task_body *run;
    void *context;
    size_t count;
    atomic_size_t next_index;
    atomic_size_t next_worker;
} tasks;

static void work(tasks *all, size_t worker)
{
    for (size_t index; (index = all->next_index++) < all->count;)
        all->run(all->context, worker, index);
}

static void *run_worker(void *context)
{
    tasks *all = context;
    work(all, ++all->next_worker);
    return NULL;
}

void sm_run_tasks(size_t count, size_t workers, sm_task_body *task, void *context)
{
    tasks all = {.run = task, .context = context, .count = count, .next_index = 1};
    pthread_t threads[SM_MAX_WORKERS - 1];
    size_t started = 0;
    while (started < SM_COUNT(threads) && started + 1 < SM_MIN(workers, count) &&
           sm_thread_start(&threads[started], run_worker, &all, NULL) == SM_OK)
        started++;
    if (count)
        task(context, 0, 0);
    work(&all, 0);
    while (started)
        pthread_join(threads[--started], NULL);
}
