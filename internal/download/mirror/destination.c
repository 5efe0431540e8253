#include "download/mirror/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/beneath.h"
#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"

#define PARTIALS "partial"
#define TRIAL    "trial"

static uint64_t identify_boot(void)
{
    SM_SCOPED(sm_buf) id = {0};
    sm_file_read("/proc/sys/kernel/random/boot_id", 4096, &id, NULL);
    return sm_hash(sm_buf_str(&id));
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

bool sm_destination_name_partial(const sm_destination *dest, int fd, const char *name)
{
    unlinkat(dest->partials_fd, name, 0);
    return sm_give_name(fd, dest->partials_fd, name);
}

/* Not every file system has such files, or hard links. */
static bool try_linking_unnamed(const sm_destination *dest)
{
    int fd = sm_open_unnamed(dest->partials_fd);
    if (fd < 0)
        return false;
    bool linked = sm_destination_name_partial(dest, fd, TRIAL);
    close(fd);
    return linked && unlinkat(dest->partials_fd, TRIAL, 0) == 0;
}

static sm_status open_state(sm_destination *dest, sm_error *error)
{
    char state[PATH_MAX];
    snprintf(state, sizeof state, "%s/" SM_STATE_FOLDER, dest->dir);
    dest->state_fd = sm_open_subfolder(dest->dir_fd, SM_STATE_FOLDER, true);
    if (dest->state_fd < 0)
        return sm_fail_errno(error, "make the folder", state);
    if (!sm_file_lock(dest->state_fd))
        return errno == EWOULDBLOCK
                   ? sm_fail(error, SM_ERR_USAGE, "%s is in use by another download", dest->dir)
                   : sm_fail_errno(error, "lock the folder", state);

    dest->partials_fd = sm_open_subfolder(dest->state_fd, PARTIALS, true);
    if (dest->partials_fd < 0)
        return sm_fail_errno(error, "write in", state);
    dest->links_unnamed = try_linking_unnamed(dest);
    dest->had_partials = has_content(dest->partials_fd);
    return sm_ledger_open(&dest->ledger, dest->state_fd, state, true, error);
}

static void init(sm_destination *dest, const char *dir, bool replace)
{
    *dest = (sm_destination){.dir = dir, .replace = replace, .lock = PTHREAD_MUTEX_INITIALIZER};
    dest->dir_fd = dest->state_fd = dest->partials_fd = -1;
    dest->ledger.fd = -1;
}

sm_status sm_destination_open_to_read(sm_destination *dest, const char *dir, sm_error *error)
{
    init(dest, dir, false);
    dest->dir_fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    dest->had_files = dest->dir_fd >= 0;
    if (!dest->had_files)
        return SM_OK;
    dest->state_fd = sm_open_subfolder(dest->dir_fd, SM_STATE_FOLDER, false);
    return sm_ledger_open(&dest->ledger, dest->state_fd, SM_STATE_FOLDER, false, error);
}

sm_status sm_destination_open(sm_destination *dest, const char *dir, bool replace, sm_error *error)
{
    init(dest, dir, replace);
    dest->boot = identify_boot();
    sm_status status = sm_file_make_dirs(dir, error);
    if (status != SM_OK)
        return status;
    dest->dir_fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (dest->dir_fd < 0)
        return sm_fail_errno(error, "open the folder", dir);
    dest->had_files = has_content(dest->dir_fd);
    return open_state(dest, error);
}

void sm_destination_close(sm_destination *dest)
{
    sm_file_close(dest->partials_fd);
    sm_file_close(dest->state_fd);
    sm_file_close(dest->dir_fd);
    sm_ledger_close(&dest->ledger);
    pthread_mutex_destroy(&dest->lock);
}

bool sm_destination_link(const sm_destination *dest, int fd, const char *path)
{
    SM_SCOPED(sm_dir_entry) place;
    return sm_dir_entry_open(&place, dest->dir_fd, sm_str_of(path), true) &&
           sm_give_name(fd, place.folder, place.name);
}

/* Each run numbers a folder of its own, so nothing that is kept is ever overwritten. */
static bool make_kept_folder(sm_destination *dest)
{
    for (unsigned number = 1;; number++) {
        snprintf(dest->kept_folder, sizeof dest->kept_folder, "replaced-%u", number);
        if (mkdirat(dest->state_fd, dest->kept_folder, 0777) == 0)
            return true;
        if (errno != EEXIST)
            return false;
    }
}

bool sm_destination_keep(sm_destination *dest, sm_str path)
{
    if (!dest->kept_count && !make_kept_folder(dest))
        return false;
    int kept_fd = sm_open_subfolder(dest->state_fd, dest->kept_folder, false);
    if (kept_fd < 0)
        return false;
    SM_SCOPED(sm_dir_entry) from;
    SM_SCOPED(sm_dir_entry) to = {.folder = -1};
    bool moved = sm_dir_entry_open(&from, dest->dir_fd, path, false) &&
                 sm_dir_entry_open(&to, kept_fd, path, true) &&
                 renameat(from.folder, from.name, to.folder, to.name) == 0;
    close(kept_fd);
    dest->kept_count += moved;
    return moved;
}
