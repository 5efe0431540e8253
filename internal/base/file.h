/* Files, with errors that name them. */
#ifndef SM_BASE_FILE_H
#define SM_BASE_FILE_H

#include <limits.h>
#include <sys/stat.h>

#include "base/buf.h"

/* What follows the last slash. */
const char *sm_path_name(const char *path);

/* The folder that holds `path`, written to `room`. */
const char *sm_path_folder(const char *path, char room[PATH_MAX]);

static inline bool sm_file_is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Whether `path` is a name of `file`. */
bool sm_path_is_file(const char *path, const struct stat *file);

/* Closes `fd` unless it is negative. */
void sm_file_close(int fd);

/* Writes every byte, through short writes and signals. `name` is for the message. */
sm_status sm_file_write(int fd, sm_str bytes, const char *name, sm_error *error);

/* Appends a whole file to `out`; "-" is standard input. Over `limit` bytes is SM_ERR_LIMIT. */
sm_status sm_file_read(const char *path, size_t limit, sm_buf *out, sm_error *error);

/* Like sm_file_read for text as editors save it: gives UTF-8 with no BOM, also from UTF-16. */
sm_status sm_file_read_text(const char *path, size_t limit, sm_buf *out, sm_error *error);

/* The same for a file that the user named, so failing is wrong usage. `option` may be NULL. */
sm_status sm_file_read_input(const char *option, const char *path, size_t limit, sm_buf *out,
                             sm_error *error);

/* Opens a file in `dir` that has no name, and so vanishes when it is closed. */
sm_status sm_file_open_scratch(const char *dir, int *fd, sm_error *error);

/* Where scratch files go when there is no crawl folder. */
const char *sm_file_temp_dir(void);

/* Until `fd` is closed. Sets errno, to EWOULDBLOCK if another process keeps its own lock. */
bool sm_file_lock(int fd);

/* Like `mkdir -p`. */
sm_status sm_file_make_dirs(const char *path, sm_error *error);

#endif
