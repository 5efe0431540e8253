/*
 * One crawl shared by several processes, through Redis. Setting `redis` in the config is all that
 * a crawl needs. The crawl is known by `redis_name`, or else by its start URLs.
 */
#ifndef SITEMAPPER_SHARED_H
#define SITEMAPPER_SHARED_H

#include "sitemapper/frontier.h"

/*
 * The frontier that such a config describes. `visited` spares Redis the repeats; it is taken
 * over, also on failure.
 */
SM_API sm_status sm_frontier_shared(sm_visited visited, sm_frontier *out, sm_error *error);

typedef struct sm_shared_progress {
    const char *name;
    bool finished;
    uint64_t processes;  /* running now */
    uint64_t discovered; /* URLs, sitemaps included */
    uint64_t crawled;    /* pages that are safely written */
    uint64_t queued;
    uint64_t leased;
    uint64_t elapsed_ms; /* from its start until the latest work on it */
} sm_shared_progress;

typedef void sm_shared_visitor(void *context, const sm_shared_progress *progress);

/* Shows `visitor` the crawl that `config` names, or every crawl there if it names none. */
SM_API sm_status sm_shared_inspect(const sm_config *config, sm_shared_visitor *visitor,
                                   void *context, sm_error *error);

/* Deletes the keys of the crawl that `config` names. One that is running takes `force`. */
SM_API sm_status sm_shared_delete(const sm_config *config, bool force, sm_error *error);

#endif
