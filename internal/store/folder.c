#include "store/state.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"

/* The lock is on the folder itself, so it leaves no file behind and ends with the process. */
static sm_status lock(sm_folder *folder, sm_error *error)
{
    const char *dir = folder->stored.dir;
    folder->dir_fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->dir_fd < 0)
        return sm_fail_errno(error, "open the folder", dir);
    if (sm_file_lock(folder->dir_fd))
        return SM_OK;
    if (errno != EWOULDBLOCK)
        return sm_fail_errno(error, "lock the folder", dir);
    return sm_fail(error, SM_ERR_USAGE,
                   "%s is in use by another running crawl: wait for it, or name another --dir",
                   dir);
}

static sm_status find_paths(sm_folder *folder, sm_error *error)
{
    sm_stored_deinit(&folder->stored);
    sm_stored_deinit(&folder->staging);
    sm_status status = sm_stored_init(&folder->stored, sm_str_of(folder->config->dir), error);
    char staging[PATH_MAX];
    snprintf(staging, sizeof staging, "%s/" SM_STAGING_FOLDER, folder->config->dir);
    return status == SM_OK ? sm_stored_init(&folder->staging, sm_str_of(staging), error) : status;
}

static sm_status enter(sm_folder *folder, sm_error *error)
{
    sm_status status = lock(folder, error);
    if (status == SM_OK)
        status = sm_saver_new(folder->config, folder->dir_fd, &folder->saver, error);
    if (status == SM_OK)
        status = sm_folder_finish_replacing(folder, error);
    return status == SM_OK ? find_paths(folder, error) : status;
}

static sm_status open_new(sm_folder *folder, sm_error *error)
{
    folder->compressed = folder->config->compress;
    sm_status status = sm_file_make_dirs(folder->stored.dir, error);
    if (status == SM_OK)
        status = enter(folder, error);
    return status == SM_OK ? sm_folder_claim(folder, error) : status;
}

static sm_status open_stored(sm_folder *folder, sm_error *error)
{
    sm_stored *stored = &folder->stored;
    sm_status status = access(stored->dir, F_OK) == 0 ? enter(folder, error) : SM_OK;
    if (status == SM_OK)
        status = sm_stored_load_to_resume(stored, error);
    if (status == SM_OK && stored->manifest.started_at)
        snprintf(folder->started_at, sizeof folder->started_at, "%s", stored->manifest.started_at);
    return status;
}

sm_status sm_folder_open_directly(const sm_config *config, sm_folder **out, sm_error *error)
{
    sm_folder *folder = malloc(sizeof *folder);
    if (!folder)
        return sm_fail_memory(error);
    *folder = (sm_folder){
        .config = config,
        .dir_fd = -1,
        .sync_lock = PTHREAD_MUTEX_INITIALIZER,
        .write_lock = PTHREAD_MUTEX_INITIALIZER,
        .replace_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    sm_manifest_now(folder->started_at);
    sm_status status = find_paths(folder, error);
    if (status == SM_OK)
        status = config->resume ? open_stored(folder, error) : open_new(folder, error);
    if (status == SM_OK)
        *out = folder;
    else
        sm_folder_free(folder);
    return status;
}

sm_status sm_folder_open(const sm_config *config, sm_folder **out, sm_error *error)
{
    return sm_renewal_is_wanted(config) ? sm_renewal_open(config, out, error)
                                        : sm_folder_open_directly(config, out, error);
}

void sm_folder_free(sm_folder *folder)
{
    if (!folder)
        return;
    for (sm_stream stream = 0; stream < SM_STREAM_COUNT; stream++)
        sm_appender_close(&folder->streams[stream]);
    if (folder->dir_fd >= 0)
        close(folder->dir_fd);
    sm_saver_free(folder->saver);
    sm_stored_deinit(&folder->stored);
    sm_stored_deinit(&folder->staging);
    sm_buf_deinit(&folder->held_bodies);
    sm_arena_deinit(&folder->held_text);
    sm_renewal_free(folder->renewal);
    free(folder);
}

sm_stored_file sm_folder_file_of(const sm_folder *folder, sm_stream stream)
{
    if (stream == SM_STREAM_PAGES)
        return folder->compressed ? SM_FILE_COMPRESSED_PAGES : SM_FILE_PAGES;
    return stream == SM_STREAM_SEEDS ? SM_FILE_SEEDS : SM_FILE_SKIPPED;
}

sm_status sm_folder_sync_names(sm_folder *folder, sm_error *error)
{
    if (fsync(folder->dir_fd) != 0 && errno != EINVAL) /* some file systems cannot */
        return sm_fail_errno(error, "write", folder->stored.dir);
    return SM_OK;
}

sm_status sm_folder_describe(sm_folder *folder, const sm_crawl_info *info, const sm_stats *stats,
                             sm_error *error)
{
    sm_manifest manifest = {
        .info = *info,
        .stats = *stats,
        .compressed = folder->compressed,
        .started_at = folder->started_at,
    };
    sm_batch batch = {0};
    sm_manifest_add(&batch.text, &manifest, folder->config);

    const char *const *paths = sm_folder_files(folder)->paths;
    sm_appender draft = {0};
    sm_status status = sm_appender_open_draft(&draft, paths[SM_FILE_DRAFT], error);
    if (status == SM_OK)
        status = sm_appender_write_batch(&draft, &batch, error);
    status = sm_appender_replace(&draft, status, paths[SM_FILE_MANIFEST], error);
    sm_batch_deinit(&batch);
    return status == SM_OK ? sm_folder_sync_names(folder, error) : status;
}

/* Later lines could hide that earlier ones are missing, so every write repeats the first failure.
 */
sm_status sm_folder_write(sm_folder *folder, sm_stream stream, sm_batch *batch, sm_error *error)
{
    sm_str bytes;
    sm_error cause;
    sm_status status = sm_batch_seal(batch, &bytes, &cause);
    if (status == SM_OK && !bytes.len)
        return SM_OK;

    pthread_mutex_lock(&folder->write_lock);
    if (folder->failure.status == SM_OK) {
        if (status != SM_OK || sm_appender_write(&folder->streams[stream], bytes, &cause) != SM_OK)
            folder->failure = cause;
    }
    status = sm_fail_again(&folder->failure, error);
    pthread_mutex_unlock(&folder->write_lock);
    sm_batch_reset(batch);
    return status;
}

sm_status sm_folder_sync(sm_folder *folder, sm_error *error)
{
    sm_error cause;
    sm_status status = SM_OK;
    pthread_mutex_lock(&folder->sync_lock);
    for (sm_stream stream = 0; stream < SM_STREAM_COUNT && status == SM_OK; stream++)
        status = sm_appender_sync(&folder->streams[stream], &cause);

    pthread_mutex_lock(&folder->write_lock);
    if (status != SM_OK && folder->failure.status == SM_OK)
        folder->failure = cause;
    status = sm_fail_again(&folder->failure, error);
    pthread_mutex_unlock(&folder->write_lock);
    pthread_mutex_unlock(&folder->sync_lock);
    return status;
}

uint64_t sm_folder_bytes(sm_folder *folder)
{
    if (folder->is_staged)
        return 0;
    uint64_t total = sm_saver_bytes(folder->saver);
    for (sm_stream stream = 0; stream < SM_STREAM_COUNT; stream++)
        total += folder->streams[stream].size;
    return total;
}
