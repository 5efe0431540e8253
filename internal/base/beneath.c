#include "base/beneath.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int sm_open_subfolder(int parent, const char *name, bool make)
{
    int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    int fd = openat(parent, name, flags);
    if (fd >= 0 || errno != ENOENT || !make)
        return fd;
    if (mkdirat(parent, name, 0777) != 0 && errno != EEXIST)
        return -1;
    return openat(parent, name, flags);
}

DIR *sm_list_subfolder(int parent, const char *name)
{
    int fd = sm_open_subfolder(parent, name, false);
    DIR *folder = fd >= 0 ? fdopendir(fd) : NULL;
    if (!folder && fd >= 0)
        close(fd);
    return folder;
}

const char *sm_next_name(DIR *folder)
{
    const struct dirent *entry = readdir(folder);
    while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0))
        entry = readdir(folder);
    return entry ? entry->d_name : NULL;
}

void sm_remove_subfolder(int parent, const char *name)
{
    DIR *folder = sm_list_subfolder(parent, name);
    if (!folder)
        return;
    for (const char *file; (file = sm_next_name(folder));)
        unlinkat(dirfd(folder), file, 0);
    closedir(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

static bool set_name(sm_dir_entry *place, sm_str name)
{
    if (name.len > NAME_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    if (!name.len || memchr(name.ptr, '\0', name.len) || sm_str_equal(name, SM_STR(".."))) {
        errno = EACCES;
        return false;
    }
    *(char *)mempcpy(place->name, name.ptr, name.len) = '\0';
    return true;
}

void sm_dir_entry_deinit(sm_dir_entry *place)
{
    int cause = errno;
    if (place->folder >= 0)
        close(place->folder);
    place->folder = -1;
    errno = cause;
}

bool sm_dir_entry_open(sm_dir_entry *place, int root, sm_str path, bool make)
{
    place->folder = -1;
    while (set_name(place, sm_str_cut(&path, '/'))) {
        if (!path.ptr) {
            place->folder = place->folder < 0 ? fcntl(root, F_DUPFD_CLOEXEC, 0) : place->folder;
            return place->folder >= 0;
        }
        int below = sm_open_subfolder(place->folder < 0 ? root : place->folder, place->name, make);
        sm_dir_entry_deinit(place);
        if (below < 0)
            return false;
        place->folder = below;
    }
    sm_dir_entry_deinit(place);
    return false;
}

bool sm_stat_beneath(int root, sm_str path, struct stat *out)
{
    SM_SCOPED(sm_dir_entry) place;
    return sm_dir_entry_open(&place, root, path, false) &&
           fstatat(place.folder, place.name, out, AT_SYMLINK_NOFOLLOW) == 0;
}

int sm_open_beneath(int root, sm_str path)
{
    SM_SCOPED(sm_dir_entry) place;
    if (!sm_dir_entry_open(&place, root, path, false))
        return -1;
    return openat(place.folder, place.name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

int sm_open_unnamed(int folder)
{
    return openat(folder, ".", O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
}

bool sm_give_name(int fd, int folder, const char *name)
{
    if (linkat(fd, "", folder, name, AT_EMPTY_PATH) == 0)
        return true;
    if (errno != ENOENT)
        return false;
    /* AT_EMPTY_PATH needs Linux 6.10 or a privilege, and /proc needs neither. */
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    return linkat(AT_FDCWD, path, folder, name, AT_SYMLINK_FOLLOW) == 0;
}
