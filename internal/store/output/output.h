/*
 * The one way to write an output: a file or stdout, in large pieces.
 *
 * A file is written as a draft, and takes its name in one step once it is whole. An existing file
 * is replaced only by a run that succeeded. A draft that gets no name stays, unless it is empty.
 * Devices and pipes are written directly. A zeroed output is closed, and harmless to close.
 * After a failed write nothing more is written, and finishing gives that failure again.
 */
#ifndef SM_OUTPUT_OUTPUT_H
#define SM_OUTPUT_OUTPUT_H

#include "base/buf.h"
#include "sitemapper/stats.h"
#include "store/output/guard.h"

#define SM_OUTPUT_PIECE_BYTES ((size_t)64 << 10)

typedef struct sm_output {
    sm_buf buf;   /* append here */
    char *name;   /* for messages; NULL while closed */
    char *path;   /* of the file that was created, until it is finished; else NULL */
    char *target; /* the name that a draft is to take; else NULL */
    int fd;       /* negative once it is sealed */
    bool is_stdout;
    bool grows;    /* set before opening, for lines and the like: a new file has its name at once */
    bool replaces; /* the target exists */
    uint64_t written;
    sm_error failure;
} sm_output;

/* NULL and "-" are stdout. Refuses what sm_output_guard does. */
sm_status sm_output_open(sm_output *output, const char *path, sm_list sources, sm_error *error);

/* Opens `outputs[1]` as `outputs[0]` was, unless `path` is NULL. Refuses the same file twice. */
sm_status sm_output_open_second(sm_output outputs[2], const char *path, sm_list sources,
                                sm_error *error);

/* Writes and empties `piece`. When that fails, a file is cut back to the pieces before it. */
sm_status sm_output_write(sm_output *output, sm_buf *piece, sm_error *error);

/* Call it between lines. Writes `buf` once enough has gathered. False after a failure. */
static inline bool sm_output_drain(sm_output *output)
{
    if (output->buf.len >= SM_OUTPUT_PIECE_BYTES)
        sm_output_write(output, &output->buf, NULL);
    return output->failure.status == SM_OK;
}

/* Ends the writing, and frees the buffer and the descriptor. Finishing does this if need be. */
sm_status sm_output_seal(sm_output *output, sm_error *error);

/*
 * Closes outputs that belong together. Their drafts get their names, the first one last, if all are
 * whole and either the run `succeeded` or none of them would replace a file.
 */
sm_status sm_output_finish(sm_output *outputs, size_t count, bool succeeded, sm_error *error);

/* SM_ERR_NO_SITE, with the reason, unless the stored crawl with these `stats` succeeded. */
sm_status sm_check_stored_crawl(const sm_stats *stats, sm_error *error);

/* Finishes the only output made from a stored crawl, and fails as sm_check_stored_crawl does. */
sm_status sm_output_close(sm_output *output, const sm_stats *stats, sm_error *error);

/* Closes, drops what was not written, and replaces nothing. */
void sm_output_deinit(sm_output *output);

#endif
