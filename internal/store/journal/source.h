/*
 * The lines of a file, plain or zstd, as far as it reached when it was opened. What a crash leaves
 * at the end is not given: zero bytes, and a frame that was cut short.
 */
#ifndef SM_JOURNAL_SOURCE_H
#define SM_JOURNAL_SOURCE_H

#include "base/buf.h"

/* This program starts a new frame once one holds so much text. */
#define SM_FRAME_TEXT_BYTES (1 << 20)

/* A regular file, open for reading. */
typedef struct sm_source {
    int fd; /* negative if there is no such file, which reads as an empty one */
    const char *path;
} sm_source;

void sm_source_close(sm_source source);

/* Appends up to `size` bytes as they are stored; fewer only if the file ends. */
sm_status sm_source_read_at(sm_source source, uint64_t offset, size_t size, sm_buf *out,
                            sm_error *error);

/* Fails for a file that is UTF-16 or gzip. */
sm_status sm_source_check(sm_source source, bool *is_compressed, sm_error *error);

typedef struct sm_source_end {
    bool compressed;
    uint64_t file_bytes;
    uint64_t used_bytes; /* of the file, by the lines given */
} sm_source_end;

/* `line` includes its newline, which only the last can lack. */
typedef sm_status sm_line_handler(void *context, sm_str line, sm_error *error);

sm_status sm_source_read_lines(sm_source source, sm_line_handler *handler, void *context,
                               sm_source_end *end, sm_error *error);

/* The same from the `offset` of a line or a frame, which `line_count` lines come before. */
sm_status sm_source_read_lines_from(sm_source source, uint64_t offset, uint64_t line_count,
                                    sm_line_handler *handler, void *context, sm_source_end *end,
                                    sm_error *error);

#endif
