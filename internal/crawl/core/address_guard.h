/*
 * The guard on private addresses: what a public site points to must be public. Whether the site
 * is public shows when it is connected to. A resumed crawl may never do that again, so a seed
 * keeps the answer wherever the start URL's spelling would mislead.
 *
 * A folder with no URL may be anyone's pages. It can point to this machine, but not to its network.
 */
#ifndef SM_CORE_ADDRESS_GUARD_H
#define SM_CORE_ADDRESS_GUARD_H

#include "crawl/core/worker.h"

void sm_address_guard_init(sm_crawl *crawl);

/* The user typed this URL, so its origin may be a private one. */
sm_status sm_address_guard_name(sm_worker *worker, const sm_url *url, sm_error *error);

bool sm_address_guard_demands_public(sm_crawl *crawl, sm_origin *origin, const sm_url *url);

/* After a request to `origin`. */
sm_status sm_address_guard_learn(sm_worker *worker, sm_origin *origin, sm_peer peer, sm_str url,
                                 sm_error *error);

/* On resuming, for each seed that sm_address_guard_learn wrote. */
void sm_address_guard_restore(sm_crawl *crawl, const sm_seed *seed);

/* On resuming, after the last stored page. */
void sm_address_guard_trust_stored(sm_crawl *crawl);

#endif
