/* The worker that fills a batch sends it, so a slow or absent server slows the crawl. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "export/couchdb/batch.h"
#include "export/formats.h"
#include "page/predicates.h"

typedef struct couch_writer {
    sm_format_options options;
    const sm_crawl_info *info; /* its folder changes as a replay moves from crawl to crawl */
    sm_couch_batch batch;
    bool is_to_be_emptied; /* once a page works; nothing is sent before */
    int64_t sent_us;
    sm_error failure; /* once set, the server is not waited for a second time */
} couch_writer;

static sm_status send_batch(void *context, sm_error *error)
{
    couch_writer *self = context;
    if (self->failure.status == SM_OK && !self->is_to_be_emptied)
        sm_couch_batch_send(&self->batch, &self->failure);
    self->sent_us = sm_now_us();
    return sm_fail_again(&self->failure, error);
}

static sm_status couch_start(void *context, const sm_crawl_info *info, sm_error *error)
{
    couch_writer *self = context;
    self->info = info;
    self->sent_us = sm_now_us();
    self->is_to_be_emptied = self->options.empty_database;
    return sm_couch_set_up(self->batch.couch, false, error);
}

/* A crawl that gets no page must not cost the earlier result. */
static sm_status empty_if_asked(couch_writer *self, sm_error *error)
{
    if (!self->is_to_be_emptied)
        return SM_OK;
    sm_status status = sm_couch_set_up(self->batch.couch, true, error);
    self->is_to_be_emptied = status != SM_OK;
    return status;
}

static sm_status couch_page(void *context, void *local, const sm_page *page, sm_error *error)
{
    (void)local;
    couch_writer *self = context;
    sm_status status = sm_couch_batch_add(&self->batch, page, self->info->dir, error);
    if (status == SM_OK && sm_page_works(page) && page->link_count)
        status = empty_if_asked(self, error);
    if (status == SM_OK && sm_couch_batch_is_full(&self->batch))
        return send_batch(self, error);
    return status;
}

static sm_status couch_flush(void *context, void *local, sm_error *error)
{
    (void)local;
    couch_writer *self = context;
    return sm_now_us() - self->sent_us < SM_US_PER_S ? SM_OK : send_batch(self, error);
}

static sm_status couch_finish(void *context, const sm_stats *stats, sm_error *error)
{
    couch_writer *self = context;
    sm_status status = sm_stats_succeeded(stats) ? empty_if_asked(self, error) : SM_OK;
    if (status == SM_OK)
        status = send_batch(self, error);
    if (status != SM_OK || !self->batch.problems)
        return status;
    return sm_fail(error, SM_ERR_IO, "%s lacks %" PRIu64 " %s; the first is %s",
                   sm_couch_url(self->batch.couch), self->batch.problems,
                   self->batch.problems == 1 ? "document or body" : "documents or bodies",
                   self->batch.first_problem.message);
}

static void couch_destroy(void *context)
{
    couch_writer *self = context;
    sm_couch_free(self->batch.couch);
    sm_couch_batch_deinit(&self->batch);
    free(self);
}

sm_status sm_couchdb_writer_new(const sm_format_options *options, sm_writer *out, sm_error *error)
{
    static const sm_writer_ops ops = {
        .start = couch_start,
        .page = couch_page,
        .flush = couch_flush,
        .sync = send_batch,
        .finish = couch_finish,
        .destroy = couch_destroy,
    };
    couch_writer *self = malloc(sizeof *self);
    if (!self)
        return sm_fail_memory(error);
    *self = (couch_writer){.options = *options, .batch.options = &self->options};
    *out = (sm_writer){&ops, self};
    return sm_couch_new(&self->options, &self->batch.couch, error);
}
