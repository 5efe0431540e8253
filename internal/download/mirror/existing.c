#include "download/mirror/existing.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/beneath.h"
#include "base/error.h"
#include "base/file.h"

static bool refuse(const char *path, sm_error *why)
{
    if (errno == ENOTDIR || errno == ELOOP)
        sm_fail(why, SM_ERR_IO, "a file or a symbolic link is in the way of %s", path);
    else
        sm_fail_errno(why, "write", path);
    return false;
}

static sm_ledger_entry find_entry(const sm_destination *dest, sm_str path, const struct stat *found)
{
    return S_ISREG(found->st_mode) ? sm_ledger_find(&dest->ledger, sm_ledger_identify(path, found))
                                   : (sm_ledger_entry){0};
}

/* Whether `path`, a parent or child of the file's, is ours and came from that of its URL. */
static bool is_own_relative(const sm_destination *dest, const sm_download_file *file, sm_str path,
                            const struct stat *found)
{
    sm_ledger_entry entry = find_entry(dest, path, found);
    sm_str own_path = sm_str_of(file->path);
    return entry.file &&
           (!entry.source || dest->replace ||
            entry.source == sm_ledger_source(file->url, sm_str_drop(own_path, path.len),
                                             sm_str_drop(path, own_path.len)));
}

/* `path` is scratch space, which starts as the path of the folder `name`. */
static bool holds_only_own_files(const sm_destination *dest, const sm_download_file *file,
                                 int parent, const char *name, sm_buf *path)
{
    DIR *names = sm_list_subfolder(parent, name);
    if (!names)
        return false;
    size_t folder_bytes = path->len;
    bool all_own = true;
    while (all_own && (name = sm_next_name(names))) {
        path->len = folder_bytes;
        sm_buf_printf(path, "/%s", name);
        struct stat found;
        all_own =
            fstatat(dirfd(names), name, &found, AT_SYMLINK_NOFOLLOW) == 0 &&
            (S_ISDIR(found.st_mode) ? holds_only_own_files(dest, file, dirfd(names), name, path)
                                    : is_own_relative(dest, file, sm_buf_str(path), &found));
    }
    closedir(names);
    return all_own;
}

static bool inspect_folder(const sm_destination *dest, const sm_download_file *file, sm_error *why)
{
    SM_SCOPED(sm_buf) path = {0};
    sm_buf_add_text(&path, file->path);
    SM_SCOPED(sm_dir_entry) place;
    bool is_own = sm_dir_entry_open(&place, dest->dir_fd, sm_str_of(file->path), false) &&
                  holds_only_own_files(dest, file, place.folder, place.name, &path);
    if (!is_own)
        sm_fail(why, SM_ERR_IO, "a folder with other files is in the way of %s", file->path);
    return is_own;
}

/* Finds the file in place of one of the path's folders, unless another thread has moved it. */
static bool inspect_parents(const sm_destination *dest, const sm_download_file *file,
                            sm_existing *out, sm_error *why)
{
    struct stat found;
    for (const char *slash = strchr(file->path, '/'); slash; slash = strchr(slash + 1, '/')) {
        sm_str path = sm_str_between(file->path, slash);
        if (!sm_stat_beneath(dest->dir_fd, path, &found) || S_ISDIR(found.st_mode))
            continue;
        *out = (sm_existing){.kind = SM_EXISTING_OBSTACLE, .path_bytes = path.len};
        errno = ENOTDIR;
        return is_own_relative(dest, file, path, &found) || refuse(file->path, why);
    }
    return true;
}

