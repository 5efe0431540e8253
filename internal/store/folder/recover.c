/*
 * Resuming. Everything is read before anything is changed, and each change leaves a folder that
 * can be resumed: a file is either cut short, or replaced in one step by a finished copy.
 */
#include "page/predicates.h"
#include "store/folder/state.h"

#include <errno.h>

#include "base/beneath.h"
#include "base/error.h"
#include "store/read/conform.h"

typedef struct recovery {
    sm_folder *folder;
    sm_writer writer;
    sm_buf rules;
    unsigned seed_kinds; /* as bits */
    sm_stored_file pages_file;
    sm_journal_end ends[SM_STREAM_COUNT]; /* a zeroed one empties its file */
    sm_buf dropped;                       /* sm_span, in order: what the pages file is to lose */
} recovery;

typedef struct copier {
    sm_appender draft;
    sm_batch batch;
    const sm_span *dropped; /* the next, of a list that ends with an endless one */
    uint64_t offset;
} copier;

static sm_status play_seed(void *context, sm_record *record, sm_error *error)
{
    recovery *self = context;
    sm_writer writer = self->writer;
    self->seed_kinds |= 1U << record->seed.kind;
    return writer.ops->seed ? writer.ops->seed(writer.self, NULL, &record->seed, error) : SM_OK;
}

/* A hop that closed a loop or a chain, asked for alone, would be recorded as a sound redirect. */
static bool is_worth_retrying(const sm_page *page)
{
    if (page->redirect.ptr)
        return false;
    return page->error_kind.ptr ? !sm_str_equal(page->error_kind, SM_STR("redirect_loop"))
                                : sm_page_is_unrendered(page);
}

/* Saved bodies are not synced one by one, so a power cut can leave a record without its file. */
static bool lost_its_body(const sm_folder *folder, const sm_page *page)
{
    struct stat file;
    if (!page->saved.len)
        return false;
    if (!sm_stat_beneath(folder->dir_fd, page->saved, &file))
        return errno == ENOENT;
    return file.st_size == 0 && page->bytes;
}

static sm_status drop(recovery *self, sm_span span, sm_error *error)
{
    sm_buf_append(&self->dropped, &span, sizeof span);
    return self->dropped.failed ? sm_fail_memory(error) : SM_OK;
}

static sm_status play_page(void *context, sm_record *record, sm_error *error)
{
    recovery *self = context;
    sm_page *page = &record->page;
    if ((self->folder->config->retry_failed && is_worth_retrying(page)) ||
        lost_its_body(self->folder, page) ||
        (!self->folder->config->redis && sm_page_is_in_doubt(page, self->seed_kinds)))
        return drop(self, record->span, error);
    self->folder->recovered_body_bytes += page->saved.len ? page->bytes : 0;
    sm_status status =
        sm_page_conform(page, &self->folder->stored.metadata.info, &self->rules, error);
    if (status != SM_OK || !self->writer.ops->page)
        return status;
    return self->writer.ops->page(self->writer.self, NULL, page, error);
}

static sm_status play_skip(void *context, sm_record *record, sm_error *error)
{
    sm_writer writer = ((const recovery *)context)->writer;
    return writer.ops->skip ? writer.ops->skip(writer.self, NULL, &record->skip, error) : SM_OK;
}

/* For a file that is continued with plain lines. */
static sm_status play_plain(recovery *self, sm_stream stream, sm_stored_file file,
                            sm_record_handler *handler, sm_error *error)
{
    const sm_stored *stored = &self->folder->stored;
    sm_status status = sm_stored_read(stored, file, handler, self, &self->ends[stream], error);
    if (status == SM_OK && self->ends[stream].file.compressed)
        return sm_fail(error, SM_ERR_FORMAT, "%s is compressed: unpack it first",
                       stored->paths[file]);
    return status;
}

static sm_status play(recovery *self, sm_error *error)
{
    const sm_stored *stored = &self->folder->stored;
    self->folder->recovered_body_bytes = 0;
    self->pages_file = sm_stored_pages_file(stored);
    sm_status status = play_plain(self, SM_STREAM_SEEDS, SM_FILE_SEEDS, play_seed, error);
    if (status == SM_OK)
        status = sm_stored_read(stored, self->pages_file, play_page, self,
                                &self->ends[SM_STREAM_PAGES], error);
    /* A crawl of one process finds its skips again. A shared one reports each only once. */
    if (status == SM_OK && self->folder->config->redis)
        status = play_plain(self, SM_STREAM_SKIPS, SM_FILE_SKIPPED, play_skip, error);
    return status;
}

/* Appends what no dropped span covers, and moves past the line. */
static void add_kept_parts(copier *self, sm_str line)
{
    while (line.len) {
        bool inside = self->offset >= self->dropped->begin;
        uint64_t boundary = inside ? self->dropped->end : self->dropped->begin;
        sm_str part = sm_str_take(line, SM_MIN(boundary - self->offset, (uint64_t)line.len));
        if (!inside)
            sm_buf_add(&self->batch.text, part);
        line = sm_str_drop(line, part.len);
        self->offset += part.len;
        if (self->offset == self->dropped->end)
            self->dropped++;
    }
}

