/*
 * Loops of symbolic links. The trap guard lets a listing recur for long, as a real tree may do the
 * same. Where it did have to cut, all but the first few rounds are taken for copies, and are not
 * wanted. A folder that lists what no wanted one does is no copy, however deep it lies.
 */
#ifndef SM_DOWNLOAD_LOOPS_H
#define SM_DOWNLOAD_LOOPS_H

#include "base/interner.h"
#include "download/spider.h"

typedef struct sm_loops {
    const sm_spider *spider;
    sm_interner originals; /* the `names` of the folders outside all loops; empty without a loop */
} sm_loops;

/* After the crawl. sm_loops_deinit must follow, also after a failure. */
sm_status sm_loops_init(sm_loops *loops, sm_spider *spider, sm_error *error);
void sm_loops_deinit(sm_loops *loops);

bool sm_loops_is_copy(const sm_loops *loops, sm_str url);

#endif
