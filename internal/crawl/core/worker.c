#include "crawl/core/worker.h"

sm_status sm_worker_commit(sm_worker *worker, sm_error *error)
{
    sm_frontier frontier = worker->crawl->frontier;
    sm_entry **entries = (sm_entry **)(void *)worker->written.data;
    size_t count = worker->written.len / sizeof *entries;
    sm_buf_reset(&worker->written);
    worker->flush_due_us = 0;

    const sm_downloader *downloader = &worker->crawl->downloader;
    sm_status status = sm_outlet_flush(&worker->outlet, error);
    if (status == SM_OK && downloader->flush)
        status = downloader->flush(downloader->self, error);
    if (status == SM_OK && count)
        status = frontier.ops->acknowledge(frontier.self, entries, count, error);
    return status;
}

sm_origin *sm_worker_origin(sm_worker *worker, const sm_url *url)
{
    if (worker->last_origin && sm_str_equal(worker->last_origin->text, sm_url_origin(url)))
        return worker->last_origin;
    worker->last_origin = sm_crawl_origin(worker->crawl, worker->scope, url);
    return worker->last_origin;
}
