/*
 * Replacing the crawl that a folder holds.
 *
 * The new crawl begins in the subfolder SM_STAGING_FOLDER, which readers ignore. Renaming that to
 * SM_INCOMING_FOLDER is the one step in which it replaces the old crawl, as readers prefer the
 * files there. The rest only moves them up and removes what is left of the old crawl. Each of those
 * steps can be repeated, so after a kill the next run that opens the folder finishes them.
 */
#include "store/folder/state.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/beneath.h"
#include "base/error.h"
#include "store/folder/renew.h"

/* A body that waits for the saved pages of the old crawl to go. */
typedef struct held_body {
    sm_str saved;
    sm_str body;
} held_body;

static bool has_file(const sm_folder *folder, const char *subfolder, sm_stored_file file,
                     char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s", subfolder, sm_stored_name(file));
    return faccessat(folder->dir_fd, path, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool move_up(const sm_folder *folder, sm_stored_file file)
{
    char from[PATH_MAX];
    char to[PATH_MAX];
    if (!has_file(folder, SM_INCOMING_FOLDER, file, from))
        return true;
    /* Beside a pages file of the same kind, one of the other kind is a copy that the user made. */
    bool is_pages = file == SM_FILE_PAGES || file == SM_FILE_COMPRESSED_PAGES;
    if (!has_file(folder, ".", file, to) && is_pages) {
        sm_stored_file other = file == SM_FILE_PAGES ? SM_FILE_COMPRESSED_PAGES : SM_FILE_PAGES;
        if (unlinkat(folder->dir_fd, sm_stored_name(other), 0) != 0 && errno != ENOENT)
            return false;
    }
    return renameat(folder->dir_fd, from, folder->dir_fd, to) == 0;
}

static sm_status remove_subfolder(sm_folder *folder, const char *name, sm_error *error)
{
    sm_status status = sm_saved_pages_remove(folder->config, folder->dir_fd, name, error);
    if (status != SM_OK)
        return status;
    char path[PATH_MAX];
    for (sm_stored_file file = 0; file < SM_FILE_COUNT; file++) {
        if (has_file(folder, name, file, path))
            unlinkat(folder->dir_fd, path, 0);
    }
    if (unlinkat(folder->dir_fd, name, AT_REMOVEDIR) == 0 || errno == ENOENT)
        return SM_OK;
    snprintf(path, sizeof path, "%s/%s", folder->config->dir, name);
    return sm_fail_errno(error, "remove", path);
}

/* Until crawl.json has moved, the saved pages are the old crawl's. */
static sm_status install_incoming(sm_folder *folder, sm_error *error)
{
    char path[PATH_MAX];
    sm_status status = sm_folder_sync_names(folder, error);
    if (status == SM_OK && has_file(folder, SM_INCOMING_FOLDER, SM_FILE_METADATA, path))
        status = sm_saved_pages_remove(folder->config, folder->dir_fd, ".", error);
    for (sm_stored_file file = 0; file <= SM_FILE_METADATA && status == SM_OK; file++) {
        if (!move_up(folder, file))
            status = sm_fail_errno(error, "replace the crawl in", folder->config->dir);
    }
    /* It holds the old crawl's URLs and titles. What cannot be removed is stale, and so unused. */
    sm_remove_subfolder(folder->dir_fd, SM_INDEX_FOLDER);
    if (status == SM_OK)
        status = sm_saved_pages_move_up(folder->config, folder->dir_fd, SM_INCOMING_FOLDER, error);
    if (status == SM_OK)
        status = remove_subfolder(folder, SM_INCOMING_FOLDER, error);
    return status == SM_OK ? sm_folder_sync_names(folder, error) : status;
}

sm_status sm_folder_promote(sm_folder *folder, const char *subfolder, sm_error *error)
{
    if (renameat(folder->dir_fd, subfolder, folder->dir_fd, SM_INCOMING_FOLDER) != 0)
        return sm_fail_errno(error, "replace the crawl in", folder->config->dir);
    return install_incoming(folder, error);
}

sm_status sm_folder_finish_replacing(sm_folder *folder, sm_error *error)
{
    if (faccessat(folder->dir_fd, SM_INCOMING_FOLDER, F_OK, 0) == 0)
        return install_incoming(folder, error);
    /* The other processes of a shared crawl count on its lines, so that is the one to resume. */
    bool resumes_staged = folder->config->resume &&
                          sm_stored_load(&folder->staging, NULL) == SM_OK &&
                          folder->staging.metadata.is_shared;
    return resumes_staged ? sm_folder_promote(folder, SM_STAGING_FOLDER, error) : SM_OK;
}

sm_status sm_folder_discard_staging(sm_folder *folder, sm_error *error)
{
    return remove_subfolder(folder, SM_STAGING_FOLDER, error);
}

sm_status sm_folder_discard_next(sm_folder *folder, sm_error *error)
{
    /* This goes first, so that what a kill leaves is not resumed. */
    char path[PATH_MAX];
    if (has_file(folder, SM_NEXT_FOLDER, SM_FILE_METADATA, path))
        unlinkat(folder->dir_fd, path, 0);
    sm_status status = remove_subfolder(folder, SM_NEXT_FOLDER "/" SM_STAGING_FOLDER, error);
    if (status == SM_OK)
        status = remove_subfolder(folder, SM_NEXT_FOLDER "/" SM_INCOMING_FOLDER, error);
    return status == SM_OK ? remove_subfolder(folder, SM_NEXT_FOLDER, error) : status;
}

static sm_status save_held(sm_folder *folder, sm_error *error)
{
    const held_body *held = (const held_body *)folder->held_bodies.data;
    sm_status status = sm_saver_open(&folder->saver, folder->config, folder->dir_fd, error);
    for (size_t i = 0; i < folder->held_bodies.len / sizeof *held && status == SM_OK; i++)
        status = sm_saver_store(&folder->saver, held[i].saved, held[i].body, error);
    sm_buf_deinit(&folder->held_bodies);
    sm_arena_deinit(&folder->held_text);
    return status;
}

/* The streams stay open, and only their names change. */
static void rename_streams(sm_folder *folder)
{
    SM_LOCK_SCOPE(&folder->sync_lock);
    pthread_mutex_lock(&folder->write_lock);
    for (sm_stream stream = 0; stream < SM_STREAM_COUNT; stream++)
        folder->streams[stream].path = folder->stored.paths[sm_folder_file_of(folder, stream)];
    pthread_mutex_unlock(&folder->write_lock);
}

sm_status sm_folder_replace(sm_folder *folder, sm_error *error)
{
    SM_LOCK_SCOPE(&folder->replace_lock);
    sm_error *failure = &folder->replace_failure;
    if (folder->is_staged && failure->status == SM_OK && sm_folder_sync(folder, failure) == SM_OK &&
        sm_folder_promote(folder, SM_STAGING_FOLDER, failure) == SM_OK) {
        rename_streams(folder);
        save_held(folder, failure);
        folder->is_staged = false;
    }
    return sm_fail_again(failure, error);
}

static bool start_alike(sm_list a, sm_list b)
{
    return a.count && b.count && strcmp(a.items[0], b.items[0]) == 0;
}

sm_status sm_folder_check_overwrite(const sm_folder *folder, const sm_stats *stats, sm_error *error)
{
    if (!folder || !folder->is_staged || folder->renewal || folder->config->redis)
        return SM_OK;
    const sm_metadata *old = &folder->stored.metadata;
    uint64_t old_pages = old->stats.crawled - old->stats.errors;
    if (!sm_stats_succeeded(stats) || stats->discovered > stats->crawled ||
        old_pages <= 2 * (stats->crawled - stats->errors) ||
        !start_alike(old->info.start_urls, folder->info->start_urls))
        return SM_OK;
    return sm_fail(error, SM_ERR_NO_SITE,
                   "the start page leads to no other page, and %" PRIu64 " URLs worked before: if "
                   "that is right, delete %s or name another --dir",
                   old_pages, folder->config->dir);
}

/* False if the old crawl has gone meanwhile. */
static bool hold(sm_folder *folder, const sm_page *page, sm_status *status, sm_error *error)
{
    SM_LOCK_SCOPE(&folder->replace_lock);
    bool is_held = folder->is_staged;
    if (is_held) {
        held_body held = {sm_arena_copy(&folder->held_text, page->saved),
                          sm_arena_copy(&folder->held_text, page->body)};
        if (!folder->held_text.failed)
            sm_buf_append(&folder->held_bodies, &held, sizeof held);
        if (folder->held_text.failed || folder->held_bodies.failed)
            *status = sm_fail_memory(error);
    }
    return is_held;
}

sm_status sm_folder_save(sm_folder *folder, sm_page *page, sm_arena *arena, sm_error *error)
{
    page->saved = sm_saver_path(page, arena);
    sm_status status = arena->failed ? sm_fail_memory(error) : SM_OK;
    if (status != SM_OK || (folder->is_staged && hold(folder, page, &status, error)))
        return status;
    return sm_saver_store(&folder->saver, page->saved, page->body, error);
}
