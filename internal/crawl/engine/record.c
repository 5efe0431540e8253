/* A job's final result becomes lines for the writers and entries for the frontier. */
#include "base/clock.h"
#include "base/error.h"
#include "crawl/engine/admit.h"
#include "crawl/engine/parcels.h"
#include "crawl/engine/peers.h"
#include "crawl/engine/sitemaps.h"

static sm_status write_page(sm_job *job, sm_page *page, sm_error *error)
{
    if (sm_job_lacked_memory(job))
        return sm_fail_memory(error);
    sm_crawl *crawl = job->worker->crawl;
    bool is_new;
    sm_status status = sm_peers_claim_line(crawl, page->id, SM_LINE_PAGE, &is_new, error);
    if (status != SM_OK || !is_new)
        return status;
    page->extras = crawl->info.extras;
    if (!page->extracted) {
        page->extracted = crawl->blank_fields;
        page->extracted_count = crawl->info.extract_names.count;
    }
    sm_crawl_count_page(crawl, page);
    if (page->error_kind.ptr && (job->entry->flags & SM_ENTRY_START))
        sm_crawl_note_start_trouble(crawl, page->url, page->error_message);
    return sm_outlet_page(&job->worker->outlet, page, error);
}

sm_status sm_job_write_hop(sm_job *job, const sm_hop *hop, sm_error *error)
{
    sm_page page = hop->page;
    sm_reference location = {.url = page.redirect, .fragment = hop->fragment, .text = SM_STR("")};
    if (hop->fragment.ptr && job->worker->crawl->config->record_references) {
        page.references = &location;
        page.reference_count = 1;
    }
    return write_page(job, &page, error);
}

sm_status sm_job_write_chain(sm_job *job, sm_error *error)
{
    sm_status status = SM_OK;
    sm_str chain = job->entry->chain;
    for (sm_hop hop; status == SM_OK && sm_chain_next(&chain, &hop);)
        status = sm_job_write_hop(job, &hop, error);
    return status;
}

static sm_status adopt_site(sm_job *job, sm_error *error)
{
    sm_worker *worker = job->worker;
    bool added;
    sm_status status = sm_scope_add_site(worker->crawl->scope, &job->url, false, &added, error);
    if (status != SM_OK || !added)
        return status;
    sm_crawl_say(worker->crawl, SM_LEVEL_NOTICE, "a start URL redirects to %.*s: crawling %.*s too",
                 SM_STR_ARG(job->url.text), SM_STR_ARG(sm_url_site(&job->url)));
    sm_seed seed = {SM_SEED_HOST, job->url.text, job->entry->found_on};
    return sm_outlet_seed(&worker->outlet, &seed, error);
}

static sm_status share_home(const sm_job *job, sm_error *error)
{
    sm_news news = job->origin->has_witness ? SM_NEWS_WORKING_HOME : SM_NEWS_HOME;
    return sm_peers_tell(job->worker->crawl, news, job->url.text, error);
}

sm_status sm_job_land(sm_job *job, sm_error *error)
{
    if (!(job->entry->flags & SM_ENTRY_START))
        return SM_OK;
    sm_status status = adopt_site(job, error);
    job->origin->is_home = true;
    bool is_first = !atomic_exchange(&job->origin->has_landed, true);
    if (status == SM_OK && is_first)
        status = share_home(job, error);
    if (status == SM_OK && is_first)
        status = sm_sitemaps_seed(job, error);
    /* Written before any page that depends on them, whichever thread writes that. */
    if (status == SM_OK && job->worker->admitted.len + job->entry->chain.len)
        status = sm_worker_commit(job->worker, error);
    return status;
}

static sm_status write_skip(sm_job *job, sm_skip_reason reason, sm_error *error)
{
    if (sm_job_lacked_memory(job))
        return sm_fail_memory(error);
    sm_crawl *crawl = job->worker->crawl;
    const sm_entry *entry = job->entry;
    bool is_new;
    sm_status status = sm_peers_claim_line(crawl, entry->id, SM_LINE_SKIP, &is_new, error);
    if (status != SM_OK || !is_new)
        return status;
    crawl->counters.skipped[reason]++;
    sm_skip skip = {entry->url, entry->found_on, reason};
    return sm_outlet_skip(&job->worker->outlet, &skip, error);
}

