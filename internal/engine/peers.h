/* What a process learns from the others that share its crawl: see sm_frontier_host. */
#ifndef SM_ENGINE_PEERS_H
#define SM_ENGINE_PEERS_H

#include "sitemapper/core.h"

sm_status sm_peers_learn_home(void *self, sm_str text, bool works, sm_error *error);
unsigned sm_peers_pool_findings(void *self, unsigned theirs);

#endif
