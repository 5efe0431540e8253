#include "engine/peers.h"

#include "base/error.h"
#include "engine/worker.h"

enum {
    FOUND_SITE = 1 << 0,
    FOUND_BUDGET_CUT = 1 << 1,
};

sm_status sm_peers_learn_home(void *self, sm_str text, bool works, sm_error *error)
{
    sm_crawl *crawl = self;
    sm_url url;
    if (!sm_url_split(text, &url))
        return sm_fail(error, SM_ERR_FORMAT, "another process names a site that is not a URL");
    sm_scope_view *view = sm_scope_view_new(crawl->scope);
    sm_origin *origin = view ? sm_crawl_origin(crawl, view, &url) : NULL;
    sm_scope_view_free(view);
    if (!origin)
        return sm_fail_memory(error);
    origin->is_home_elsewhere = true;
    if (works) {
        /* It passed the address guard there, and the site that led to it is not asked again. */
        origin->named = true;
        sm_origin_offer_witness(origin, text, true);
    }
    return sm_scope_add_site(crawl->scope, &url, false, NULL, error);
}

unsigned sm_peers_pool_findings(void *self, unsigned theirs)
{
    sm_crawl *crawl = self;
    if (theirs & FOUND_SITE)
        crawl->reached_site = true;
    if (theirs & FOUND_BUDGET_CUT)
        crawl->budget_cut = true;
    return (crawl->reached_site ? FOUND_SITE : 0) | (crawl->budget_cut ? FOUND_BUDGET_CUT : 0);
}
