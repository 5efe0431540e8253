/* Lines to be written together, plain or as one zstd frame. A zeroed batch is a plain one. */
#ifndef SM_JOURNAL_BATCH_H
#define SM_JOURNAL_BATCH_H

#include "base/buf.h"

typedef struct sm_batch {
    sm_buf text; /* the caller appends here */
    bool compressed;
    struct ZSTD_CCtx_s *zstd;
    sm_buf frame;
    size_t packed_len; /* of the text that is in the frame already */
} sm_batch;

void sm_batch_deinit(sm_batch *batch);

/* Call after each line. It compresses as it goes, so that little is left for sm_batch_seal. */
sm_status sm_batch_added(sm_batch *batch, sm_error *error);

/* A full batch must be written before it takes another line. */
bool sm_batch_is_full(const sm_batch *batch);

/* The bytes to write, which last until sm_batch_reset; none if no line was added. */
sm_status sm_batch_seal(sm_batch *batch, sm_str *bytes, sm_error *error);
void sm_batch_reset(sm_batch *batch);

#endif
