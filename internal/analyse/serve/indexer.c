#include "analyse/serve/indexer.h"

#include "base/clock.h"
#include "store/read/replay.h"

#define STOP_CHECK_US   (200 * SM_US_PER_MS)
#define REFRESH_WAIT_US SM_US_PER_S

static void note_progress(void *context, uint64_t done, uint64_t total)
{
    sm_indexer *self = context;
    if (total) {
        unsigned percent = (unsigned)(100 * done / total);
        self->step += percent < self->percent;
        self->percent = percent;
    }
    sm_progress_tell(self->progress, done, total);
}

void sm_indexer_init(sm_indexer *self, sm_progress progress)
{
    *self = (sm_indexer){
        .progress = progress,
        .step = 1,
        .served_lock = PTHREAD_RWLOCK_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .is_indexing = true,
    };
}

sm_status sm_indexer_open(sm_indexer *self, const char *crawl, sm_error *error)
{
    return sm_served_new(crawl, (sm_progress){note_progress, self}, &self->served, error);
}

void sm_indexer_deinit(sm_indexer *self)
{
    sm_served_free(self->served);
}

/* A signal handler cannot wake a thread, so every wait is short. */
static void wait_for_change(sm_indexer *self)
{
    struct timespec until = sm_timespec_of(sm_now_us() + STOP_CHECK_US);
    pthread_cond_clockwait(&self->changed, &self->lock, CLOCK_MONOTONIC, &until);
}

/* After a failure the last index stays in use. */
static sm_status index_again(sm_indexer *self, sm_error *error)
{
    sm_served *last = self->served;
    sm_served *fresh = NULL;
    sm_status status = sm_served_new(last->crawl, last->facts.progress, &fresh, error);
    if (status == SM_OK)
        status = sm_served_prepare(fresh, error);
    pthread_rwlock_wrlock(&self->served_lock);
    self->served = status == SM_OK ? fresh : last;
    pthread_rwlock_unlock(&self->served_lock);
    sm_served_free(status == SM_OK ? last : fresh);
    return status;
}

/* Hands over the outcome, and waits for the next request. False when it is time to stop. */
static bool await_request(sm_indexer *self, const sm_error *outcome)
{
    SM_LOCK_SCOPE(&self->lock);
    self->outcome = *outcome;
    self->is_ready = true;
    self->is_indexing = false;
    self->step = 1;
    self->percent = 0;
    pthread_cond_broadcast(&self->changed);
    while (!self->is_indexing && !self->is_stopping)
        wait_for_change(self);
    return !self->is_stopping;
}

sm_status sm_indexer_run(sm_indexer *self, sm_error *error)
{
    sm_status status = self->is_ready ? SM_OK : sm_served_prepare(self->served, error);
    sm_error outcome = {0};
    while (status == SM_OK && await_request(self, &outcome))
        outcome.status = index_again(self, &outcome);
    self->is_stopping = true;
    return status;
}

/* A running crawl is stale again at once, so a browser that comes back gets what it waited for. */
sm_status sm_indexer_refresh(sm_indexer *self, bool *is_done, sm_error *error)
{
    int64_t until_us = sm_now_us() + REFRESH_WAIT_US;
    SM_LOCK_SCOPE(&self->lock);
    if (!self->is_indexing && !self->is_awaited) {
        self->is_indexing = sm_served_is_stale(self->served);
        self->outcome.status = SM_OK;
        pthread_cond_broadcast(&self->changed);
    }
    while (self->is_indexing && sm_now_us() < until_us)
        wait_for_change(self);
    self->is_awaited = self->is_indexing;
    *is_done = !self->is_indexing;
    *error = self->outcome;
    return error->status;
}

const sm_served *sm_indexer_acquire(sm_indexer *self)
{
    pthread_mutex_lock(&self->lock);
    while (!self->is_ready && !self->is_stopping)
        wait_for_change(self);
    bool is_ready = self->is_ready;
    pthread_mutex_unlock(&self->lock);
    return is_ready && pthread_rwlock_rdlock(&self->served_lock) == 0 ? self->served : NULL;
}

void sm_indexer_release(sm_indexer *self)
{
    pthread_rwlock_unlock(&self->served_lock);
}
