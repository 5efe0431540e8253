/* The work that a crawl has still to do: the visited set, and each host's queue and pace. */
#ifndef SITEMAPPER_FRONTIER_H
#define SITEMAPPER_FRONTIER_H

#include "sitemapper/config.h"
#include "sitemapper/visited.h"

/* For sm_crawl_set_frontier, which takes it over. */
typedef struct sm_frontier {
    const struct sm_frontier_ops *ops;
    void *self;
} sm_frontier;

/* The frontier of a single process. Takes over `visited`, also when it fails. */
SM_API sm_status sm_frontier_local(sm_visited visited, sm_frontier *out, sm_error *error);

#endif
