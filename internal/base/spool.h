/*
 * First-in, first-out queues of items that never block and never drop. A spool is a byte stream
 * cut into chunks. Its two ends are in memory; the chunks between them stay there too while the
 * budget of their spill lasts, and then go to its one scratch file, whose places are reused.
 */
#ifndef SM_BASE_SPOOL_H
#define SM_BASE_SPOOL_H

#include "base/buf.h"

/* What any number of spools share. Set at most the first two members. */
typedef struct sm_spill {
    const char *dir; /* NULL for the temporary folder */
    size_t memory_left;
    bool has_file; /* it is opened on first need */
    int fd;
    uint64_t file_size;
    sm_buf free_places; /* of uint64_t */
} sm_spill;

/* A zeroed one is empty. */
typedef struct sm_spool {
    sm_buf head;
    size_t head_used;
    struct sm_spool_chunk *chunks;
    sm_buf tail;
    size_t item_start; /* in the tail, of the item being added */
    uint64_t count;
} sm_spool;

void sm_spill_deinit(sm_spill *spill);

void sm_spool_deinit(sm_spool *spool);

/* An item is what is appended to the returned buffer between these two calls. */
sm_buf *sm_spool_begin(sm_spool *spool);
sm_status sm_spool_end(sm_spool *spool, sm_spill *spill, sm_error *error);

/* The spool must not be empty. `item` lasts until the next pop. */
sm_status sm_spool_pop(sm_spool *spool, sm_spill *spill, sm_str *item, sm_error *error);

#endif
