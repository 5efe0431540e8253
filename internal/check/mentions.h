/*
 * The links whose targets are not yet known to be fine. A large site has millions, and few turn
 * out to matter, so they wait in a scratch file. A zeroed list is harmless to close.
 */
#ifndef SM_CHECK_MENTIONS_H
#define SM_CHECK_MENTIONS_H

#include <stdio.h>

#include "base/buf.h"

typedef struct sm_mention {
    uint32_t target; /* this and `page` are numbers in the ledger */
    uint32_t page;   /* SM_NOT_INTERNED for a start */
    uint32_t line;
    sm_str fragment;
    sm_str text;
} sm_mention;

typedef struct sm_mentions {
    FILE *file; /* blocks, each behind its size */
    sm_buf block;
} sm_mentions;

sm_status sm_mentions_open(sm_mentions *mentions, const char *scratch_dir, sm_error *error);
void sm_mentions_close(sm_mentions *mentions);

sm_status sm_mentions_add(sm_mentions *mentions, const sm_mention *mention, sm_error *error);

/* Once, after the last addition. */
sm_status sm_mentions_read(sm_mentions *mentions, void (*visit)(void *, const sm_mention *),
                           void *context, sm_error *error);

#endif
