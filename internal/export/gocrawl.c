/*
 * gocrawl's lines. URLs that differ only in trailing slashes share an id, and an id gets one line.
 * A working page takes its id at once. Failures, and after them redirects, wait in a scratch file
 * to take the ids that are still free at the end, so memory holds nothing but the ids.
 */
#include <stdlib.h>

#include "base/error.h"
#include "base/spool.h"
#include "export/formats.h"
#include "export/gocrawl_line.h"
#include "page/predicates.h"
#include "parse/url/url.h"
#include "sitemapper/visited.h"
#include "store/output/output.h"

/* The lines that wait, in the order of their turns. */
enum {
    FAILURES,
    REDIRECTS,
    KIND_COUNT
};

typedef struct gocrawl {
    sm_format_options options;
    sm_output output;
    sm_visited taken;
    sm_spool waiting[KIND_COUNT]; /* an item is the lines of one flush */
    sm_spill spill;
} gocrawl;

typedef struct worker {
    sm_gocrawl_encoder encoder;
    sm_buf lines;
    sm_buf waiting[KIND_COUNT];
} worker;

/* Keeps the line that starts at `start` only if its id is still free. */
static sm_status keep_if_new(const gocrawl *self, sm_id id, sm_buf *lines, size_t start,
                             sm_error *error)
{
    sm_visit visit = {.id = id, .mark = SM_MARK_CLAIMED};
    sm_status status = self->taken.ops->raise(self->taken.self, &visit, 1, error);
    if (status != SM_OK || visit.before != SM_MARK_UNSEEN)
        lines->len = start;
    return status;
}

/* By extension, as gocrawl has it, unless the reply showed a page. */
static bool is_file(const sm_page *page)
{
    sm_url url;
    return !sm_page_is_readable(page) && sm_url_split(page->url, &url) && sm_url_names_file(&url);
}

static sm_status gocrawl_start(void *context, const sm_crawl_info *info, sm_error *error)
{
    (void)info;
    gocrawl *self = context;
    sm_status status = sm_visited_in_memory(&self->taken, error);
    if (status != SM_OK)
        return status;
    return sm_output_open(&self->output, self->options.output, self->options.sources, error);
}

static void *gocrawl_local_new(void *context)
{
    (void)context;
    return calloc(1, sizeof(worker));
}

static void gocrawl_local_free(void *context, void *state)
{
    (void)context;
    worker *local = state;
    sm_gocrawl_encoder_deinit(&local->encoder);
    sm_buf_deinit(&local->lines);
    sm_buf_deinit(&local->waiting[FAILURES]);
    sm_buf_deinit(&local->waiting[REDIRECTS]);
    free(local);
}

static sm_status gocrawl_page(void *context, void *state, const sm_page *page, sm_error *error)
{
    worker *local = state;
    sm_id id;
    if (is_file(page))
        return SM_OK;
    if (!sm_page_works(page)) {
        sm_buf *waiting = &local->waiting[page->error_kind.ptr ? FAILURES : REDIRECTS];
        sm_gocrawl_add_line(&local->encoder, page, waiting, &id);
        return SM_OK;
    }
    size_t start = local->lines.len;
    sm_gocrawl_add_line(&local->encoder, page, &local->lines, &id);
    return keep_if_new(context, id, &local->lines, start, error);
}

static sm_status gocrawl_flush(void *context, void *state, sm_error *error)
{
    gocrawl *self = context;
    worker *local = state;
    sm_status status = SM_OK;
    for (size_t kind = 0; kind < KIND_COUNT && status == SM_OK; kind++) {
        sm_buf *lines = &local->waiting[kind];
        if (lines->failed)
            return sm_fail_memory(error);
        sm_buf_add(sm_spool_begin(&self->waiting[kind]), sm_buf_str(lines));
        status = sm_spool_end(&self->waiting[kind], &self->spill, error);
        sm_buf_reset(lines);
    }
    return status == SM_OK ? sm_output_write(&self->output, &local->lines, error) : status;
}

static sm_status write_waiting(gocrawl *self, sm_spool *waiting, sm_error *error)
{
    sm_str lines = SM_ABSENT;
    sm_status status = SM_OK;
    while (status == SM_OK && (lines.len || waiting->count) && sm_output_drain(&self->output)) {
        if (!lines.len) {
            status = sm_spool_pop(waiting, &self->spill, &lines, error);
            continue;
        }
        sm_str line = sm_str_cut(&lines, '\n');
        sm_id id;
        sm_id_from_hex((sm_str){line.ptr + strlen(SM_GOCRAWL_LINE_START), 2 * sizeof id}, &id);
        size_t start = self->output.buf.len;
        sm_buf_append(&self->output.buf, line.ptr, line.len + 1);
        status = keep_if_new(self, id, &self->output.buf, start, error);
    }
    return status;
}

static sm_status gocrawl_finish(void *context, const sm_stats *stats, sm_error *error)
{
    gocrawl *self = context;
    sm_status status = write_waiting(self, &self->waiting[FAILURES], error);
    if (status == SM_OK)
        status = write_waiting(self, &self->waiting[REDIRECTS], error);
    if (status != SM_OK)
        return status;
    return sm_output_finish(&self->output, 1, sm_stats_succeeded(stats), error);
}

static void gocrawl_destroy(void *context)
{
    gocrawl *self = context;
    if (self->taken.ops)
        self->taken.ops->destroy(self->taken.self);
    sm_spool_deinit(&self->waiting[FAILURES]);
    sm_spool_deinit(&self->waiting[REDIRECTS]);
    sm_spill_deinit(&self->spill);
    sm_output_deinit(&self->output);
    free(self);
}

sm_status sm_gocrawl_writer_new(const sm_format_options *options, sm_writer *out, sm_error *error)
{
    static const sm_writer_ops ops = {
        .start = gocrawl_start,
        .local_new = gocrawl_local_new,
        .page = gocrawl_page,
        .flush = gocrawl_flush,
        .local_free = gocrawl_local_free,
        .finish = gocrawl_finish,
        .destroy = gocrawl_destroy,
    };
    gocrawl *self = malloc(sizeof *self);
    if (!self)
        return sm_fail_memory(error);
    *self = (gocrawl){.options = *options, .output.grows = true};
    *out = (sm_writer){&ops, self};
    return SM_OK;
}
