/* The folder as a writer. Each worker fills a batch for each file, and holds no lock to do so. */
#include "store/folder/state.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "page/predicates.h"
#include "store/record/encode.h"

/* For an old crawl that is not worth keeping. */
static sm_status remove_old_files(sm_folder *folder, sm_error *error)
{
    /* crawl.json stays until it is replaced, so that a kill here leaves a folder that is ours. */
    for (sm_stored_file file = 0; file < SM_FILE_METADATA; file++) {
        const char *path = folder->stored.paths[file];
        if (folder->old_files & (1U << file) && unlink(path) != 0 && errno != ENOENT)
            return sm_fail_errno(error, "remove", path);
    }
    return folder->old_files ? sm_folder_sync_names(folder, error) : SM_OK;
}

static sm_status make_files(sm_folder *folder, sm_error *error)
{
    const sm_stored *files = sm_folder_files(folder);
    sm_status status =
        folder->is_staged ? sm_file_make_dirs(files->dir, error) : remove_old_files(folder, error);
    if (status == SM_OK)
        status =
            sm_folder_describe(folder, folder->info, &(sm_stats){.ending = SM_END_RUNNING}, error);
    for (sm_stream stream = 0; stream < SM_STREAM_COUNT && status == SM_OK; stream++) {
        const char *path = files->paths[sm_folder_file_of(folder, stream)];
        status = sm_appender_open(&folder->streams[stream], path, 0, error);
    }
    if (status != SM_OK && folder->is_staged)
        sm_folder_discard_staging(folder, NULL);
    return status == SM_OK ? sm_folder_sync_names(folder, error) : status;
}

static sm_status start(void *self, const sm_crawl_info *info, sm_error *error)
{
    sm_folder *folder = self;
    const sm_config *config = folder->config;
    folder->info = info;
    if (config->resume && !folder->streams[SM_STREAM_SKIPS].path)
        return sm_fail(error, SM_ERR_USAGE, "the folder was not recovered");
    folder->is_staged = config->overwrite && ((folder->old_files && folder->has_old_pages) ||
                                              sm_saved_pages_exist(config, folder->dir_fd));
    sm_status status = sm_folder_discard_staging(folder, error);
    if (status == SM_OK)
        status = sm_folder_discard_next(folder, error);
    if (status == SM_OK && !folder->is_staged)
        status = sm_saver_open(&folder->saver, config, folder->dir_fd, error);
    return status == SM_OK && !config->resume ? make_files(folder, error) : status;
}

static void *local_new(void *self)
{
    const sm_folder *folder = self;
    sm_batch *batches = calloc(SM_STREAM_COUNT, sizeof *batches);
    if (batches)
        batches[SM_STREAM_PAGES].compressed = folder->compressed;
    return batches;
}

static void local_free(void *self, void *local)
{
    (void)self;
    sm_batch *batches = local;
    for (sm_stream stream = 0; batches && stream < SM_STREAM_COUNT; stream++)
        sm_batch_deinit(&batches[stream]);
    free(batches);
}

static sm_status flush(void *self, void *local, sm_error *error)
{
    sm_batch *batches = local;
    sm_status status = SM_OK;
    for (sm_stream stream = 0; stream < SM_STREAM_COUNT && status == SM_OK; stream++)
        status = sm_folder_write(self, stream, &batches[stream], error);
    return status;
}

static sm_status end_line(sm_folder *folder, sm_batch *batches, sm_stream stream, sm_error *error)
{
    sm_batch *batch = &batches[stream];
    sm_buf_add_char(&batch->text, '\n');
    sm_status status = sm_batch_added(batch, error);
    return status == SM_OK && sm_batch_is_full(batch) ? flush(folder, batches, error) : status;
}

/*
 * The first page may be blank, or a notice with its assets, so it takes a second. The other
 * processes of a shared crawl count on every line, and cannot wait for that.
 */
static bool shows_site(sm_folder *folder, const sm_page *page)
{
    return sm_page_works(page) && (sm_page_is_html(page) || !page->depth) &&
           (atomic_fetch_add(&folder->staged_pages, 1) > 0 || folder->config->redis);
}

static sm_status write_page(void *self, void *local, const sm_page *page, sm_error *error)
{
    sm_folder *folder = self;
    sm_batch *batches = local;
    sm_record_add(&batches[SM_STREAM_PAGES].text, page);
    sm_status status = end_line(folder, batches, SM_STREAM_PAGES, error);
    if (status != SM_OK || !folder->is_staged || !shows_site(folder, page))
        return status;
    status = flush(folder, batches, error);
    return status == SM_OK ? sm_folder_replace(folder, error) : status;
}

static sm_status write_skip(void *self, void *local, const sm_skip *skip, sm_error *error)
{
    sm_batch *batches = local;
    sm_record_add_skip(&batches[SM_STREAM_SKIPS].text, skip);
    return end_line(self, batches, SM_STREAM_SKIPS, error);
}

/*
 * Other workers act on a seed at once, and may flush first. A lost entry is found again, as its
 * sitemap is not yet marked done; the other kinds cannot wait. An adopted host must even outlast
 * a power cut, because the pages that follow make no sense without it.
 */
static sm_status write_seed(void *self, void *local, const sm_seed *seed, sm_error *error)
{
    sm_batch *batches = local;
    sm_record_add_seed(&batches[SM_STREAM_SEEDS].text, seed);
    sm_status status = end_line(self, batches, SM_STREAM_SEEDS, error);
    if (status == SM_OK && seed->kind != SM_SEED_ENTRY && seed->kind != SM_SEED_OLD_TEXT)
        status = sm_folder_write(self, SM_STREAM_SEEDS, &batches[SM_STREAM_SEEDS], error);
    if (status == SM_OK && seed->kind == SM_SEED_HOST)
        status = sm_folder_sync(self, error);
    return status;
}

static sm_status finish(void *self, const sm_stats *stats, sm_error *error)
{
    sm_folder *folder = self;
    if (folder->is_staged && !sm_stats_succeeded(stats)) {
        bool may_resume = folder->config->redis && stats->ending != SM_END_NO_START_PAGE;
        return may_resume ? sm_folder_sync(folder, error)
                          : sm_folder_discard_staging(folder, error);
    }
    sm_status status =
        folder->is_staged ? sm_folder_replace(folder, error) : sm_folder_sync(folder, error);
    if (status == SM_OK) {
        status = sm_folder_describe(folder, folder->info, stats, error);
        return status == SM_OK && folder->renewal ? sm_renewal_finish(folder, stats, error)
                                                  : status;
    }

    /* If there is no room even for this, crawl.json goes on saying that the crawl never ended. */
    sm_stats failed = *stats;
    failed.ending = SM_END_FAILED;
    sm_folder_describe(folder, folder->info, &failed, NULL);
    return status;
}

sm_writer sm_folder_writer(sm_folder *folder)
{
    static const sm_writer_ops ops = {
        .start = start,
        .local_new = local_new,
        .page = write_page,
        .skip = write_skip,
        .seed = write_seed,
        .flush = flush,
        .local_free = local_free,
        .finish = finish,
    };
    return (sm_writer){&ops, folder};
}
