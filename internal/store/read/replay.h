/* sm_replay in steps, for a reader that comes back for some pages. A pipe is read only once. */
#ifndef SM_READ_REPLAY_H
#define SM_READ_REPLAY_H

#include "sitemapper/store.h"
#include "store/journal/journal.h"

typedef struct sm_replayer sm_replayer;

static inline void sm_progress_tell(sm_progress progress, uint64_t done, uint64_t total)
{
    if (progress.update)
        progress.update(progress.context, done, total);
}

/* Opens the crawls. Free `*out` also after a failure. */
sm_status sm_replayer_new(sm_list crawls, sm_progress progress, sm_replayer **out, sm_error *error);
void sm_replayer_free(sm_replayer *self);

/* Call it at most once. Pages that `wants`, if given, refuses may go unparsed and uncounted. */
sm_status sm_replayer_play(sm_replayer *self, sm_url_filter *wants, sm_writer writer,
                           sm_error *error);

/* Sets the families in `stats` to those that a writer's `finish` gets. */
sm_status sm_replayer_find_families(sm_replayer *self, sm_stats *stats, sm_error *error);

/* While a writer's `page` runs: the place of its record, for sm_replayer_pick_from. */
uint64_t sm_replayer_place(const sm_replayer *self);

/*
 * Gives the writer's `page` every record whose URL `wants` accepts, and perhaps others, as they are
 * stored. The context of `wants` is the writer's.
 */
sm_status sm_replayer_pick(sm_replayer *self, sm_url_filter *wants, sm_writer writer,
                           sm_error *error);

/* The same for a single crawl, from a place until `page` returns SM_ERR_CLOSED, on any thread. */
sm_status sm_replayer_pick_from(const sm_replayer *self, uint64_t place, sm_url_filter *wants,
                                sm_writer writer, sm_error *error);

/* The size of the pages files now. */
uint64_t sm_replayer_stored_bytes(const sm_replayer *self);

#endif
