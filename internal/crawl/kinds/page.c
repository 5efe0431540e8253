/* A page: GET, read if it is HTML, and turn into a line and entries for its links. */
#include "crawl/kinds/page.h"

#include "base/clock.h"
#include "base/error.h"
#include "crawl/core/admit.h"
#include "crawl/core/lines.h"
#include "crawl/core/yield.h"
#include "crawl/kinds/asset.h"
#include "crawl/kinds/notice.h"
#include "crawl/kinds/recrawl.h"
#include "crawl/kinds/redirect.h"
#include "crawl/kinds/render.h"
#include "crawl/kinds/sitemap_search.h"
#include "crawl/kinds/start.h"

sm_skip_reason sm_step_screen(const sm_job *job)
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

sm_robots_use sm_step_robots_use(const sm_job *job)
{
    sm_robots_use use = sm_job_obey_robots(job);
    bool names_sitemaps =
        (job->entry->flags & SM_ENTRY_START) && sm_sitemaps_want_own(job->worker->crawl->config);
    return use == SM_ROBOTS_UNUSED && names_sitemaps ? SM_ROBOTS_READ : use;
}

sm_status sm_step_skip(sm_job *job, sm_skip_reason reason, sm_error *error)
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
            job->worker, &(sm_link_source){.page = &(sm_page){.url = entry->url}}, false, error);
    if (status == SM_OK)
        status = sm_lines_write_skip(job->worker, entry, reason, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

sm_status sm_step_pass_repeat(sm_job *job, sm_error *error)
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

sm_status sm_step_request(sm_job *job, sm_request request, sm_error *error)
{
    if (sm_recrawl_awaits_sitemaps(job) || !sm_yield_allows(job))
        return defer(job, error);
    return job->worker->crawl->since ? sm_recrawl_send(job, request, error)
                                     : sm_job_send(job, request, error);
}

static sm_status start(sm_job *job, sm_error *error)
{
    sm_request request = {.url = job->url, .accept = SM_ACCEPT_HTML, .sink.keep = SM_KEEP_HTML};
    return sm_step_request(job, request, error);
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
    page->header_hash = page->body.ptr ? sm_recrawl_hash_headers(response) : 0;
    if (response->fault || response->is_challenge || response->status >= 400) {
        const char *refusal = response->is_challenge ? "challenge" : "http";
        page->error_kind = sm_str_of(response->fault ? sm_fault_name(response->fault) : refusal);
        page->error_message = sm_job_describe(job, response);
    }
}

/* Makes `worker->page` the job's record, unless it is that already. */
static sm_status read_reply(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_page *page = &job->worker->page;
    if (job->has_read)
        return SM_OK;
    job->has_read = true;
    if (job->is_carried) {
        sm_recrawl_read(job, response);
        return SM_OK;
    }
    read_head(job, response, page);
    sm_yield_note_cookies(job->worker->crawl, response);
    if (response->body.ptr && !page->body.ptr && !page->error_kind.ptr)
        return job->ops->read_other ? job->ops->read_other(job, response, error) : SM_OK;
    /* These headers name URLs whatever the body is. */
    bool names_urls = (response->refresh.ptr || response->link.ptr) &&
                      sm_response_is_success(response) && !page->error_kind.ptr &&
                      sm_job_follows_links(job);
    if (!page->body.ptr && !names_urls)
        return SM_OK;
    sm_reader_input source = {
        .url = &job->request.url,
        .body = page->body,
        .charset = response->charset,
        .refresh = response->refresh,
        .link = response->link,
        .is_xhtml = sm_type_is_xhtml(response->content_type),
        .anchors_only = !sm_job_follows_links(job),
    };
    if (job->rendering && job->rendering->html.ptr) {
        source.body = page->body = job->rendering->html;
        source.charset = SM_STR("utf-8");
        source.has_routes = true;
    }
    return sm_reader_read(job->worker->reader, &source, page, error);
}

sm_status sm_step_add_page_evidence(sm_job *job, const sm_response *response, sm_error *error)
{
    if (job->evidence.type != SM_TYPE_FILE ||
        !(job->is_carried || sm_reply_has_page(job, response)))
        return SM_OK;
    sm_status status = read_reply(job, response, error);
    sm_evidence_add_page(&job->evidence, &job->worker->page);
    return status;
}

sm_status sm_step_examine(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_status status = sm_step_add_page_evidence(job, response, error);
    if (status == SM_OK && job->worker->crawl->since && job->has_read)
        status = sm_since_confirm_claims(job->worker, job->origin, &job->worker->page, error);
    return status;
}

static bool is_http_redirect(const sm_response *response)
{
    return sm_response_is_redirect(response) && !response->fault && !response->is_challenge;
}

/* A start URL, or where its redirects end. */
static bool is_start_page(const sm_job *job, const sm_response *response)
{
    return (job->entry->flags & SM_ENTRY_START) && !is_http_redirect(response);
}

/* Where a script, or the refresh of a start page, leads instead. Absent if neither does. */
static sm_status find_client_redirect(sm_job *job, const sm_response *response, sm_str *location,
                                      sm_error *error)
{
    *location = sm_render_redirect(job);
    if (location->ptr || !(job->entry->flags & SM_ENTRY_START))
        return SM_OK;
    sm_status status = read_reply(job, response, error);
    if (status == SM_OK)
        *location = sm_start_refresh_target(job, &job->worker->page);
    return status;
}

static sm_status follow_client_redirect(sm_job *job, const sm_response *response, sm_str location,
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

static sm_status read_page(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_status status = SM_OK;
    if (is_start_page(job, response)) {
        /* Which links are internal depends on where the start URLs land, so it is read anew. */
        job->has_read = false;
        status = response->status ? sm_start_land(job, error) : SM_OK;
    }
    if (status == SM_OK)
        status = read_reply(job, response, error);
    if (status == SM_OK && job->rendering)
        sm_render_annotate(job);
    return status;
}

static bool needs_browser(sm_job *job, const sm_response *response)
{
    bool is_exempt = job->ops->is_never_rendered && job->ops->is_never_rendered(job);
    return !job->rendering && !is_exempt && sm_render_is_needed(job, response);
}

/* The trap guard says in `is_doubtful` whether the page had nothing new. */
static sm_status observe_page(sm_job *job, const sm_response *response, bool *is_doubtful,
                              sm_error *error)
{
    sm_page *page = &job->worker->page;
    sm_status status =
        is_start_page(job, response) ? sm_start_note_page(job, response, page, error) : SM_OK;
    if (status == SM_OK)
        status = sm_yield_observe(job, page, is_doubtful, error);
    return status == SM_OK && sm_job_lacked_memory(job) ? sm_fail_memory(error) : status;
}

static sm_status admit_links(sm_job *job, const sm_response *response, bool is_doubtful,
                             sm_error *error)
{
    sm_worker *worker = job->worker;
    sm_link_source source = {&worker->page, response, is_start_page(job, response)};
    const uint64_t *hashes = job->is_carried ? NULL : sm_reader_link_hashes(worker->reader);
    return sm_admit_page(worker, &source, hashes, is_doubtful, error);
}

static sm_status write_page(sm_job *job, sm_error *error)
{
    sm_worker *worker = job->worker;
    sm_page *page = &worker->page;
    sm_status status = SM_OK;
    if (job->is_carried)
        page->body = job->old_body;
    if (worker->crawl->config->save && page->body.ptr && sm_job_follows_links(job))
        status = sm_folder_save(worker->crawl->folder, page, &worker->arena, error);
    if (status == SM_OK)
        status = sm_redirect_end_chain(job, error);
    if (status == SM_OK)
        status = sm_lines_write_page(worker, page, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

static sm_status await_test(sm_job *job, const sm_response *response, sm_error *error)
{
    return job->origin->has_tried_made_up_url ? sm_step_record(job, response, error)
                                              : sm_job_wait(job, response, await_test, error);
}

static sm_status test_for_notice(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_status status = sm_notice_test(job, error);
    return status == SM_OK ? sm_job_wait(job, response, await_test, error) : status;
}

sm_status sm_step_record(sm_job *job, const sm_response *response, sm_error *error)
{
    job->outcome.recorded = true;
    sm_str location;
    sm_status status = find_client_redirect(job, response, &location, error);
    if (status == SM_OK && location.ptr)
        return follow_client_redirect(job, response, location, error);

    if (status == SM_OK)
        status = read_page(job, response, error);
    if (status == SM_OK && needs_browser(job, response))
        return sm_render_start(job, response, error);
    if (status == SM_OK && is_start_page(job, response)) {
        if (sm_notice_needs_test(job, response))
            return test_for_notice(job, response, error);
        status = sm_notice_refuse(job, response, error);
    }

    bool is_doubtful = false;
    if (status == SM_OK)
        status = observe_page(job, response, &is_doubtful, error);
    if (status == SM_OK && is_http_redirect(response))
        return sm_redirect_follow(job, response, &job->worker->page, error);

    if (status == SM_OK)
        status = admit_links(job, response, is_doubtful, error);
    return status == SM_OK ? write_page(job, error) : status;
}

/* XML at a URL that may be a folder's, if the link filter reads such listings. */
static bool may_be_xml_listing(const sm_job *job, const sm_response *response)
{
    return job->worker->crawl->link_filter.read_xml && sm_response_is_success(response) &&
           sm_str_ends_with(response->content_type, SM_STR("/xml")) &&
           !sm_url_names_file(&job->url) && job->ops->may_be_folder && job->ops->may_be_folder(job);
}

sm_status sm_step_finish(sm_job *job, const sm_response *response, sm_error *error)
{
    if (sm_asset_plan_second_request(job, response))
        return sm_job_requeue(job, 0, error);
    if (!may_be_xml_listing(job, response))
        return sm_step_record(job, response, error);
    job->entry->kind = SM_ENTRY_XML_LISTING;
    return sm_job_requeue(job, 0, error);
}

static bool may_be_folder(const sm_job *job)
{
    (void)job;
    return true;
}

const sm_job_ops sm_page_ops = {
    .screen = sm_step_screen,
    .robots_use = sm_step_robots_use,
    .skip = sm_step_skip,
    .start = start,
    .receive = sm_recrawl_receive,
    .examine = sm_step_examine,
    .finish = sm_step_finish,
    .read_other = sm_asset_read,
    .may_be_folder = may_be_folder,
};
