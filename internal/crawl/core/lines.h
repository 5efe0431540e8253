/* The one way from the engine to a line of pages.jsonl or skipped.jsonl. Both count the line. */
#ifndef SM_CORE_LINES_H
#define SM_CORE_LINES_H

#include "crawl/core/worker.h"

/* For a page that an earlier run wrote. */
void sm_lines_count_page(sm_worker *worker, const sm_page *page);

/* Adds what the crawl's options give every record, and writes it. */
sm_status sm_lines_write_page(sm_worker *worker, sm_page *page, sm_error *error);

sm_status sm_lines_write_skip(sm_worker *worker, const sm_entry *entry, sm_skip_reason reason,
                              sm_error *error);

#endif