sm_status sm_job_skip(sm_job *job, sm_skip_reason reason, sm_error *error)
{
    sm_crawl *crawl = job->worker->crawl;
    const sm_entry *entry = job->entry;
    if (sm_job_is_parcel(job))
        return sm_parcels_forbid(job, error);
    if (reason == SM_SKIP_LIMIT && !crawl->budget_cut)
        crawl->budget_cut = true;
    if (entry->kind == SM_ENTRY_SITEMAP) {
        if (reason == SM_SKIP_ROBOTS)
            sm_crawl_say(crawl, SM_LEVEL_WARNING, "sitemap %.*s: robots.txt forbids it",
                         SM_STR_ARG(entry->url));
        return sm_job_complete(job, error);
    }

    sm_status status = SM_OK;
    if (reason == SM_SKIP_ROBOTS && (entry->flags & SM_ENTRY_START)) {
        sm_crawl_note_start_trouble(crawl, entry->url, SM_ROBOTS_FORBID);
        status = sm_job_land(job, error);
    }
    if (status == SM_OK)
        status = sm_job_write_chain(job, error);
    if (status == SM_OK)
        status = write_skip(job, reason, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

static uint64_t size_of(const sm_response *response)
{
    if (response->body.ptr)
        return response->body.len;
    bool announced = response->content_length >= 0 && response->fault != SM_FAULT_TRUNCATED &&
                     response->fault != SM_FAULT_TIMEOUT;
    return announced ? (uint64_t)response->content_length : response->received;
}

static sm_page page_of(sm_job *job, const sm_response *response)
{
    const sm_entry *entry = job->entry;
    sm_page page = {
        .id = entry->id,
        .url = entry->url,
        .status = response->status,
        .depth = entry->depth,
        .found_on = entry->found_on,
        .content_type = response->content_type,
        .bytes = size_of(response),
        .ms = (uint32_t)((response->elapsed_us + SM_US_PER_MS / 2) / SM_US_PER_MS),
        .x_robots_tag = response->x_robots_tag,
        .body = response->body,
    };
    if (response->is_challenge && job->worker->crawl->config->record_references) {
        page.error_kind = SM_STR("challenge");
        page.error_message = SM_STR("the site asks for proof of a browser");
    } else if (response->fault || response->status >= 400) {
        page.error_kind = sm_str_of(response->fault ? sm_fault_name(response->fault) : "http");
        page.error_message = sm_describe_failure(response, &job->worker->arena);
    }
    return page;
}

/* Selecting a container in place of the links in it is an easy mistake. */
static void warn_if_nothing_is_selected(const sm_job *job, const sm_page *page)
{
    sm_crawl *crawl = job->worker->crawl;
    if (!crawl->config->selects.count || crawl->start_count > 1 ||
        !(job->entry->flags & SM_ENTRY_START) || page->error_kind.ptr)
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

static sm_status read_document(sm_job *job, const sm_response *response, sm_page *page,
                               sm_error *error)
{
    /* A Refresh header is a link whatever the body is. */
    bool refreshes = response->refresh.ptr && sm_response_is_success(response) &&
                     !response->fault && sm_job_is_crawled(job);
    if (!response->body.ptr && !refreshes)
        return SM_OK;
    sm_worker *worker = job->worker;
    sm_page_source source = {
        .url = &job->url,
        .body = response->body.ptr ? response->body : SM_STR(""),
        .charset = response->charset,
        .refresh = response->refresh,
        .is_xhtml = sm_type_is_xhtml(response->content_type),
        .anchors_only = !sm_job_is_crawled(job),
    };
    sm_status status = sm_page_read(worker->reader, &source, page, error);
    const sm_guide *guide = &worker->crawl->guide;
    if (status == SM_OK && guide->land && (job->entry->flags & SM_ENTRY_START))
        status = guide->land(guide->self, page, error);
    if (status != SM_OK)
        return status;
    warn_if_nothing_is_selected(job, page);
    sm_admit_links(worker, page, sm_page_link_hashes(worker->reader));
    return SM_OK;
}

sm_status sm_job_record(sm_job *job, const sm_response *response, sm_error *error)
{
    if (job->entry->kind == SM_ENTRY_SITEMAP)
        return sm_sitemaps_conclude(job, response, error);
    if (sm_job_is_parcel(job))
        return sm_parcels_conclude(job, response, error);

    job->outcome.recorded = true;
    sm_page page = page_of(job, response);
    if (sm_response_is_redirect(response) && !response->fault)
        return sm_job_redirect(job, response, &page, error);

    sm_status status = response->status ? sm_job_land(job, error) : SM_OK;
    if (status == SM_OK && response->sets_cookie && (job->entry->flags & SM_ENTRY_START))
        status = sm_job_note_cookie_wall(job, &job->url, error);
    if (status == SM_OK)
        status = read_document(job, response, &page, error);
    if (status == SM_OK && job->worker->crawl->config->save && page.body.ptr &&
        sm_job_is_crawled(job))
        status = sm_saver_save(job->worker->crawl->saver, &page, &job->worker->arena, error);
    if (status == SM_OK)
        status = sm_job_write_chain(job, error);
    if (status == SM_OK)
        status = write_page(job, &page, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}
