#include "crawl/kinds/start.h"

#include "crawl/core/peers.h"
#include "crawl/kinds/sitemap.h"

static sm_status adopt_site(sm_job *job, sm_error *error)
{
    sm_worker *worker = job->worker;
    bool added;
    sm_status status = sm_scope_add_site(worker->crawl->scope, &job->url, false, &added, error);
    if (status != SM_OK || !added)
        return status;
    if (!worker->crawl->config->redirect_rows.count)
        sm_crawl_say(worker->crawl, SM_LEVEL_NOTICE,
                     "a start URL redirects to %.*s: crawling %.*s too", SM_STR_ARG(job->url.text),
                     SM_STR_ARG(sm_url_site(&job->url)));
    sm_seed seed = {SM_SEED_HOST, job->url.text, job->entry->found_on};
    return sm_outlet_seed(&worker->outlet, &seed, error);
}

sm_skip_reason sm_start_screen(const sm_job *job)
{
    const sm_config *config = job->worker->crawl->config;
    sm_url from;
    bool leaves = config->redirect_rows.count && !config->request_external &&
                  sm_url_split(job->entry->found_on, &from) &&
                  !sm_str_equal(sm_url_site(&from), sm_url_site(&job->url)) &&
                  !sm_scope_is_internal(job->worker->scope, &job->url);
    return leaves ? SM_SKIP_FILTER : SM_SKIP_NONE;
}

sm_status sm_start_land(sm_job *job, sm_error *error)
{
    if (!(job->entry->flags & SM_ENTRY_START) || sm_start_screen(job) != SM_SKIP_NONE)
        return SM_OK;
    sm_status status = adopt_site(job, error);
    job->origin->is_home = true;
    bool is_first = !atomic_exchange(&job->origin->has_landed, true);
    if (status == SM_OK && is_first)
        status = sm_peers_tell(job->worker->crawl, SM_NEWS_HOME, job->url.text, error);
    if (status == SM_OK && is_first)
        status = sm_sitemaps_seed(job, error);
    /* Written before any page that depends on them, whichever thread writes that. */
    if (status == SM_OK && job->worker->admitted.len + job->entry->chain.len)
        status = sm_worker_commit(job->worker, error);
    return status;
}
