/* Opening and locking one crawl folder. */
#include "store/folder/state.h"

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
    if (status == SM_OK && stored->metadata.started_at)
        snprintf(folder->started_at, sizeof folder->started_at, "%s", stored->metadata.started_at);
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
    sm_metadata_now(folder->started_at);
    sm_status status = find_paths(folder, error);
    if (status == SM_OK)
        status = config->resume ? open_stored(folder, error) : open_new(folder, error);
    if (status == SM_OK)
        *out = folder;
    else
        sm_folder_close(folder);
    return status;
}

void sm_folder_close(sm_folder *folder)
{
    if (!folder)
        return;
    for (sm_stream stream = 0; stream < SM_STREAM_COUNT; stream++)
        sm_appender_close(&folder->streams[stream]);
    sm_file_close(folder->dir_fd);
    sm_saver_close(&folder->saver);
    sm_stored_deinit(&folder->stored);
    sm_stored_deinit(&folder->staging);
    sm_buf_deinit(&folder->held_bodies);
    sm_arena_deinit(&folder->held_text);
    free(folder);
}
