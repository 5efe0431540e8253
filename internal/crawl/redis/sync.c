/* The thread that waits for the disk, so that a slow one delays neither entries nor heartbeats. */
#include "base/clock.h"
#include "base/error.h"
#include "crawl/redis/member.h"

enum {
    SYNC_MS = 200
};

/* An idle process syncs at once, as the others may be waiting for its acknowledgements. */
static bool wait_for_lines(sm_member *member)
{
    int64_t due_us = sm_now_us() + SYNC_MS * SM_US_PER_MS;
    while (!member->should_stop_syncing) {
        if (!member->written.len)
            pthread_cond_wait(&member->sync_needed, &member->lock);
        else if (sm_scheduler_is_idle(&member->scheduler) || sm_now_us() >= due_us)
            break;
        else
            sm_member_wait(member, &member->sync_needed, due_us);
    }
    return member->written.len > 0;
}

void *sm_member_sync_main(void *self)
{
    sm_member *member = self;
    const sm_frontier_host *host = member->host;
    sm_error error;
    sm_status status = SM_OK;
    pthread_mutex_lock(&member->lock);
    while (status == SM_OK && wait_for_lines(member)) {
        sm_buf batch = member->written;
        member->written = (sm_buf){0};
        pthread_mutex_unlock(&member->lock);
        status = host->make_durable(host->context, &error);
        pthread_mutex_lock(&member->lock);
        if (status == SM_OK)
            sm_buf_add(&member->durable, sm_buf_str(&batch));
        if (member->durable.failed)
            status = sm_fail_memory(&error);
        sm_buf_deinit(&batch);
        sm_member_reschedule(member);
    }
    pthread_mutex_unlock(&member->lock);
    if (status != SM_OK)
        sm_member_fail(member, status, &error);
    return NULL;
}
