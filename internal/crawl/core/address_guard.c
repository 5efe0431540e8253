#include "crawl/core/address_guard.h"

#include "base/error.h"
#include "parse/url/made_up.h"
#include "scope/address.h"

void sm_address_guard_init(sm_crawl *crawl)
{
    bool is_private = sm_address_host_is_private(&crawl->starts[0].url);
    crawl->presumed_peer = is_private ? SM_PEER_PRIVATE : SM_PEER_PUBLIC;
}

sm_status sm_address_guard_name(sm_worker *worker, const sm_url *url, sm_error *error)
{
    sm_origin *origin = sm_worker_origin(worker, url);
    if (!origin)
        return sm_fail_memory(error);
    origin->named = true;
    return SM_OK;
}

bool sm_address_guard_demands_public(sm_crawl *crawl, sm_origin *origin, const sm_url *url)
{
    /* The user may name a private site, but one that proved public may not turn into one. */
    if (crawl->config->allow_private || (origin->named && origin->peer != SM_PEER_PUBLIC))
        return false;
    if (crawl->mounts.count && sm_url_has_made_up_host(&crawl->starts[0].url))
        return !sm_address_host_is_loopback(url);
    int known = crawl->home_peer;
    return (known == SM_PEER_UNKNOWN ? crawl->presumed_peer : known) == SM_PEER_PUBLIC;
}

static bool raise_peer(atomic_int *known, sm_peer seen)
{
    int before = *known;
    while (before < (int)seen && !atomic_compare_exchange_weak(known, &before, (int)seen))
        continue;
    return before < (int)seen;
}

sm_status sm_address_guard_learn(sm_worker *worker, sm_origin *origin, sm_peer peer, sm_str url,
                                 sm_error *error)
{
    sm_crawl *crawl = worker->crawl;
    if (!origin->named)
        return SM_OK;
    raise_peer(&origin->peer, peer);
    if (!raise_peer(&crawl->home_peer, peer) ||
        atomic_exchange(&crawl->presumed_peer, (int)peer) == (int)peer)
        return SM_OK;
    sm_seed seed = {.kind = peer == SM_PEER_PUBLIC ? SM_SEED_PUBLIC : SM_SEED_PRIVATE, .url = url};
    return sm_outlet_seed(&worker->outlet, &seed, error);
}

void sm_address_guard_restore(sm_crawl *crawl, const sm_seed *seed)
{
    crawl->presumed_peer = seed->kind == SM_SEED_PUBLIC ? SM_PEER_PUBLIC : SM_PEER_PRIVATE;
}

void sm_address_guard_trust_stored(sm_crawl *crawl)
{
    /* In a shared crawl the seed may be in another folder, and the other processes tell. */
    if (crawl->reached_site && !sm_crawl_is_shared(crawl))
        crawl->home_peer = crawl->presumed_peer;
}