bool sm_existing_inspect(const sm_destination *dest, const sm_download_file *file, sm_existing *out,
                         sm_error *why)
{
    sm_str path = sm_str_of(file->path);
    struct stat found;
    *out = (sm_existing){.path_bytes = path.len};
    if (!sm_stat_beneath(dest->dir_fd, path, &found)) {
        if (errno == ENOTDIR || errno == ELOOP)
            return inspect_parents(dest, file, out, why);
        return errno == ENOENT || refuse(file->path, why);
    }
    if (S_ISDIR(found.st_mode)) {
        out->kind = SM_EXISTING_OBSTACLE;
        return inspect_folder(dest, file, why);
    }

    sm_ledger_entry entry = find_entry(dest, path, &found);
    bool is_copy = entry.source == sm_ledger_source(file->url, SM_ABSENT, SM_ABSENT);
    out->size = found.st_size;
    if (is_copy || !entry.source)
        out->entry = entry;
    if (is_copy || dest->replace)
        out->kind = SM_EXISTING_COPY;
    else
        out->kind = entry.source ? SM_EXISTING_OTHER_SOURCE : SM_EXISTING_UNKNOWN_SOURCE;
    if (entry.file || dest->replace)
        return true;
    sm_fail(why, SM_ERR_IO, "%s exists, and is not as sitemapper wrote it (see --replace)",
            file->path);
    return false;
}

static bool has_same_bytes(const sm_destination *dest, const char *name, const sm_dir_entry *place)
{
    int flags = O_RDONLY | O_NOFOLLOW | O_CLOEXEC;
    int fds[] = {openat(dest->partials_fd, name, flags), openat(place->folder, place->name, flags)};
    char blocks[2][16 << 10];
    ssize_t size;
    bool same;
    do {
        size = read(fds[0], blocks[0], sizeof blocks[0]);
        same = size >= 0 && read(fds[1], blocks[1], sizeof blocks[1]) == size &&
               memcmp(blocks[0], blocks[1], (size_t)size) == 0;
    } while (same && size);
    sm_file_close(fds[0]);
    sm_file_close(fds[1]);
    return same;
}

/* Looks again under the lock, as several files of one new folder meet the same obstacle. */
static bool keep_existing(sm_destination *dest, const sm_download_file *file, sm_error *why)
{
    sm_existing old;
    SM_LOCK_SCOPE(&dest->lock);
    return sm_existing_inspect(dest, file, &old, why) &&
           (old.kind == SM_EXISTING_NOTHING ||
            sm_destination_keep(dest, (sm_str){file->path, old.path_bytes}) ||
            refuse(file->path, why));
}

/* `place` is open if there is a file at the path. */
static bool make_way(sm_destination *dest, const sm_download_file *file, const char *name, int fd,
                     const sm_dir_entry *place, sm_error *why)
{
    sm_existing old;
    if (!sm_existing_inspect(dest, file, &old, why))
        return false;
    if (old.kind == SM_EXISTING_NOTHING)
        return true;
    bool may_overwrite = old.kind == SM_EXISTING_COPY ||
                         (old.kind != SM_EXISTING_OBSTACLE && has_same_bytes(dest, name, place));
    if (!may_overwrite && old.kind == SM_EXISTING_OTHER_SOURCE) {
        sm_fail(why, SM_ERR_IO, SM_FROM_ANOTHER_URL, file->path);
        return false;
    }
    /* Only a file that replaces something is synced: a power cut must not cost the old copy. */
    if (fdatasync(fd) != 0)
        return refuse(file->path, why);
    return may_overwrite || keep_existing(dest, file, why);
}

bool sm_existing_replace(sm_destination *dest, const sm_download_file *file, const char *name,
                         int fd, sm_error *why)
{
    sm_str path = sm_str_of(file->path);
    SM_SCOPED(sm_dir_entry) place;
    bool is_open = sm_dir_entry_open(&place, dest->dir_fd, path, true);
    bool moved = is_open && renameat2(dest->partials_fd, name, place.folder, place.name,
                                      RENAME_NOREPLACE) == 0;
    if (!moved && make_way(dest, file, name, fd, &place, why)) {
        is_open = is_open || sm_dir_entry_open(&place, dest->dir_fd, path, true);
        moved = (is_open && renameat(dest->partials_fd, name, place.folder, place.name) == 0) ||
                refuse(file->path, why);
    }
    return moved;
}
