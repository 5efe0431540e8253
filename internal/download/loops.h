/*
 * Loops of symbolic links. The trap guard lets a listing recur for long, as a real tree may do the
 * same. Where it did have to cut, all but the first few rounds were copies, and are not wanted.
 */
#ifndef SM_DOWNLOAD_LOOPS_H
#define SM_DOWNLOAD_LOOPS_H

#include "download/spider.h"

/* After the crawl. Sets `is_loop` above each URL that was cut, and says whether it found any. */
bool sm_loops_mark(sm_spider *spider);

bool sm_loops_contain(const sm_spider *spider, sm_str url);

#endif
