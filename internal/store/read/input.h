/* One crawl that a user named for reading: a folder, a pages file, or a pipe. */
#ifndef SM_READ_INPUT_H
#define SM_READ_INPUT_H

#include "store/files/stored.h"

typedef struct sm_input {
    bool is_folder;
    sm_stored stored; /* with no crawl.json, its metadata's `info` is worked out from the pages */
    sm_source pages;
} sm_input;

/* "-" is standard input. Close it also after a failure. */
sm_status sm_input_open(sm_input *input, const char *name, sm_error *error);
void sm_input_close(sm_input *input);

/* sm_journal_read on its records of one kind. */
sm_status sm_input_read(const sm_input *input, sm_record_kind kind, sm_record_handler *handler,
                        void *context, sm_journal_end *end, sm_error *error);

#endif
