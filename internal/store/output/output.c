#include "store/output/output.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"

/* One huge page should not make a buffer hold on to its memory. */
#define KEPT_BYTES ((size_t)4 << 20)

sm_status sm_output_open(sm_output *output, const char *path, sm_list sources, sm_error *error)
{
    bool is_stdout = sm_output_is_stdout(path);
    sm_status status = sm_output_guard(path, sources, error);
    if (status != SM_OK)
        return status;

    char *name = strdup(is_stdout ? "standard output" : path);
    if (!name)
        return sm_fail_memory(error);
    int fd = is_stdout ? STDOUT_FILENO : open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd < 0) {
        status = sm_fail_errno(error, "create", path);
        free(name);
        return status;
    }
    *output = (sm_output){.name = name, .fd = fd, .is_stdout = is_stdout};
    return SM_OK;
}

static bool is_same_file(const sm_output *a, const sm_output *b)
{
    struct stat first;
    struct stat second;
    return fstat(a->fd, &first) == 0 && fstat(b->fd, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

sm_status sm_output_open_beside(sm_output *output, const char *path, const sm_output *first,
                                sm_list sources, sm_error *error)
{
    sm_status status = sm_output_open(output, path, sources, error);
    if (status == SM_OK && (output->fd == first->fd || is_same_file(output, first)))
        return sm_fail(error, SM_ERR_USAGE, "two outputs cannot both go to %s", output->name);
    return status;
}

/* Pipes and devices cannot be cut back, and stdout may hold what others wrote. */
static void drop_torn_piece(const sm_output *output)
{
    if (!output->is_stdout && ftruncate(output->fd, (off_t)output->written) == 0)
        lseek(output->fd, 0, SEEK_END);
}

sm_status sm_output_write(sm_output *output, sm_buf *piece, sm_error *error)
{
    sm_status status = piece->failed
                           ? sm_fail_memory(error)
                           : sm_file_write(output->fd, sm_buf_str(piece), output->name, error);
    if (status == SM_OK)
        output->written += piece->len;
    else
        drop_torn_piece(output);
    sm_buf_release(piece, KEPT_BYTES);
    return status;
}

sm_status sm_output_close(sm_output *output, sm_error *error)
{
    if (!output->name)
        return SM_OK;
    sm_status status = sm_output_flush(output, error);
    /* A network file system may report a full disk only now. */
    if (!output->is_stdout && close(output->fd) != 0 && status == SM_OK)
        status = sm_fail_errno(error, "write", output->name);
    output->fd = -1;
    sm_output_deinit(output);
    return status;
}

void sm_output_deinit(sm_output *output)
{
    if (output->name && !output->is_stdout && output->fd >= 0)
        close(output->fd);
    free(output->name);
    sm_buf_deinit(&output->buf);
    *output = (sm_output){0};
}
