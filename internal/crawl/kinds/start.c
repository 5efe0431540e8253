#include "crawl/kinds/start.h"

#include "config/private.h"
#include "crawl/core/peers.h"
#include "crawl/kinds/cookies.h"
#include "crawl/kinds/sitemap_search.h"
#include "page/predicates.h"

static sm_status adopt_site(sm_job *job, sm_error *error)
{
    sm_worker *worker = job->worker;
    bool added;
    sm_status status = sm_scope_add_site(worker->crawl->scope, &job->url, false, &added, error);
    if (status != SM_OK || !added)
        return status;
    if (!sm_private(worker->crawl->config)->starts_only)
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
    bool leaves = sm_private(config)->starts_only && !sm_private(config)->request_external &&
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

/* The job's own site is not internal yet if a redirect led there. */
static bool stays_on_site(const sm_job *job, const sm_link *link)
{
    sm_url url;
    return sm_link_is_internal(link) || (sm_url_split(link->url, &url) &&
                                         sm_str_equal(sm_url_site(&url), sm_url_site(&job->url)));
}

bool sm_start_links_within_site(const sm_job *job, const sm_page *page)
{
    for (size_t i = 0; i < page->link_count; i++) {
        if (!sm_str_equal(page->links[i].url, page->url) && stays_on_site(job, &page->links[i]))
            return true;
    }
    return false;
}

sm_str sm_start_refresh_target(const sm_job *job, const sm_page *page)
{
    if (job->ops->reads_folder || !sm_page_works(page) || !page->link_count ||
        sm_start_links_within_site(job, page))
        return SM_ABSENT;
    sm_str target = page->refresh.ptr || job->is_carried
                        ? page->refresh
                        : sm_reader_refresh_target(job->worker->reader);
    return target.ptr && !sm_str_equal(target, page->url) ? target : SM_ABSENT;
}

/* Selecting a container in place of the links in it is an easy mistake. */
static void warn_if_nothing_is_selected(const sm_job *job, const sm_page *page)
{
    sm_crawl *crawl = job->worker->crawl;
    if (!crawl->config->selects.count || crawl->start_count > 1 || !page->body.ptr ||
        page->error_kind.ptr)
        return;
    for (size_t i = 0; i < page->link_count; i++) {
        if (page->links[i].follow)
            return;
    }
    sm_crawl_say(
        crawl, SM_LEVEL_WARNING,
        "--select finds no link on %.*s; it must match the links themselves, as 'nav a' does",
        SM_STR_ARG(page->url));
}

sm_status sm_start_note_page(sm_job *job, const sm_response *response, const sm_page *page,
                             sm_error *error)
{
    if (page->error_kind.ptr)
        sm_crawl_note_start_trouble(job->worker->crawl, page->url, page->error_message);
    warn_if_nothing_is_selected(job, page);
    return response->sets_cookie ? sm_cookies_note_source(job, &job->url, error) : SM_OK;
}
