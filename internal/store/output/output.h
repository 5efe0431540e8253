/* A file or stdout, written in large pieces. A zeroed one is closed, and harmless to close. */
#ifndef SM_OUTPUT_OUTPUT_H
#define SM_OUTPUT_OUTPUT_H

#include "base/buf.h"
#include "store/output/guard.h"

#define SM_OUTPUT_PIECE_BYTES ((size_t)64 << 10)

typedef struct sm_output {
    sm_buf buf; /* append here */
    char *name; /* for messages; NULL while closed */
    int fd;
    bool is_stdout;
    uint64_t written;
} sm_output;

/*
 * Creates or empties `path`; NULL and "-" are stdout. Refuses, as SM_ERR_USAGE, a file of any
 * stored crawl, and a pages file among `sources`, the crawls being read.
 */
sm_status sm_output_open(sm_output *output, const char *path, sm_list sources, sm_error *error);

/* The same for a second output, which must not be the file that `first` has open. */
sm_status sm_output_open_beside(sm_output *output, const char *path, const sm_output *first,
                                sm_list sources, sm_error *error);

/* Writes and empties `piece`. When that fails, a file is cut back to the pieces before it. */
sm_status sm_output_write(sm_output *output, sm_buf *piece, sm_error *error);

static inline sm_status sm_output_flush(sm_output *output, sm_error *error)
{
    return sm_output_write(output, &output->buf, error);
}

/* Flushes once enough has gathered. Call it between lines. */
static inline sm_status sm_output_drain(sm_output *output, sm_error *error)
{
    return output->buf.len < SM_OUTPUT_PIECE_BYTES ? SM_OK : sm_output_flush(output, error);
}

/* Flushes and closes. */
sm_status sm_output_close(sm_output *output, sm_error *error);

/* Closes, and drops what was not written. */
void sm_output_deinit(sm_output *output);

#endif
