#ifndef SM_BASE_THREAD_H
#define SM_BASE_THREAD_H

#include <pthread.h>

#include "sitemapper/core.h"

typedef struct sm_held_lock {
    pthread_mutex_t *mutex;
} sm_held_lock;

static inline sm_held_lock sm_lock_take(pthread_mutex_t *mutex)
{
    pthread_mutex_lock(mutex);
    return (sm_held_lock){mutex};
}

static inline void sm_lock_release(const sm_held_lock *held)
{
    pthread_mutex_unlock(held->mutex);
}

/* Locks the mutex until the enclosing block is left. A block may have one. */
#define SM_LOCK_SCOPE(mutex)                                                                       \
    __attribute__((cleanup(sm_lock_release), unused)) sm_held_lock held_lock = sm_lock_take(mutex)

/* Signals stay with the caller's thread, so in the new one a broken pipe is only an error code. */
sm_status sm_thread_start(pthread_t *thread, void *(*run)(void *), void *context, sm_error *error);

/* By the affinity mask and the container's quota. */
size_t sm_usable_cores(void);

/* Work that is bound by memory gains little from more. */
#define SM_MAX_WORKERS 4

size_t sm_worker_count(void);

/* `worker` counts from 0, which is the caller's thread. */
typedef void sm_task_body(void *context, size_t worker, size_t index);

/* Runs the task for each index below `count` on up to `workers` threads; 0 on the caller's. */
void sm_run_tasks(size_t count, size_t workers, sm_task_body *task, void *context);

#endif
