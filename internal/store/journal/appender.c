#include "store/journal/appender.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"

sm_status sm_appender_open(sm_appender *file, const char *path, uint64_t size, sm_error *error)
{
    file->fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file->fd < 0)
        return sm_fail_errno(error, "write", path);
    file->path = path;
    file->synced_size = 0; /* a killed run may have left lines that are not on the disk */

    struct stat before;
    if (fstat(file->fd, &before) != 0)
        return sm_fail_errno(error, "write", path);
    file->size = SM_MIN(size, (uint64_t)before.st_size);
    if ((uint64_t)before.st_size > size &&
        (ftruncate(file->fd, (off_t)size) != 0 || fdatasync(file->fd) != 0))
        return sm_fail_errno(error, "shorten", path);
    return SM_OK;
}

sm_status sm_appender_open_draft(sm_appender *draft, const char *path, sm_error *error)
{
    unlink(path);
    return sm_appender_open(draft, path, 0, error);
}

void sm_appender_close(sm_appender *file)
{
    if (file->path)
        close(file->fd);
    file->path = NULL;
}

sm_status sm_appender_write(sm_appender *file, sm_str bytes, sm_error *error)
{
    sm_status status = sm_file_write(file->fd, bytes, file->path, error);
    if (status == SM_OK)
        file->size += bytes.len;
    else if (ftruncate(file->fd, (off_t)file->size) != 0 && error)
        sm_fail(error, status, "%s; its last line may be torn", error->message);
    return status;
}

sm_status sm_appender_write_batch(sm_appender *file, sm_batch *batch, sm_error *error)
{
    sm_str bytes;
    sm_status status = sm_batch_seal(batch, &bytes, error);
    if (status == SM_OK)
        status = sm_appender_write(file, bytes, error);
    sm_batch_reset(batch);
    return status;
}

sm_status sm_appender_sync(sm_appender *file, sm_error *error)
{
    uint64_t size = file->size;
    if (size == file->synced_size)
        return SM_OK;
    if (fdatasync(file->fd) != 0)
        return sm_fail_errno(error, "write", file->path);
    file->synced_size = size;
    return SM_OK;
}

sm_status sm_appender_replace(sm_appender *draft, sm_status status, const char *path,
                              sm_error *error)
{
    struct stat old;
    if (status == SM_OK && stat(path, &old) == 0)
        fchmod(draft->fd, old.st_mode & ACCESSPERMS); /* not every file system has modes */
    if (status == SM_OK)
        status = sm_appender_sync(draft, error);
    if (status == SM_OK && rename(draft->path, path) != 0)
        status = sm_fail_errno(error, "replace", path);
    if (status != SM_OK && draft->path)
        unlink(draft->path);
    sm_appender_close(draft);
    return status;
}
