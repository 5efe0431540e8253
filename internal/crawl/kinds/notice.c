#include "crawl/kinds/notice.h"

#include "base/error.h"
#include "base/utf8.h"
#include "config/private.h"
#include "crawl/kinds/start.h"
#include "page/phrases.h"
#include "page/predicates.h"

#define MADE_UP_NAME "sitemapper-no-such-page"

enum {
    MAX_NOTICE_WORDS = 100,
    MAX_NOTICE_LINKS = 3,
    MAX_QUOTED_CHARACTERS = 100,
};

static bool may_be_notice(const sm_job *job)
{
    const sm_page *page = &job->worker->page;
    const sm_crawl *crawl = job->worker->crawl;
    return crawl->start_count <= 1 && !sm_private(crawl->config)->starts_only &&
           !job->ops->reads_folder && page->content_hash.ptr && sm_page_works(page) &&
           page->words <= MAX_NOTICE_WORDS && page->link_count <= MAX_NOTICE_LINKS &&
           !sm_start_links_within_site(job, page);
}

/* The script of an application makes its pages, so it may well send one document for every URL. */
static bool is_static(const sm_job *job)
{
    return !job->is_carried && !job->rendering &&
           !sm_reader_static_content(job->worker->reader).scripts;
}

static bool is_blank(const sm_job *job, const sm_response *response)
{
    const sm_page *page = &job->worker->page;
    return !page->words && !page->title.len && !page->link_count && !page->asset_count &&
           !page->canonical.ptr && !page->hreflang_count && !response->link.ptr && is_static(job);
}

static bool is_all_that_is_wanted(const sm_config *config)
{
    return config->depth == 0 && !config->sitemaps.count;
}

/* Whether it would be telling if another URL gave the same page. */
static bool is_comparable(const sm_job *job, const sm_response *response)
{
    const sm_config *config = job->worker->crawl->config;
    const sm_page *page = &job->worker->page;
    if (is_all_that_is_wanted(config) || job->rendering || job->evidence.wording)
        return false;
    return page->title.len || page->h1.len || (config->sitemaps.count && is_blank(job, response));
}

/* NULL if there is none. */
static const char *sign_of_notice(const sm_job *job, const sm_response *response)
{
    const sm_crawl *crawl = job->worker->crawl;
    if (response->retry_after.len && !job->rendering)
        return "has a Retry-After header";
    if (is_comparable(job, response) && job->evidence.signature == job->origin->any_url_page)
        return "also answers for URLs that do not exist";
    /* A sitemap may still lead on, and a link filter judges the start page itself. */
    bool ends_crawl = !crawl->config->sitemaps.count && !crawl->link_filter.visit;
    return ends_crawl && is_blank(job, response) ? "is blank" : NULL;
}

bool sm_notice_needs_test(const sm_job *job, const sm_response *response)
{
    return !job->origin->has_tried_made_up_url && may_be_notice(job) &&
           is_comparable(job, response) && is_static(job) && !sign_of_notice(job, response);
}

sm_status sm_notice_test(sm_job *job, sm_error *error)
{
    sm_resolved target;
    if (sm_url_resolve(SM_STR(MADE_UP_NAME), &job->url, NULL, &job->arena, &target) != SM_URL_HTTP)
        return sm_fail_memory(error);
    sm_entry entry = {.url = target.url.text, .kind = SM_ENTRY_MADE_UP};
    return sm_job_add_local(job, entry, error);
}

/* The only sign where other URLs answer as they would on a site of one page. */
static sm_status find_words_of_notice(const sm_job *job, const char **sign, sm_error *error)
{
    SM_SCOPED(sm_phrases) phrases = {0};
    SM_SCOPED(sm_buf) text = {0};
    sm_status status = sm_phrases_init(&phrases, SM_PHRASES_MAINTENANCE, error);
    if (status != SM_OK)
        return status;
    if (!job->is_carried)
        sm_reader_add_text(job->worker->reader, SM_REGION_CONTENT, &text);
    if (sm_phrases_head_page(&phrases, &job->worker->page) ||
        sm_phrases_are_in(&phrases, sm_buf_str(&text)))
        *sign = "says that the site is down";
    return text.failed ? sm_fail_memory(error) : SM_OK;
}

sm_status sm_notice_refuse(const sm_job *job, const sm_response *response, sm_error *error)
{
    const sm_page *page = &job->worker->page;
    const sm_crawl *crawl = job->worker->crawl;
    if (!may_be_notice(job))
        return SM_OK;
    const char *sign = sign_of_notice(job, response);
    sm_status status = SM_OK;
    if (!sign && !is_all_that_is_wanted(crawl->config) && !crawl->link_filter.visit)
        status = find_words_of_notice(job, &sign, error);
    if (status != SM_OK || !sign)
        return status;
    return sm_fail(error, SM_ERR_NO_SITE,
                   "%.*s gives a notice in place of the site (a short page that leads nowhere and "
                   "%s, with the title \"%.*s\"): use --resume when the site is back",
                   SM_STR_ARG(page->url), sign,
                   SM_STR_ARG(sm_utf8_take(page->title, MAX_QUOTED_CHARACTERS)));
}
