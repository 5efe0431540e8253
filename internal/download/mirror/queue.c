#include "download/mirror/queue.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/thread.h"
#include "download/mirror/task.h"

enum {
    /* So that the bodies of a batch are still in the cache when they are written. */
    BATCH_BYTES = 256 << 10,
    MIN_PIECE_BYTES = 2 << 20,
    /* While other files use the connections, only a file that would outlast them is split. */
    MIN_PIECE_BYTES_WHEN_BUSY = 64 << 20,
};

typedef struct open_task {
    sm_task task; /* first, so that a pointer to it or its partial file is one to this */
    sm_queue *queue;
    sm_arena parts;
    int64_t part_count; /* of those under way */
    bool in_review;
    atomic_bool is_long;
    struct open_task *prev, *next;
    struct open_task *prev_long, *next_long;
} open_task;

typedef struct batch {
    sm_partial *partials[SM_MAX_ENTRIES_AT_ONCE];
    size_t count;
    int64_t bytes;
} batch;

struct sm_queue {
    sm_queue_setup setup;
    sm_destination dest;
    sm_byte_counts bytes;
    int64_t started_us;

    pthread_mutex_t lock; /* guards the rest, and the tasks' requests */
    open_task *tasks;
    open_task *long_tasks; /* those that need more than one request, which few do */
    int64_t task_count;    /* not counting complete ones */
    batch complete;        /* of tasks, until they are installed together */
    int64_t uninstalled;   /* in that batch, and in those that threads have taken */
    size_t next_file;
    uint64_t results[SM_TASK_FAILED + 1];
};

sm_status sm_queue_new(const sm_queue_setup *setup, sm_queue **out, sm_error *error)
{
    sm_queue *queue = malloc(sizeof *queue);
    if (!queue)
        return sm_fail_memory(error);
    *queue =
        (sm_queue){.setup = *setup, .started_us = sm_now_us(), .lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < setup->file_count; i++)
        queue->bytes.expected += (int64_t)setup->files[i].size;
    const sm_download_options *options = setup->options;
    sm_status status = sm_destination_open(&queue->dest, options->to, options->replace, error);
    if (status == SM_OK)
        *out = queue;
    else
        sm_queue_free(queue);
    return status;
}

