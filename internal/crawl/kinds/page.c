/* A page: GET, read if it is HTML, and turn into a line and entries for its links. */
#include "crawl/kinds/page.h"

#include "base/clock.h"
#include "base/error.h"
#include "crawl/core/admit.h"
#include "crawl/core/lines.h"
#include "crawl/core/yield.h"
#include "crawl/kinds/asset.h"
#include "crawl/kinds/cookies.h"
#include "crawl/kinds/download.h"
#include "crawl/kinds/recrawl.h"
#include "crawl/kinds/redirect.h"
#include "crawl/kinds/refresh.h"
#include "crawl/kinds/render.h"
#include "crawl/kinds/sitemap.h"
#include "crawl/kinds/start.h"

sm_skip_reason sm_page_screen(const sm_job *job)
{
    const sm_entry *entry = job->entry;
    sm_url with_route = job->url;
    if (entry->url.len > job->url.text.len)
        sm_url_split(entry->url, &with_route);
    sm_skip_reason reason = entry->flags & SM_ENTRY_START
                                ? sm_start_screen(job)
                                : sm_scope_judge(job->worker->scope, &with_route);
    bool is_harmless = (entry->flags & SM_ENTRY_HARMLESS) || entry->skip == SM_SKIP_FILTER;
    return reason == SM_SKIP_ACTION && is_harmless ? SM_SKIP_NONE : reason;
}

sm_robots_use sm_page_robots_use(const sm_job *job)
{
    sm_robots_use use = sm_job_obey_robots(job);
    bool names_sitemaps =
        (job->entry->flags & SM_ENTRY_START) && sm_sitemaps_want_own(job->worker->crawl->config);
    return use == SM_ROBOTS_UNUSED && names_sitemaps ? SM_ROBOTS_READ : use;
}

