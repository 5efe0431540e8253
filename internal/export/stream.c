#include "export/stream.h"

#include <stdlib.h>

#include "base/error.h"
#include "export/filter.h"
#include "store/output/output.h"

enum {
    MAIN,
    SECOND,
    FILE_COUNT
};

typedef struct stream {
    const sm_stream_format *format;
    sm_format_options options;
    sm_stream_text own; /* for the head and the tail */
    sm_export_filter filter;
    sm_facts facts;
    sm_output files[FILE_COUNT];
    bool drop_comma;
} stream;

static void text_deinit(sm_stream_text *text)
{
    sm_buf_deinit(&text->main);
    sm_buf_deinit(&text->second);
    sm_buf_deinit(&text->scratch);
}

static sm_status stream_flush(void *context, void *local, sm_error *error)
{
    stream *self = context;
    sm_stream_text *text = local;
    if (text->scratch.failed)
        return sm_fail_memory(error);
    if (self->drop_comma && text->main.len) {
        sm_buf_drop(&text->main, 1);
        self->drop_comma = false;
    }
    sm_status status = sm_output_write(&self->files[MAIN], &text->main, error);
    if (status == SM_OK && self->files[SECOND].name)
        status = sm_output_write(&self->files[SECOND], &text->second, error);
    return status;
}

static sm_status stream_start(void *context, const sm_crawl_info *info, sm_error *error)
{
    stream *self = context;
    const sm_format_options *options = &self->options;
    self->own = (sm_stream_text){options, info, .facts = &self->facts};
    sm_output *files = self->files;
    files[MAIN].grows = !self->format->tail;
    sm_status status = sm_output_open(&files[MAIN], options->output, options->sources, error);
    if (status == SM_OK)
        status = sm_output_open_second(files, options->failed_output, options->sources, error);
    if (status == SM_OK && self->format->head) {
        self->format->head(&self->own);
        status = stream_flush(self, &self->own, error);
    }
    self->drop_comma = self->format->comma_first;
    return status;
}

static void *stream_local_new(void *context)
{
    const sm_stream_text *own = &((const stream *)context)->own;
    sm_stream_text *text = malloc(sizeof *text);
    if (text)
        *text = (sm_stream_text){own->options, own->info, .facts = own->facts};
    return text;
}

static sm_status stream_page(void *context, void *local, const sm_page *page, sm_error *error)
{
    const stream *self = context;
    bool passes;
    sm_status status = sm_export_filter_test(&self->filter, page->url, &passes, error);
    if (passes)
        self->format->page(local, page);
    return status;
}

static void stream_local_free(void *context, void *local)
{
    (void)context;
    text_deinit(local);
    free(local);
}

static sm_status stream_finish(void *context, const sm_stats *stats, sm_error *error)
{
    stream *self = context;
    if (self->format->tail) {
        self->format->tail(&self->own);
        sm_output_write(&self->files[MAIN], &self->own.main, NULL);
    }
    return sm_output_finish(self->files, FILE_COUNT, sm_stats_succeeded(stats), error);
}

static void stream_destroy(void *context)
{
    stream *self = context;
    sm_output_deinit(&self->files[MAIN]);
    sm_output_deinit(&self->files[SECOND]);
    text_deinit(&self->own);
    sm_export_filter_deinit(&self->filter);
    sm_facts_deinit(&self->facts);
    free(self);
}

sm_status sm_stream_writer_new(const sm_stream_format *format, const sm_format_options *options,
                               sm_writer *out, sm_error *error)
{
    static const sm_writer_ops ops = {
        .start = stream_start,
        .local_new = stream_local_new,
        .page = stream_page,
        .flush = stream_flush,
        .local_free = stream_local_free,
        .finish = stream_finish,
        .destroy = stream_destroy,
    };
    stream *self = malloc(sizeof *self);
    if (!self)
        return sm_fail_memory(error);
    *self = (stream){.format = format, .options = *options};
    *out = (sm_writer){&ops, self};
    sm_status status = sm_export_filter_init(&self->filter, options, error);
    if (status == SM_OK && format->has_link_columns)
        status = sm_link_columns_load(&self->facts, options, error);
    return status;
}