void sm_queue_free(sm_queue *queue)
{
    if (!queue)
        return;
    open_task *item;
    open_task *next_item;
    DL_FOREACH_SAFE (queue->tasks, item, next_item) {
        sm_arena_deinit(&item->parts);
        sm_partial_set_aside(&item->task.partial);
        free(item);
    }
    sm_destination_close(&queue->dest);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

static int64_t min_piece_bytes(const sm_queue *queue)
{
    const sm_queue_setup *setup = &queue->setup;
    if (!setup->may_split || setup->options->split == 1 || setup->options->connections == 1)
        return INT64_MAX;
    int64_t others = queue->task_count + (int64_t)(setup->file_count - queue->next_file);
    bool busy = SM_MIN(others, setup->options->files) > setup->options->connections;
    return busy ? MIN_PIECE_BYTES_WHEN_BUSY : MIN_PIECE_BYTES;
}

static open_task *open_next_file(sm_queue *queue)
{
    open_task *item = calloc(1, sizeof *item);
    if (!item)
        return NULL;
    sm_task_init(&item->task, &queue->dest, &queue->setup.files[queue->next_file],
                 min_piece_bytes(queue), &queue->bytes);
    const sm_head *head = sm_heads_find(queue->setup.heads, item->task.partial.file->url);
    item->task.known_version = head ? head->version_hash : 0;
    item->queue = queue;
    DL_APPEND(queue->tasks, item);
    queue->next_file++;
    queue->task_count++;
    return item;
}

static sm_status add_part(open_task *item, const sm_part *part, sm_file_request **out,
                          sm_error *error)
{
    sm_part *added = sm_arena_alloc(&item->parts, 1, sizeof *added);
    if (!added)
        return sm_fail_memory(error);
    *added = *part;
    item->part_count++;
    *out = &added->request;
    return SM_OK;
}

static sm_status find_part(sm_queue *queue, sm_file_request **out, sm_error *error)
{
    const sm_download_options *options = queue->setup.options;
    sm_part part;
    open_task *item;
    DL_FOREACH2 (queue->long_tasks, item, next_long) {
        if (!item->in_review && item->part_count < options->split &&
            sm_task_next_part(&item->task, &part))
            return add_part(item, &part, out, error);
    }
    if (queue->task_count == options->files || queue->next_file == queue->setup.file_count)
        return SM_OK;
    item = open_next_file(queue);
    if (!item || !sm_task_next_part(&item->task, &part))
        return sm_fail_memory(error);
    return add_part(item, &part, out, error);
}

static sm_status next(void *self, sm_file_request **out, sm_error *error)
{
    sm_queue *queue = self;
    *out = NULL;
    SM_LOCK_SCOPE(&queue->lock);
    return find_part(queue, out, error);
}

static void note_long(sm_queue *queue, open_task *item)
{
    if (!atomic_exchange(&item->is_long, true))
        DL_APPEND2(queue->long_tasks, item, prev_long, next_long);
}

static sm_status receive(sm_file_request *request, const sm_response *response, sm_str bytes,
                         bool *wanted, sm_error *error)
{
    open_task *item = (open_task *)((sm_part *)request)->task;
    sm_status status = sm_part_receive(request, response, bytes, wanted, error);
    if (item->task.next_piece && !item->is_long) {
        SM_LOCK_SCOPE(&item->queue->lock);
        note_long(item->queue, item);
    }
    return status;
}

static sm_status close_task(sm_queue *queue, open_task *item, sm_task_result result,
                            sm_error *error)
{
    sm_status status = SM_OK;
    if (result == SM_TASK_FAILED)
        status = sm_failures_add(queue->setup.failures, sm_str_of(item->task.partial.file->url),
                                 sm_str_of(item->task.failure.message), error);
    queue->results[result]++;
    DL_DELETE(queue->tasks, item);
    sm_arena_deinit(&item->parts);
    free(item);
    return status;
}

static batch take_complete(sm_queue *queue)
{
    batch taken = queue->complete;
    queue->complete = (batch){0};
    return taken;
}

/* Called without the lock, as it may wait for the disk. */
static sm_status install(sm_queue *queue, const batch *due, sm_error *error)
{
    sm_status status = sm_partials_seal(due->partials, due->count, error);
    for (size_t i = 0; i < due->count && status == SM_OK; i++) {
        open_task *item = (open_task *)due->partials[i];
        sm_task_result result = sm_task_install(&item->task);
        SM_LOCK_SCOPE(&queue->lock);
        queue->uninstalled--;
        status = close_task(queue, item, result, error);
    }
    return status;
}

/* Says whether the batch is due. Sealing takes a descriptor for each, which --files limits. */
static bool add_complete(sm_queue *queue, sm_partial *partial)
{
    batch *complete = &queue->complete;
    complete->partials[complete->count++] = partial;
    complete->bytes += partial->state.version.size;
    queue->uninstalled++;
    return !partial->is_held || complete->bytes >= BATCH_BYTES ||
           complete->count == SM_MAX_ENTRIES_AT_ONCE ||
           queue->uninstalled >= queue->setup.options->files;
}

static void retire(sm_queue *queue, open_task *item)
{
    queue->task_count--;
    if (item->is_long)
        DL_DELETE2(queue->long_tasks, item, prev_long, next_long);
}

static sm_status review(sm_queue *queue, open_task *item, sm_error *error)
{
    sm_task_result result = sm_task_review(&item->task);
    sm_status status = SM_OK;
    batch due = {0};
    pthread_mutex_lock(&queue->lock);
    item->in_review = false;
    if (result == SM_TASK_OPEN) {
        note_long(queue, item);
    } else if (result == SM_TASK_COMPLETE) {
        retire(queue, item);
        if (add_complete(queue, &item->task.partial))
            due = take_complete(queue);
    } else {
        retire(queue, item);
        status = close_task(queue, item, result, error);
    }
    pthread_mutex_unlock(&queue->lock);
    return status == SM_OK ? install(queue, &due, error) : status;
}

static sm_status flush(void *self, sm_error *error)
{
    sm_queue *queue = self;
    pthread_mutex_lock(&queue->lock);
    batch due = take_complete(queue);
    pthread_mutex_unlock(&queue->lock);
    return install(queue, &due, error);
}

static sm_status end(void *self, sm_file_request *request, const sm_response *response,
                     sm_str failure, sm_error *error)
{
    sm_queue *queue = self;
    sm_part *ended = (sm_part *)request;
    open_task *item = (open_task *)ended->task;
    sm_status status = sm_part_end(ended, response, failure, error);

    pthread_mutex_lock(&queue->lock);
    bool is_last = --item->part_count == 0;
    item->in_review = is_last;
    pthread_mutex_unlock(&queue->lock);
    return status == SM_OK && is_last ? review(queue, item, error) : status;
}

sm_downloader sm_queue_downloader(sm_queue *queue)
{
    return (sm_downloader){queue, next, sm_part_begin, receive, end, flush};
}

const sm_destination *sm_queue_destination(const sm_queue *queue)
{
    return &queue->dest;
}

void sm_queue_read_stats(sm_queue *queue, sm_download_stats *stats)
{
    SM_LOCK_SCOPE(&queue->lock);
    *stats = (sm_download_stats){
        .files = queue->setup.file_count,
        .transferred = queue->results[SM_TASK_TRANSFERRED],
        .unchanged = queue->results[SM_TASK_UNCHANGED],
        .failed = queue->results[SM_TASK_FAILED],
        .bytes = (uint64_t)queue->bytes.expected,
        .bytes_done = (uint64_t)queue->bytes.done,
        .bytes_received = (uint64_t)queue->bytes.received,
        .elapsed_ms = (uint64_t)((sm_now_us() - queue->started_us) / SM_US_PER_MS),
    };
}
