#include "crawl/core/outputs.h"

#include "base/error.h"

enum {
    LINE_WEIGHT = 1,
    PAGE_WEIGHT = 32,
    FULL_WEIGHT = 24 * PAGE_WEIGHT
};

typedef enum event {
    PAGE,
    SKIP,
    SEED,
    FLUSH,
    SYNC
} event;

sm_status sm_outputs_add(sm_outputs *outputs, sm_writer writer, sm_error *error)
{
    if (outputs->count == SM_MAX_WRITERS) {
        sm_writer_destroy(writer);
        return sm_fail(error, SM_ERR_USAGE, "a crawl takes at most %d writers", SM_MAX_WRITERS);
    }
    sm_crawl_output *output = &outputs->items[outputs->count++];
    output->writer = writer;
    pthread_mutex_init(&output->lock, NULL);
    return SM_OK;
}

void sm_outputs_deinit(sm_outputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++) {
        sm_writer_destroy(outputs->items[i].writer);
        pthread_mutex_destroy(&outputs->items[i].lock);
    }
    outputs->count = 0;
}

sm_status sm_outputs_start(sm_outputs *outputs, const sm_crawl_info *info, sm_error *error)
{
    for (size_t i = 0; i < outputs->count; i++) {
        sm_crawl_output *output = &outputs->items[i];
        if (!output->started && output->writer.ops->start) {
            sm_status status = output->writer.ops->start(output->writer.self, info, error);
            if (status != SM_OK)
                return status;
        }
        output->started = true;
    }
    return SM_OK;
}

sm_status sm_outputs_finish(sm_outputs *outputs, sm_stats *stats, sm_error *error)
{
    sm_status first = SM_OK;
    for (size_t i = 0; i < outputs->count; i++) {
        sm_writer writer = outputs->items[i].writer;
        if (!outputs->items[i].started || !writer.ops->finish)
            continue;
        sm_status status = writer.ops->finish(writer.self, stats, first == SM_OK ? error : NULL);
        if (first == SM_OK)
            first = status;
    }
    /* A format that cannot hold the result, such as an empty sitemap, is no fault of the crawl. */
    if (first != SM_OK && first != SM_ERR_LIMIT)
        stats->ending = SM_END_FAILED;
    return first;
}

void sm_outlet_deinit(sm_outlet *outlet)
{
    for (size_t i = 0; i < SM_MAX_WRITERS; i++) {
        if (!outlet->locals[i])
            continue;
        sm_writer writer = outlet->outputs->items[i].writer;
        if (writer.ops->local_free)
            writer.ops->local_free(writer.self, outlet->locals[i]);
        outlet->locals[i] = NULL;
    }
}

static sm_status call(sm_writer writer, void *local, event kind, const void *value, sm_error *error)
{
    const sm_writer_ops *ops = writer.ops;
    switch (kind) {
    case PAGE:
        return ops->page ? ops->page(writer.self, local, value, error) : SM_OK;
    case SKIP:
        return ops->skip ? ops->skip(writer.self, local, value, error) : SM_OK;
    case SEED:
        return ops->seed ? ops->seed(writer.self, local, value, error) : SM_OK;
    case SYNC:
        return ops->sync(writer.self, error);
    default:
        return ops->flush ? ops->flush(writer.self, local, error) : SM_OK;
    }
}

static sm_status deliver(sm_crawl_output *output, void **local, event kind, const void *value,
                         sm_error *error)
{
    sm_writer writer = output->writer;
    bool has_local = writer.ops->local_new && kind != SYNC;
    bool locked = !has_local || !*local || kind == FLUSH;
    if (locked)
        pthread_mutex_lock(&output->lock);
    if (has_local && !*local)
        *local = writer.ops->local_new(writer.self);

    sm_status status;
    if (output->failed)
        status = sm_fail_again(&output->failure, error);
    else if (has_local && !*local)
        status = sm_fail_memory(error);
    else
        status = call(writer, *local, kind, value, error);

    if (status != SM_OK && locked && !output->failed) {
        output->failure = *error;
        output->failure.status = status;
        output->failed = true;
    }
    if (locked)
        pthread_mutex_unlock(&output->lock);
    return status;
}

sm_status sm_outputs_sync(sm_outputs *outputs, sm_error *error)
{
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < outputs->count; i++) {
        sm_crawl_output *output = &outputs->items[i];
        if (output->started && output->writer.ops->sync)
            status = deliver(output, &(void *){NULL}, SYNC, NULL, error);
    }
    return status;
}

/* One writer's failure does not keep anything from the others. */
static sm_status broadcast(sm_outlet *outlet, event kind, const void *value, sm_error *error)
{
    sm_status first = SM_OK;
    sm_error later;
    for (size_t i = 0; i < outlet->outputs->count; i++) {
        sm_crawl_output *output = &outlet->outputs->items[i];
        if (!output->started)
            continue;
        sm_status status =
            deliver(output, &outlet->locals[i], kind, value, first == SM_OK ? error : &later);
        if (first == SM_OK)
            first = status;
    }
    return first;
}

sm_status sm_outlet_page(sm_outlet *outlet, const sm_page *page, sm_error *error)
{
    outlet->backlog += PAGE_WEIGHT;
    return broadcast(outlet, PAGE, page, error);
}

sm_status sm_outlet_skip(sm_outlet *outlet, const sm_skip *skip, sm_error *error)
{
    outlet->backlog += LINE_WEIGHT;
    return broadcast(outlet, SKIP, skip, error);
}

sm_status sm_outlet_seed(sm_outlet *outlet, const sm_seed *seed, sm_error *error)
{
    outlet->backlog += LINE_WEIGHT;
    return broadcast(outlet, SEED, seed, error);
}

sm_status sm_outlet_flush(sm_outlet *outlet, sm_error *error)
{
    if (outlet->backlog == 0)
        return SM_OK;
    outlet->backlog = 0;
    return broadcast(outlet, FLUSH, NULL, error);
}

bool sm_outlet_is_full(const sm_outlet *outlet)
{
    return outlet->backlog >= FULL_WEIGHT;
}
