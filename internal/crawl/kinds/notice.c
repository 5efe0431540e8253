#include "crawl/kinds/notice.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/utf8.h"
#include "crawl/kinds/kinds.h"
#include "crawl/kinds/page.h"
#include "crawl/kinds/sitemap_search.h"
#include "crawl/kinds/start.h"
#include "page/predicates.h"

#define MADE_UP_NAME "sitemapper-no-such-page"

enum {
    MAX_NOTICE_WORDS = 100,
    MAX_NOTICE_LINKS = 3,
    MAX_QUOTED_CHARACTERS = 100,
};

sm_status sm_notice_note_page(sm_job *job, const sm_response *response, sm_error *error)
{
    if (!sm_response_says_html(response))
        return SM_OK;
    job->evidence = sm_evidence_of(response, job->url.text, sm_now_us());
    sm_status status = sm_step_add_page_evidence(job, response, error);
    job->origin->any_url_page = job->evidence.signature;
    return status;
}

static bool may_be_notice(const sm_job *job)
{
    const sm_page *page = &job->worker->page;
    return job->worker->crawl->start_count <= 1 && !job->ops->reads_folder && !job->rendering &&
           page->content_hash.ptr && sm_page_works(page) && page->words <= MAX_NOTICE_WORDS &&
           page->link_count <= MAX_NOTICE_LINKS && !sm_start_links_within_site(job, page);
}

/* The script of an application makes its pages, so it may well send one document for every URL. */
static bool is_static(const sm_job *job)
{
    return !job->is_carried && !sm_reader_static_content(job->worker->reader).scripts;
}

/* A title that names the URL is no fixed notice's. At depth 0 the page is all that was asked for.
 */
static bool is_comparable(const sm_job *job)
{
    const sm_config *config = job->worker->crawl->config;
    const sm_page *page = &job->worker->page;
    return (page->title.len || page->h1.len) && !job->evidence.wording &&
           (config->depth || sm_sitemaps_want_own(config));
}

/* NULL if there is none. */
static const char *sign_of_notice(const sm_job *job, const sm_response *response)
{
    const sm_page *page = &job->worker->page;
    if (response->retry_after.len)
        return "has a Retry-After header";
    if (is_comparable(job) && job->evidence.signature == job->origin->any_url_page)
        return "also answers for URLs that do not exist";
    bool says_something = page->words || page->title.len || page->link_count || page->asset_count ||
                          page->canonical.ptr || page->hreflang_count || response->link.ptr;
    return says_something || !is_static(job) ? NULL : "is blank";
}

bool sm_notice_needs_test(const sm_job *job, const sm_response *response)
{
    return !job->origin->has_tried_made_up_url && may_be_notice(job) && is_comparable(job) &&
           is_static(job) && !sign_of_notice(job, response);
}

static sm_status await_test(sm_job *job, const sm_response *response, sm_error *error)
{
    return job->origin->has_tried_made_up_url ? sm_step_record(job, response, error)
                                              : sm_job_wait(job, response, await_test, error);
}

sm_status sm_notice_test(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_resolved target;
    if (sm_url_resolve(SM_STR(MADE_UP_NAME), &job->url, NULL, &job->arena, &target) != SM_URL_HTTP)
        return sm_fail_memory(error);
    sm_entry entry = {.url = target.url.text, .kind = SM_ENTRY_MADE_UP};
    sm_status status = sm_job_add_local(job, entry, error);
    return status == SM_OK ? sm_job_wait(job, response, await_test, error) : status;
}

sm_status sm_notice_refuse(const sm_job *job, const sm_response *response, sm_error *error)
{
    const sm_page *page = &job->worker->page;
    const char *sign = may_be_notice(job) ? sign_of_notice(job, response) : NULL;
    if (!sign)
        return SM_OK;
    return sm_fail(error, SM_ERR_NO_SITE,
                   "%.*s gives a notice in place of the site (a short page that leads nowhere and "
                   "%s, with the title \"%.*s\"): use --resume when the site is back",
                   SM_STR_ARG(page->url), sign,
                   SM_STR_ARG(sm_utf8_take(page->title, MAX_QUOTED_CHARACTERS)));
}

static sm_status end_test(sm_job *job, sm_skip_reason reason, sm_error *error)
{
    (void)reason;
    job->origin->has_tried_made_up_url = true;
    return sm_job_complete(job, error);
}

static sm_status start(sm_job *job, sm_error *error)
{
    sm_request request = {.url = job->url, .accept = SM_ACCEPT_HTML, .sink.keep = SM_KEEP_HTML};
    return sm_job_send(job, request, error);
}

static sm_status finish(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_status status = sm_notice_note_page(job, response, error);
    return status == SM_OK ? end_test(job, SM_SKIP_NONE, error) : status;
}

const sm_job_ops sm_made_up_ops = {
    .robots_use = sm_job_obey_robots,
    .skip = end_test,
    .start = start,
    .finish = finish,
    .bypasses_caches = true,
};