sm_status sm_page_skip(sm_job *job, sm_skip_reason reason, sm_error *error)
{
    const sm_entry *entry = job->entry;
    sm_status status = SM_OK;
    if (reason == SM_SKIP_ROBOTS && (entry->flags & SM_ENTRY_START)) {
        sm_crawl_note_start_trouble(job->worker->crawl, entry->url, SM_ROBOTS_FORBID);
        status = sm_start_land(job, error);
    }
    if (status == SM_OK)
        status = sm_redirect_end_chain(job, error);
    if (status == SM_OK)
        status = sm_admit_visit(
            job->worker, &(sm_page_visit){.page = &(sm_page){.url = entry->url}}, false, error);
    if (status == SM_OK)
        status = sm_lines_write_skip(job->worker, entry, reason, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

sm_status sm_page_pass_repeat(sm_job *job, sm_error *error)
{
    sm_status status = sm_start_land(job, error);
    if (status == SM_OK)
        status = sm_redirect_end_chain(job, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

static sm_status defer(sm_job *job, sm_error *error)
{
    sm_entry deferred = *job->entry;
    deferred.flags |= SM_ENTRY_DEFERRED;
    deferred.chain = SM_ABSENT;
    sm_admit(job->worker, &deferred);
    sm_status status = sm_redirect_end_chain(job, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

sm_status sm_page_request(sm_job *job, sm_request request, sm_error *error)
{
    if (sm_recrawl_awaits_sitemaps(job) || !sm_yield_allows(job))
        return defer(job, error);
    return job->worker->crawl->since ? sm_recrawl_send(job, request, error)
                                     : sm_job_send(job, request, error);
}

static sm_status start(sm_job *job, sm_error *error)
{
    return sm_page_request(job, (sm_request){.url = job->url, .sink.keep = SM_KEEP_HTML}, error);
}

static uint64_t size_of(const sm_response *response)
{
    if (response->body.ptr)
        return response->body.len;
    bool announced = response->content_length >= 0 && response->fault != SM_FAULT_TRUNCATED &&
                     response->fault != SM_FAULT_TIMEOUT;
    return announced ? (uint64_t)response->content_length : response->received;
}

static void read_head(const sm_job *job, const sm_response *response, sm_page *page)
{
    const sm_entry *entry = job->entry;
    *page = (sm_page){
        .id = entry->id,
        .url = entry->url,
        .status = response->status,
        .depth = entry->depth,
        .found_on = entry->found_on,
        .content_type = response->content_type,
        .bytes = size_of(response),
        .ms = (uint32_t)((response->elapsed_us + SM_US_PER_MS / 2) / SM_US_PER_MS),
        .etag = response->etag,
        .last_modified = response->last_modified,
        .modified_now = sm_response_is_modified_now(response),
        .x_robots_tag = response->x_robots_tag,
        .body = sm_reply_has_page(job, response) ? response->body : SM_ABSENT,
    };
    if (response->fault || response->is_challenge || response->status >= 400) {
        const char *refusal = response->is_challenge ? "challenge" : "http";
        page->error_kind = sm_str_of(response->fault ? sm_fault_name(response->fault) : refusal);
        page->error_message = sm_job_describe(job, response);
    }
}

sm_status sm_page_read_reply(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_page *page = &job->worker->page;
    if (job->has_read)
        return SM_OK;
    if (job->is_carried)
        return sm_recrawl_read(job, response, error);
    job->has_read = true;
    read_head(job, response, page);
    sm_yield_note_cookies(job->worker->crawl, response);
    if (response->body.ptr && !page->body.ptr && !page->error_kind.ptr)
        return job->entry->kind == SM_ENTRY_XML_LISTING ? sm_xml_listing_read(job, response, error)
                                                        : sm_asset_read(job, response, error);
    /* These headers name URLs whatever the body is. */
    bool names_urls = (response->refresh.ptr || response->link.ptr) &&
                      sm_response_is_success(response) && !page->error_kind.ptr &&
                      sm_page_is_crawled(job);
    if (!page->body.ptr && !names_urls)
        return SM_OK;
    sm_page_source source = {
        .url = &job->request.url,
        .body = page->body,
        .charset = response->charset,
        .refresh = response->refresh,
        .link = response->link,
        .is_xhtml = sm_type_is_xhtml(response->content_type),
        .anchors_only = !sm_page_is_crawled(job),
    };
    if (job->rendering && job->rendering->html.ptr) {
        source.body = page->body = job->rendering->html;
        source.charset = SM_STR("utf-8");
        source.has_routes = true;
    }
    return sm_page_read(job->worker->reader, &source, page, error);
}

sm_status sm_page_examine(sm_job *job, const sm_response *response, sm_error *error)
{
    if (job->evidence.type != SM_TYPE_FILE ||
        !(job->is_carried || sm_reply_has_page(job, response)))
        return SM_OK;
    sm_status status = sm_page_read_reply(job, response, error);
    sm_evidence_add_page(&job->evidence, &job->worker->page);
    if (status == SM_OK && job->worker->crawl->since && job->entry->kind != SM_ENTRY_PROBE)
        status = sm_since_examine(job->worker, job->origin, &job->worker->page, error);
    return status;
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

static sm_status finish_start_page(sm_job *job, const sm_response *response, const sm_page *page,
                                   sm_error *error)
{
    sm_crawl *crawl = job->worker->crawl;
    if (page->error_kind.ptr)
        sm_crawl_note_start_trouble(crawl, page->url, page->error_message);
    warn_if_nothing_is_selected(job, page);
    return response->sets_cookie ? sm_cookies_note_source(job, &job->url, error) : SM_OK;
}

/* For a page that redirects by a script or a refresh. */
static sm_status redirect_to(sm_job *job, const sm_response *response, sm_str location,
                             sm_error *error)
{
    sm_page *page = &job->worker->page;
    sm_response redirect = *response;
    redirect.location = location;
    read_head(job, response, page);
    page->body = SM_ABSENT;
    if (job->rendering)
        sm_render_annotate(job);
    return sm_redirect_follow(job, &redirect, page, error);
}

/* A host sends it with status 404, so it is not rendered. Generators leave it to a script to fill.
 */
static bool is_error_page_of_folder(const sm_job *job)
{
    return job->entry->kind == SM_ENTRY_MOUNTED &&
           sm_str_ends_with(job->url.text, SM_STR("/404.html"));
}

sm_status sm_page_finish(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_worker *worker = job->worker;
    sm_page *page = &worker->page;
    if (sm_asset_plan_second_request(job, response) || sm_xml_listing_plan_request(job, response))
        return sm_job_requeue(job, 0, error);
    job->outcome.recorded = true;
    sm_str new_location = sm_render_redirect(job);
    sm_status status = SM_OK;
    if (!new_location.ptr && (job->entry->flags & SM_ENTRY_START)) {
        status = sm_page_read_reply(job, response, error);
        new_location = status == SM_OK ? sm_refresh_leaves_site(job, page) : SM_ABSENT;
    }
    if (status != SM_OK || new_location.ptr)
        return status == SM_OK ? redirect_to(job, response, new_location, error) : status;
    bool redirects =
        sm_response_is_redirect(response) && !response->fault && !response->is_challenge;
    bool is_start = (job->entry->flags & SM_ENTRY_START) && !redirects;

    /* Which links are internal depends on where the start URLs land, so those are read anew. */
    job->has_read &= !is_start;
    status = is_start && response->status ? sm_start_land(job, error) : SM_OK;
    if (status == SM_OK)
        status = sm_page_read_reply(job, response, error);
    if (status == SM_OK && job->rendering)
        sm_render_annotate(job);
    else if (status == SM_OK && !is_error_page_of_folder(job) && sm_render_is_needed(job, response))
        return sm_render_start(job, response, error);
    if (status == SM_OK && is_start)
        status = finish_start_page(job, response, page, error);
    bool is_doubtful = false;
    if (status == SM_OK)
        status = sm_yield_observe(job, page, &is_doubtful, error);
    if (status != SM_OK || sm_job_lacked_memory(job))
        return status != SM_OK ? status : sm_fail_memory(error);
    if (redirects)
        return sm_redirect_follow(job, response, page, error);

    if (worker->crawl->link_filter.visit)
        status =
            sm_admit_visit(worker, &(sm_page_visit){page, response, is_start}, is_doubtful, error);
    else
        sm_admit_links(worker, page, job->is_carried ? NULL : sm_page_link_hashes(worker->reader),
                       is_doubtful);
    if (job->is_carried)
        page->body = job->old_body;
    if (status == SM_OK && worker->crawl->config->save && page->body.ptr && sm_page_is_crawled(job))
        status = sm_folder_save(worker->crawl->folder, page, &worker->arena, error);
    if (status == SM_OK)
        status = sm_redirect_end_chain(job, error);
    if (status == SM_OK)
        status = sm_lines_write_page(worker, page, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

const sm_job_ops sm_page_ops = {
    .screen = sm_page_screen,
    .robots_use = sm_page_robots_use,
    .skip = sm_page_skip,
    .start = start,
    .examine = sm_page_examine,
    .finish = sm_page_finish,
};
