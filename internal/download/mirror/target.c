#include "download/mirror/target.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/beneath.h"
#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"

#define DRAFTS "partial"
#define TRIAL  "trial"

static uint64_t identify_boot(void)
{
    sm_buf id = {0};
    sm_file_read("/proc/sys/kernel/random/boot_id", 4096, &id, NULL);
    uint64_t boot = sm_hash(sm_buf_str(&id));
    sm_buf_deinit(&id);
    return boot;
}

/* True also if that cannot be told. */
static bool has_content(int folder)
{
    DIR *names = sm_list_subfolder(folder, ".");
    bool has_name = !names || sm_next_name(names);
    if (names)
        closedir(names);
    return has_name;
}

bool sm_target_name_draft(const sm_target *target, int fd, const char *name)
{
    unlinkat(target->drafts_fd, name, 0);
    return sm_give_name(fd, target->drafts_fd, name);
}

/* Not every file system has such files, or hard links. */
static bool try_linking_unnamed(const sm_target *target)
{
    int fd = sm_open_unnamed(target->drafts_fd);
    if (fd < 0)
        return false;
    bool linked = sm_target_name_draft(target, fd, TRIAL);
    close(fd);
    return linked && unlinkat(target->drafts_fd, TRIAL, 0) == 0;
}

static sm_status open_state(sm_target *target, sm_error *error)
{
    char state[PATH_MAX];
    snprintf(state, sizeof state, "%s/" SM_STATE_FOLDER, target->dir);
    target->state_fd = sm_open_subfolder(target->dir_fd, SM_STATE_FOLDER, true);
    if (target->state_fd < 0)
        return sm_fail_errno(error, "make the folder", state);
    if (!sm_file_lock(target->state_fd))
        return errno == EWOULDBLOCK
                   ? sm_fail(error, SM_ERR_USAGE, "%s is in use by another download", target->dir)
                   : sm_fail_errno(error, "lock the folder", state);

    target->drafts_fd = sm_open_subfolder(target->state_fd, DRAFTS, true);
    if (target->drafts_fd < 0)
        return sm_fail_errno(error, "write in", state);
    target->links_unnamed = try_linking_unnamed(target);
    target->had_drafts = has_content(target->drafts_fd);
    return sm_ledger_open(&target->ledger, target->state_fd, state, true, error);
}

static void init(sm_target *target, const char *dir, bool replace)
{
    *target = (sm_target){.dir = dir, .replace = replace, .lock = PTHREAD_MUTEX_INITIALIZER};
    target->dir_fd = target->state_fd = target->drafts_fd = target->recent_fd = -1;
    target->ledger.fd = -1;
}

sm_status sm_target_open_to_read(sm_target *target, const char *dir, sm_error *error)
{
    init(target, dir, false);
    target->dir_fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    target->had_files = target->dir_fd >= 0;
    if (!target->had_files)
        return SM_OK;
    target->state_fd = sm_open_subfolder(target->dir_fd, SM_STATE_FOLDER, false);
    return sm_ledger_open(&target->ledger, target->state_fd, SM_STATE_FOLDER, false, error);
}

sm_status sm_target_open(sm_target *target, const char *dir, bool replace, sm_error *error)
{
    init(target, dir, replace);
    target->boot = identify_boot();
    sm_status status = sm_file_make_dirs(dir, error);
    if (status != SM_OK)
        return status;
    target->dir_fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (target->dir_fd < 0)
        return sm_fail_errno(error, "open the folder", dir);
    target->had_files = has_content(target->dir_fd);
    return open_state(target, error);
}

void sm_target_close(sm_target *target)
{
    int fds[] = {target->recent_fd, target->drafts_fd, target->state_fd, target->dir_fd};
    for (size_t i = 0; i < SM_COUNT(fds); i++) {
        if (fds[i] >= 0)
            close(fds[i]);
    }
    sm_ledger_close(&target->ledger);
    sm_buf_deinit(&target->recent_path);
    pthread_mutex_destroy(&target->lock);
}

/* `folders` is the start of `path`, up to its last name. */
static bool make_recent(sm_target *target, sm_str folders, const char *path)
{
    if (target->recent_fd >= 0 && !target->recent_path.failed &&
        sm_str_equal(folders, sm_buf_str(&target->recent_path)))
        return true;
    sm_dir_entry place;
    if (!sm_dir_entry_open(&place, target->dir_fd, sm_str_of(path), true))
        return false;
    if (target->recent_fd >= 0)
        close(target->recent_fd);
    target->recent_fd = place.folder;
    sm_buf_reset(&target->recent_path);
    sm_buf_add(&target->recent_path, folders);
    return true;
}

bool sm_target_link(sm_target *target, int fd, const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    pthread_mutex_lock(&target->lock);
    bool linked = make_recent(target, sm_str_between(path, name), path) &&
                  sm_give_name(fd, target->recent_fd, name);
    pthread_mutex_unlock(&target->lock);
    return linked;
}

/* Each run numbers a folder of its own, so nothing that is kept is ever overwritten. */
static bool make_kept_folder(sm_target *target)
{
    for (unsigned number = 1;; number++) {
        snprintf(target->kept_folder, sizeof target->kept_folder, "replaced-%u", number);
        if (mkdirat(target->state_fd, target->kept_folder, 0777) == 0)
            return true;
        if (errno != EEXIST)
            return false;
    }
}

bool sm_target_keep(sm_target *target, sm_str path)
{
    if (!target->kept_count && !make_kept_folder(target))
        return false;
    int kept_fd = sm_open_subfolder(target->state_fd, target->kept_folder, false);
    if (kept_fd < 0)
        return false;
    sm_dir_entry from;
    sm_dir_entry to = {.folder = -1};
    bool moved = sm_dir_entry_open(&from, target->dir_fd, path, false) &&
                 sm_dir_entry_open(&to, kept_fd, path, true) &&
                 renameat(from.folder, from.name, to.folder, to.name) == 0;
    sm_dir_entry_close(&from);
    sm_dir_entry_close(&to);
    close(kept_fd);
    target->kept_count += moved;
    return moved;
}
