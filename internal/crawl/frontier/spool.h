/*
 * First-in, first-out queues of entries that never block and never drop. A spool is a byte stream
 * cut into chunks. Its two ends are in memory; the chunks between them stay there too while the
 * budget of their spill lasts, and then go to its one scratch file, whose places are reused.
 */
#ifndef SM_FRONTIER_SPOOL_H
#define SM_FRONTIER_SPOOL_H

#include "crawl/frontier/entry.h"

/* What any number of spools share. */
typedef struct sm_spill {
    const char *dir;
    size_t memory_left;
    int fd; /* opened on first need */
    uint64_t file_size;
    sm_buf free_places; /* of uint64_t */
} sm_spill;

/* A zeroed one is empty. */
typedef struct sm_spool {
    sm_buf head;
    size_t head_used;
    struct sm_spool_chunk *chunks;
    sm_buf tail;
    uint64_t count;
} sm_spool;

void sm_spill_init(sm_spill *spill, const char *dir, size_t memory_bytes);
void sm_spill_deinit(sm_spill *spill);

void sm_spool_deinit(sm_spool *spool);

/* The `receipt` is any bytes that should stay with the entry. */
sm_status sm_spool_push(sm_spool *spool, sm_spill *spill, const sm_entry *entry, sm_str receipt,
                        sm_error *error);

/* The spool must not be empty. `packed` lasts until the next pop: an entry, then its receipt. */
sm_status sm_spool_pop(sm_spool *spool, sm_spill *spill, sm_str *packed, sm_error *error);

#endif
