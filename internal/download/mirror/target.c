#include "download/mirror/target.h"

#include <dirent.h>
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

static bool is_content(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

/* True also if that cannot be told. */
static bool has_content(int folder)
{
    int fd = sm_open_subfolder(folder, ".", false);
    DIR *names = fd >= 0 ? fdopendir(fd) : NULL;
    if (!names) {
        if (fd >= 0)
            close(fd);
        return true;
    }
    const struct dirent *entry = readdir(names);
    while (entry && !is_content(entry))
        entry = readdir(names);
    closedir(names);
    return entry != NULL;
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
    return sm_ledger_open(&target->ledger, target->state_fd, state, error);
}

sm_status sm_target_open(sm_target *target, const char *dir, bool replace, sm_error *error)
{
    *target = (sm_target){.dir = dir,
                          .replace = replace,
                          .boot = identify_boot(),
                          .recent_lock = PTHREAD_MUTEX_INITIALIZER,
                          .recent_fd = -1};
    target->dir_fd = target->state_fd = target->drafts_fd = target->ledger.fd = -1;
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
    pthread_mutex_destroy(&target->recent_lock);
}

static bool refuse(const char *path, sm_error *why)
{
    if (errno == ENOTDIR || errno == ELOOP)
        sm_fail(why, SM_ERR_IO, "a file or a symbolic link is in the way of %s", path);
    else
        sm_fail_errno(why, "write", path);
    return false;
}

static bool may_replace(const sm_target *target, const char *path, const struct stat *file,
                        uint64_t *mark, sm_error *why)
{
    const sm_ledger_entry *ours = NULL;
    if (S_ISREG(file->st_mode))
        ours = sm_ledger_find(&target->ledger, sm_ledger_identify(path, file));
    *mark = ours ? ours->mark : 0;
    if (S_ISDIR(file->st_mode))
        sm_fail(why, SM_ERR_IO, "a folder is in the way of %s", path);
    else if (!ours && !target->replace)
        sm_fail(why, SM_ERR_IO, "%s exists, and is not as sitemapper wrote it (see --replace)",
                path);
    else
        return true;
    return false;
}

bool sm_target_inspect(const sm_target *target, const char *path, uint64_t *mark, sm_error *why)
{
    struct stat file;
    *mark = 0;
    if (!target->had_files)
        return true;
    if (sm_stat_beneath(target->dir_fd, sm_str_of(path), &file))
        return may_replace(target, path, &file, mark, why);
    return errno == ENOENT || refuse(path, why);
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
    pthread_mutex_lock(&target->recent_lock);
    bool linked = make_recent(target, sm_str_between(path, name), path) &&
                  sm_give_name(fd, target->recent_fd, name);
    pthread_mutex_unlock(&target->recent_lock);
    return linked;
}

/* Only a draft that replaces something is synced: a power cut must not cost the old copy. */
static bool move(const sm_target *target, const char *name, int fd, const char *path,
                 const sm_dir_entry *place, sm_error *why)
{
    if (renameat2(target->drafts_fd, name, place->folder, place->name, RENAME_NOREPLACE) == 0)
        return true;
    struct stat file;
    uint64_t mark;
    bool exists = fstatat(place->folder, place->name, &file, AT_SYMLINK_NOFOLLOW) == 0;
    if (exists && !may_replace(target, path, &file, &mark, why))
        return false;
    if (exists && fdatasync(fd) != 0)
        return refuse(path, why);
    return renameat(target->drafts_fd, name, place->folder, place->name) == 0 || refuse(path, why);
}

bool sm_target_move(const sm_target *target, const char *name, int fd, const char *path,
                    sm_error *why)
{
    sm_dir_entry place;
    bool ready = sm_dir_entry_open(&place, target->dir_fd, sm_str_of(path), true);
    bool moved = ready ? move(target, name, fd, path, &place, why) : refuse(path, why);
    sm_dir_entry_close(&place);
    return moved;
}
