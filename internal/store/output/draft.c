#include "store/output/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/file.h"

#define ACL_ATTRIBUTE "system.posix_acl_access"

enum {
    MAX_LINKS = 40,
    MAX_STEM_BYTES = NAME_MAX - 32, /* leaves room for the suffix, and for SQLite's "-journal" */
    MAX_ACL_BYTES = 4096,
    COPY_STEP_BYTES = 1 << 30,
};

/* A link in /proc stands for an open descriptor, whatever its text says. */
static bool is_in_proc(const char *path)
{
    char folder[PATH_MAX];
    struct statfs disk;
    return statfs(sm_path_folder(path, folder), &disk) == 0 && disk.f_type == PROC_SUPER_MAGIC;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static bool follow_links(char path[PATH_MAX])
{
    for (int links = 0; links < MAX_LINKS && !is_in_proc(path); links++) {
        char text[PATH_MAX];
        ssize_t len = readlink(path, text, sizeof text);
        if (len <= 0)
            return errno == EINVAL || errno == ENOENT;
        size_t kept = text[0] == '/' ? 0 : (size_t)(sm_path_name(path) - path);
        if (kept + (size_t)len >= PATH_MAX)
            return false;
        *(char *)mempcpy(path + kept, text, (size_t)len) = '\0';
    }
    return false;
}

static bool choose_name(sm_output_draft *draft)
{
    const char *name = sm_path_name(draft->target);
    sm_str folder = sm_str_between(draft->target, name);
    const char *joint = "";
    char room[PATH_MAX];
    if (draft->replaces && access(sm_path_folder(draft->target, room), W_OK) != 0) {
        folder = sm_str_of(sm_file_temp_dir());
        joint = "/";
    }
    int len = snprintf(draft->path, sizeof draft->path, "%.*s%s%.*s.partial", SM_STR_ARG(folder),
                       joint, MAX_STEM_BYTES, name);
    if (len >= PATH_MAX - 16)
        return false;
    struct stat taken;
    for (unsigned number = 2; lstat(draft->path, &taken) == 0; number++)
        snprintf(draft->path + len, sizeof draft->path - (size_t)len, "-%u", number);
    return true;
}

bool sm_output_draft_plan(const char *output, sm_output_draft *draft)
{
    if (snprintf(draft->target, sizeof draft->target, "%s", output) >= PATH_MAX)
        return false;
    struct stat file;
    draft->replaces = stat(output, &file) == 0;
    bool is_file =
        draft->replaces ? S_ISREG(file.st_mode) && access(output, W_OK) == 0 : errno == ENOENT;
    return is_file && follow_links(draft->target) && choose_name(draft);
}

/* As far as the user and the file system allow. A group that cannot be kept passes on no rights. */
static void copy_permissions(const char *target, int fd)
{
    struct stat old;
    if (stat(target, &old) != 0)
        return;
    bool same_group =
        fchown(fd, old.st_uid, old.st_gid) == 0 || fchown(fd, (uid_t)-1, old.st_gid) == 0;
    char acl[MAX_ACL_BYTES];
    ssize_t size = getxattr(target, ACL_ATTRIBUTE, acl, sizeof acl);
    if (size > 0)
        fsetxattr(fd, ACL_ATTRIBUTE, acl, (size_t)size, 0);
    else
        fremovexattr(fd, ACL_ATTRIBUTE);
    mode_t mode = old.st_mode & ACCESSPERMS;
    fchmod(fd, same_group ? mode : (mode & ~(mode_t)S_IRWXG) | (mode & S_IRWXO) << 3);
}

int sm_output_draft_create(const sm_output_draft *draft)
{
    mode_t mode = draft->replaces ? 0600 : 0666;
    int fd = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fd >= 0 && draft->replaces)
        copy_permissions(draft->target, fd);
    return fd;
}

/* The room is reserved first, so that a full disk leaves the old contents. */
static bool copy_contents(int from, int to)
{
    struct stat file;
    if (fstat(from, &file) != 0 ||
        (file.st_size && fallocate(to, FALLOC_FL_KEEP_SIZE, 0, file.st_size) != 0 &&
         errno != EOPNOTSUPP))
        return false;
    ssize_t sent;
    while ((sent = sendfile(to, from, NULL, COPY_STEP_BYTES)) > 0)
        continue;
    return sent == 0 && ftruncate(to, file.st_size) == 0 && fdatasync(to) == 0;
}

static bool copy_over(const char *path, const char *target)
{
    int from = open(path, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return false;
    int to = open(target, O_WRONLY | O_CLOEXEC);
    bool copied = to >= 0 && copy_contents(from, to);
    int cause = errno;
    close(from);
    sm_file_close(to);
    errno = cause;
    return copied && unlink(path) == 0;
}

bool sm_output_draft_commit(const char *path, const char *target)
{
    if (rename(path, target) == 0)
        return true;
    /* A file that is mounted into a container, or lies in a folder of another user's. */
    bool name_is_fixed = errno == EBUSY || errno == EXDEV || errno == EACCES || errno == EPERM;
    return name_is_fixed && copy_over(path, target);
}
