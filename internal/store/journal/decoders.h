/* Reading, unpacking and decoding the lines of a journal on several threads, a chunk at a time. */
#ifndef SM_JOURNAL_DECODERS_H
#define SM_JOURNAL_DECODERS_H

#include "store/journal/source.h"
#include "store/record/decode.h"

/* Whole lines, each with its newline. */
typedef struct sm_chunk {
    uint64_t begin; /* in the file */
    uint64_t end;
    sm_str text;
    uint64_t line_count;
    bool is_on_callers_thread;
    bool is_decoded;    /* the text, read by itself, is these records and no more */
    sm_record *records; /* whose spans mean nothing */
    size_t record_count;
} sm_chunk;

typedef sm_status sm_chunk_handler(void *context, const sm_chunk *chunk, sm_error *error);

/*
 * Gives `handler` the chunks of a pages file, in order and one at a time, each on the thread that
 * has it in its cache. It stops, with
 * no error, before whatever is unusual: a torn tail, a damaged or huge frame, a huge line. The
 * caller reads the rest line by line, which finds the fault if there is one.
 */
sm_status sm_decoders_run(sm_source source, bool decodes, sm_chunk_handler *handler, void *context,
                          sm_error *error);

#endif