/* Lines are copied as they are, so that keys which the user added survive. */
static sm_status copy_line(void *context, sm_str line, sm_error *error)
{
    copier *self = context;
    sm_buf *text = &self->batch.text;
    size_t before = text->len;
    add_kept_parts(self, line);
    sm_str kept = sm_str_drop(sm_buf_str(text), before);
    if (!sm_str_trim(kept).len)
        text->len = before;
    else if (!sm_str_ends_with(kept, SM_STR("\n")))
        sm_buf_add_char(text, '\n');

    sm_status status = sm_batch_added(&self->batch, error);
    if (status == SM_OK && sm_batch_is_full(&self->batch))
        status = sm_appender_write_batch(&self->draft, &self->batch, error);
    return status;
}

static sm_status rewrite(sm_folder *folder, sm_stored_file file, const sm_span *dropped,
                         sm_error *error)
{
    const sm_stored *stored = &folder->stored;
    copier self = {.batch.compressed = folder->compressed, .dropped = dropped};
    sm_source source;
    sm_status status = sm_stored_open(stored, file, &source, error);
    if (status == SM_OK)
        status = sm_appender_open_draft(&self.draft, stored->paths[SM_FILE_DRAFT], error);
    if (status == SM_OK)
        status = sm_source_read_lines(source, copy_line, &self, &(sm_source_end){0}, error);
    if (status == SM_OK)
        status = sm_appender_write_batch(&self.draft, &self.batch, error);
    sm_source_close(source);
    sm_batch_deinit(&self.batch);
    return sm_appender_replace(&self.draft, status, stored->paths[file], error);
}

/* Opens `file` to be continued, less its torn tail. */
static sm_status reopen(recovery *self, sm_stream stream, sm_stored_file file, sm_error *error)
{
    const sm_journal_end *end = &self->ends[stream];
    sm_appender *appender = &self->folder->streams[stream];
    uint64_t size = end->file.compressed ? end->file.used_bytes : end->text_bytes;
    sm_status status = sm_appender_open(appender, self->folder->stored.paths[file], size, error);
    if (status == SM_OK && end->lacks_newline)
        status = sm_appender_write(appender, SM_STR("\n"), error);
    return status;
}

/* Dropped records, and a line that does not end with its frame, take a copy of the file. */
static sm_status reopen_pages(recovery *self, sm_error *error)
{
    sm_folder *folder = self->folder;
    const sm_journal_end *end = &self->ends[SM_STREAM_PAGES];
    bool frame_is_damaged = end->file.compressed && (end->torn_line || end->lacks_newline);
    if (!self->dropped.len && !frame_is_damaged)
        return reopen(self, SM_STREAM_PAGES, self->pages_file, error);

    sm_status status = drop(self, (sm_span){end->text_bytes, UINT64_MAX}, error);
    if (status == SM_OK)
        status = rewrite(folder, self->pages_file, (const sm_span *)self->dropped.data, error);
    if (status != SM_OK)
        return status;
    return sm_appender_open(&folder->streams[SM_STREAM_PAGES],
                            folder->stored.paths[self->pages_file], UINT64_MAX, error);
}

static sm_status repair(recovery *self, sm_error *error)
{
    sm_folder *folder = self->folder;
    const sm_source_end *pages = &self->ends[SM_STREAM_PAGES].file;
    folder->compressed =
        pages->used_bytes ? pages->compressed : self->pages_file == SM_FILE_COMPRESSED_PAGES;

    /* This comes first, as from here on the folder is no finished crawl. */
    sm_status status = sm_folder_describe(folder, &folder->stored.metadata.info,
                                          &(sm_stats){.ending = SM_END_RUNNING}, error);
    if (status == SM_OK)
        status = reopen(self, SM_STREAM_SEEDS, SM_FILE_SEEDS, error);
    if (status == SM_OK)
        status = reopen_pages(self, error);
    if (status == SM_OK)
        status = reopen(self, SM_STREAM_SKIPS, SM_FILE_SKIPPED, error);
    return status == SM_OK ? sm_folder_sync_names(folder, error) : status;
}

static void recovery_deinit(recovery *self)
{
    sm_buf_deinit(&self->rules);
    sm_buf_deinit(&self->dropped);
}

bool sm_folder_was_complete(const sm_folder *folder)
{
    return sm_ending_is_whole(folder->stored.metadata.stats.ending);
}

sm_status sm_folder_preview_recovery(sm_folder *folder, sm_writer writer, sm_error *error)
{
    SM_SCOPED(recovery) self = {.folder = folder, .writer = writer};
    return play(&self, error);
}

sm_status sm_folder_recover(sm_folder *folder, sm_writer writer, sm_error *error)
{
    SM_SCOPED(recovery) self = {.folder = folder, .writer = writer};
    sm_status status = play(&self, error);
    return status == SM_OK ? repair(&self, error) : status;
}
