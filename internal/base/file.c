#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/charset.h"
#include "base/error.h"

enum {
    READ_STEP_BYTES = 64 << 10
};

/* A process that has just been killed keeps its lock until its memory is freed. */
enum {
    LOCK_ATTEMPTS = 25,
    LOCK_PAUSE_MS = 20,
};

const char *sm_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *sm_path_folder(const char *path, char room[PATH_MAX])
{
    snprintf(room, PATH_MAX, "%.*s.", (int)(sm_path_name(path) - path), path);
    return room;
}

bool sm_path_is_file(const char *path, const struct stat *file)
{
    struct stat other;
    return stat(path, &other) == 0 && sm_file_is_same(&other, file);
}

void sm_file_close(int fd)
{
    if (fd >= 0)
        close(fd);
}

sm_status sm_file_write(int fd, sm_str bytes, const char *name, sm_error *error)
{
    while (bytes.len) {
        ssize_t written = write(fd, bytes.ptr, bytes.len);
        if (written >= 0)
            bytes = sm_str_drop(bytes, (size_t)written);
        else if (errno == EAGAIN) /* an inherited pipe may be non-blocking */
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return sm_fail_errno(error, "write", name);
    }
    return SM_OK;
}

static sm_status read_all(int fd, const char *name, size_t limit, sm_buf *out, sm_error *error)
{
    size_t start = out->len;
    for (;;) {
        char *room = sm_buf_reserve(out, READ_STEP_BYTES);
        if (!room)
            return sm_fail_memory(error);
        ssize_t got = read(fd, room, READ_STEP_BYTES);
        if (got == 0)
            return SM_OK;
        if (got > 0)
            out->len += (size_t)got;
        else if (errno != EINTR)
            return sm_fail_errno(error, "read", name);
        if (out->len - start > limit)
            return sm_fail(error, SM_ERR_LIMIT, "%s is larger than %zu bytes", name, limit);
    }
}

sm_status sm_file_read(const char *path, size_t limit, sm_buf *out, sm_error *error)
{
    if (strcmp(path, "-") == 0)
        return read_all(STDIN_FILENO, "standard input", limit, out, error);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return sm_fail_errno(error, "open", path);
    sm_status status = read_all(fd, path, limit, out, error);
    close(fd);
    return status;
}

sm_status sm_file_read_text(const char *path, size_t limit, sm_buf *out, sm_error *error)
{
    SM_SCOPED(sm_buf) raw = {0};
    sm_status status = sm_file_read(path, limit, &raw, error);
    if (status != SM_OK)
        return status;
    sm_str text = sm_buf_str(&raw);
    if (sm_str_skip(&text, SM_STR("\uFEFF")) || !sm_starts_with_utf16_mark(text))
        sm_buf_add(out, text);
    else if (!sm_utf16_decode(text, out) && !out->failed)
        return sm_fail(error, SM_ERR_FORMAT, "%s is not valid UTF-16", path);
    return out->failed ? sm_fail_memory(error) : SM_OK;
}

sm_status sm_file_read_input(const char *option, const char *path, size_t limit, sm_buf *out,
                             sm_error *error)
{
    sm_error cause;
    sm_status status = sm_file_read_text(path, limit, out, &cause);
    if (status == SM_OK || status == SM_ERR_MEMORY)
        return status == SM_OK ? SM_OK : sm_fail_memory(error);
    return option ? sm_fail(error, SM_ERR_USAGE, "--%s: %s", option, cause.message)
                  : sm_fail(error, SM_ERR_USAGE, "%s", cause.message);
}

sm_status sm_file_open_scratch(const char *dir, int *fd, sm_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.sitemapper-XXXXXX", dir);
    *fd = mkostemp(path, O_CLOEXEC);
    if (*fd < 0)
        return sm_fail_errno(error, "make a temporary file in", dir);
    unlink(path);
    return SM_OK;
}

const char *sm_file_temp_dir(void)
{
    const char *dir = getenv("TMPDIR");
    return dir && *dir ? dir : "/tmp";
}

sm_status sm_file_make_dirs(const char *path, sm_error *error)
{
    size_t len = strlen(path);
    for (size_t end = 1; end <= len; end++) {
        char partial[PATH_MAX + 1]; /* a path that is cut to this is still too long for mkdir */
        if (end < len && path[end] != '/')
            continue;
        snprintf(partial, sizeof partial, "%.*s", (int)end, path);
        if (mkdir(partial, 0777) != 0 && errno != EEXIST)
            return sm_fail_errno(error, "make the folder", partial);
    }
    return SM_OK;
}

bool sm_file_lock(int fd)
{
    for (int attempt = 1; flock(fd, LOCK_EX | LOCK_NB) != 0; attempt++) {
        if (errno != EWOULDBLOCK || attempt == LOCK_ATTEMPTS)
            return false;
        poll(NULL, 0, LOCK_PAUSE_MS);
    }
    return true;
}
