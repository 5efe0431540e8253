/* A file that grows by whole batches. The caller lets no two writes overlap, nor two syncs. */
#ifndef SM_JOURNAL_APPENDER_H
#define SM_JOURNAL_APPENDER_H

#include <stdatomic.h>

#include "store/journal/batch.h"

typedef struct sm_appender {
    const char *path; /* NULL unless it is open */
    int fd;
    _Atomic uint64_t size;
    uint64_t synced_size;
} sm_appender;

/* Opens or makes the file, and cuts it to `size` if it is longer. */
sm_status sm_appender_open(sm_appender *file, const char *path, uint64_t size, sm_error *error);

/* Makes a new file, in place of any draft that a crash left. */
sm_status sm_appender_open_draft(sm_appender *draft, const char *path, sm_error *error);

void sm_appender_close(sm_appender *file);

/* Writes all of `bytes` or leaves none. */
sm_status sm_appender_write(sm_appender *file, sm_str bytes, sm_error *error);

/* Seals, writes and resets. */
sm_status sm_appender_write_batch(sm_appender *file, sm_batch *batch, sm_error *error);

/* May overlap a write. Makes no system call when nothing has changed. */
sm_status sm_appender_sync(sm_appender *file, sm_error *error);

/*
 * Closes a draft. If `status` is SM_OK it replaces `path` in one step, and otherwise it is
 * removed. The caller syncs the folder.
 */
sm_status sm_appender_replace(sm_appender *draft, sm_status status, const char *path,
                              sm_error *error);

#endif
