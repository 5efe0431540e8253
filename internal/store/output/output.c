#include "store/output/output.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "store/output/draft.h"

/* One huge page should not make a buffer hold on to its memory. */
#define KEPT_BYTES ((size_t)4 << 20)

static sm_status open_file(sm_output *output, sm_error *error)
{
    sm_output_draft draft;
    if (!sm_output_draft_plan(output->name, &draft)) {
        output->fd = open(output->name, O_WRONLY | O_APPEND | O_CLOEXEC);
        return output->fd >= 0 ? SM_OK : sm_fail_errno(error, "create", output->name);
    }
    bool needs_draft = draft.replaces || !output->grows;
    if (!needs_draft)
        memcpy(draft.path, draft.target, sizeof draft.path);
    output->replaces = draft.replaces;
    output->path = strdup(draft.path);
    output->target = needs_draft ? strdup(draft.target) : NULL;
    sm_status status = SM_OK;
    if (!output->path || (needs_draft && !output->target))
        status = sm_fail_memory(error);
    else if ((output->fd = sm_output_draft_create(&draft)) < 0)
        status = sm_fail_errno(error, "create", output->name);
    if (status != SM_OK) {
        free(output->path);
        output->path = NULL;
    }
    return status;
}

sm_status sm_output_open(sm_output *output, const char *path, sm_list sources, sm_error *error)
{
    sm_status status = sm_output_guard(path, sources, error);
    if (status != SM_OK)
        return status;
    bool is_stdout = sm_output_is_stdout(path);
    *output = (sm_output){
        .name = strdup(is_stdout ? "standard output" : path),
        .fd = is_stdout ? STDOUT_FILENO : -1,
        .is_stdout = is_stdout,
        .grows = output->grows,
    };
    if (!output->name)
        return sm_fail_memory(error);
    status = is_stdout ? SM_OK : open_file(output, error);
    if (status != SM_OK)
        sm_output_deinit(output);
    return status;
}

/* The regular file that holds, or will make way for, the output. */
static bool find_file(const sm_output *output, struct stat *file)
{
    return (output->target ? stat(output->target, file) : fstat(output->fd, file)) == 0 &&
           S_ISREG(file->st_mode);
}

static bool share_a_target(const sm_output *a, const sm_output *b)
{
    char room[PATH_MAX];
    struct stat folder;
    return a->target && b->target &&
           strcmp(sm_path_name(a->target), sm_path_name(b->target)) == 0 &&
           stat(sm_path_folder(a->target, room), &folder) == 0 &&
           sm_path_is_file(sm_path_folder(b->target, room), &folder);
}

sm_status sm_output_open_second(sm_output outputs[2], const char *path, sm_list sources,
                                sm_error *error)
{
    const sm_output *a = &outputs[0];
    sm_output *b = &outputs[1];
    b->grows = a->grows;
    sm_status status = path ? sm_output_open(b, path, sources, error) : SM_OK;
    if (!path || status != SM_OK)
        return status;
    struct stat first;
    struct stat second;
    if (a->fd == b->fd || share_a_target(a, b) ||
        (find_file(a, &first) && find_file(b, &second) && sm_file_is_same(&first, &second)))
        return sm_fail(error, SM_ERR_USAGE, "two outputs cannot both go to %s", b->name);
    return SM_OK;
}

sm_status sm_output_write(sm_output *output, sm_buf *piece, sm_error *error)
{
    sm_error *failure = &output->failure;
    if (failure->status == SM_OK && piece->failed)
        sm_fail_memory(failure);
    if (failure->status == SM_OK &&
        sm_file_write(output->fd, sm_buf_str(piece), output->name, failure) == SM_OK)
        output->written += piece->len;
    else if (output->path && ftruncate(output->fd, (off_t)output->written) == 0)
        lseek(output->fd, 0, SEEK_END);
    sm_buf_release(piece, KEPT_BYTES);
    return sm_fail_again(failure, error);
}

sm_status sm_output_seal(sm_output *output, sm_error *error)
{
    sm_error *failure = &output->failure;
    if (!output->name || output->fd < 0)
        return sm_fail_again(failure, error);
    /* Otherwise a power cut could leave the name on a file that has no contents yet. */
    if (sm_output_write(output, &output->buf, NULL) == SM_OK && output->replaces &&
        fdatasync(output->fd) != 0)
        sm_fail_errno(failure, "write", output->name);
    /* A network file system may report a full disk only now. */
    if (!output->is_stdout && close(output->fd) != 0 && failure->status == SM_OK)
        sm_fail_errno(failure, "write", output->name);
    output->fd = -1;
    sm_buf_deinit(&output->buf);
    return sm_fail_again(failure, error);
}

static sm_status commit(sm_output *output, sm_error *error)
{
    if (output->target && !sm_output_draft_commit(output->path, output->target))
        return sm_fail_errno(error, "replace", output->name);
    free(output->path);
    output->path = NULL;
    return SM_OK;
}

sm_status sm_output_finish(sm_output *outputs, size_t count, bool succeeded, sm_error *error)
{
    sm_status status = SM_OK;
    bool commits = true;
    for (size_t i = 0; i < count && status == SM_OK; i++) {
        status = sm_output_seal(&outputs[i], error);
        commits = commits && (succeeded || !outputs[i].replaces);
    }
    while (count--) {
        if (status == SM_OK && commits)
            status = commit(&outputs[count], error);
        sm_output_deinit(&outputs[count]);
    }
    return status;
}

sm_status sm_check_stored_crawl(const sm_stats *stats, sm_error *error)
{
    return sm_stats_succeeded(stats) ? SM_OK
                                     : sm_fail(error, SM_ERR_NO_SITE, "the stored crawl failed: %s",
                                               sm_why_incomplete(stats->ending));
}

sm_status sm_output_close(sm_output *output, const sm_stats *stats, sm_error *error)
{
    sm_status status = sm_output_finish(output, 1, sm_stats_succeeded(stats), error);
    return status == SM_OK ? sm_check_stored_crawl(stats, error) : status;
}

void sm_output_deinit(sm_output *output)
{
    if (output->name && !output->is_stdout && output->fd >= 0)
        close(output->fd);
    struct stat file;
    if (output->path && stat(output->path, &file) == 0 && file.st_size == 0)
        unlink(output->path);
    free(output->name);
    free(output->path);
    free(output->target);
    sm_buf_deinit(&output->buf);
    *output = (sm_output){0};
}
