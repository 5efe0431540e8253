/* Reading stored crawls. */
#ifndef SITEMAPPER_STORE_H
#define SITEMAPPER_STORE_H

#include "sitemapper/config.h"
#include "sitemapper/writer.h"

#define SM_FORMAT_VERSION 1

/*
 * Hears, on the caller's thread, how far a step of indexing a stored crawl has come. Both numbers
 * are 0 when no step is under way.
 */
typedef struct sm_progress {
    void (*update)(void *context, uint64_t done, uint64_t total); /* may be NULL */
    void *context;
} sm_progress;

/*
 * Plays the crawl folders `crawls` to `writer` as one crawl, each URL once: start, seeds, pages,
 * skips, finish. A pages file, or "-" for standard input, may stand in for a folder; how such a
 * crawl ended is given as SM_END_UNKNOWN. The `dir` that `start` got follows the
 * folder being played. A resumed crawl may repeat seeds. Changes no file, and does not destroy the
 * writer. `stats`, which may be NULL, gets what `finish` got. As in a crawl, pages come on any
 * thread, though here one at a time.
 */
SM_API sm_status sm_replay(sm_list crawls, sm_writer writer, sm_stats *stats, sm_error *error);

/*
 * Completes `config` with the start URLs and settings stored in its folder. Refuses a change
 * that would make the result inconsistent, and names any secret that must be given again.
 */
SM_API sm_status sm_config_resume(sm_config *config, sm_error *error);

#endif
