#include "crawl/kinds/subrequest.h"

#include "base/clock.h"
#include "base/error.h"
#include "config/private.h"
#include "crawl/kinds/kinds.h"

/* Browsers run a module, apply a style sheet and compile WebAssembly only under these types. */
static const struct {
    const char *extension;
    const char *header;
} file_types[] = {
    {".js", "Content-Type: text/javascript; charset=utf-8"},
    {".mjs", "Content-Type: text/javascript; charset=utf-8"},
    {".css", "Content-Type: text/css"},
    {".json", "Content-Type: application/json"},
    {".wasm", "Content-Type: application/wasm"},
};

static sm_method method_of(const sm_subrequest *request)
{
    if (strcmp(request->method, "POST") == 0)
        return SM_METHOD_POST;
    return strcmp(request->method, "HEAD") == 0 ? SM_METHOD_HEAD : SM_METHOD_GET;
}

static sm_status answer_from_folder(sm_worker *worker, const sm_mount *mount, const sm_url *url,
                                    sm_subrequest *request, sm_error *error)
{
    sm_crawl *crawl = worker->crawl;
    sm_mount_request for_mount = {.url = url,
                                  .wants_html = true,
                                  .wants_other_types = true,
                                  .max_body_bytes = (uint64_t)crawl->config->max_body_bytes,
                                  .room = &worker->served};
    sm_response response;
    sm_status status = sm_mount_serve(mount, &for_mount, &response, error);
    if (status != SM_OK)
        return status;
    sm_buf headers = {0};
    if (response.location.ptr)
        sm_buf_printf(&headers, "Location: %.*s\n", SM_STR_ARG(response.location));
    for (size_t i = 0; !sm_response_says_html(&response) && i < SM_COUNT(file_types); i++) {
        if (sm_str_ends_with(sm_url_path(url), sm_str_of(file_types[i].extension)))
            sm_buf_add_text(&headers, file_types[i].header);
    }
    sm_render_reply reply = {response.status, sm_arena_adopt(&worker->arena, &headers),
                             response.body};
    if (response.fault)
        sm_renderer_refuse(crawl->renderer, request, response.fault_message, true);
    else
        sm_renderer_answer(crawl->renderer, request, &reply);
    return SM_OK;
}

static const char *reason_to_refuse(sm_worker *worker, const sm_subrequest *request,
                                    const sm_url *url, bool is_own)
{
    const sm_config *config = worker->crawl->config;
    bool verifies_own_links_only =
        sm_private(config)->request_assets && !sm_private(config)->request_external;
    if (!is_own && (config->offline || verifies_own_links_only))
        return "--offline leaves other sites alone";
    if (!is_own && method_of(request) == SM_METHOD_POST)
        return "only the crawled site may get a POST";
    sm_skip_reason reason = sm_scope_forbids(worker->scope, url);
    if (reason == SM_SKIP_FILTER)
        return "it is excluded";
    /* A bundler may well call a script "logout". */
    return reason == SM_SKIP_ACTION && !request->is_code ? "it looks like an action" : NULL;
}

static sm_status queue(sm_job *job, sm_subrequest *request, sm_error *error)
{
    sm_worker *worker = job->worker;
    sm_crawl *crawl = worker->crawl;
    sm_resolved target;
    if (sm_url_resolve(request->url, NULL, NULL, &worker->arena, &target) != SM_URL_HTTP ||
        target.url.text.len > SM_MAX_URL_BYTES) {
        sm_renderer_refuse(crawl->renderer, request, SM_STR("it is no URL to request"), true);
        return SM_OK;
    }
    const sm_url *url = &target.url;
    const sm_mount *mount = sm_mounts_find(&crawl->mounts, url);
    bool is_own = mount || (sm_scope_is_internal(worker->scope, url) &&
                            !sm_mounts_leave_out(&crawl->mounts, url));
    const char *refusal = reason_to_refuse(worker, request, url, is_own);
    if (refusal) {
        sm_renderer_refuse(crawl->renderer, request, sm_str_of(refusal), true);
        return SM_OK;
    }
    if (mount)
        return answer_from_folder(worker, mount, url, request, error);
    sm_entry entry = {.url = url->text,
                      .kind = SM_ENTRY_SUBREQUEST,
                      .flags = is_own ? 0 : SM_ENTRY_OTHER_SITE,
                      .context = request};
    return sm_job_add_local(job, entry, error);
}

sm_status sm_subrequests_queue(sm_job *job, sm_error *error)
{
    sm_subrequest *rest;
    sm_status status = sm_renderer_take_requests(job->worker->crawl->renderer, &rest, error);
    while (status == SM_OK && rest) {
        sm_subrequest *request = rest;
        rest = request->next;
        status = queue(job, request, error);
    }
    return status;
}

static sm_status refuse(sm_job *job, sm_str reason, bool is_final, sm_error *error)
{
    sm_renderer_refuse(job->worker->crawl->renderer, job->entry->context, reason, is_final);
    return sm_job_complete(job, error);
}

static sm_status skip(sm_job *job, sm_skip_reason reason, sm_error *error)
{
    (void)reason;
    return sm_origin_robots(job->origin)
               ? refuse(job, SM_STR("robots.txt forbids it"), true, error)
               : refuse(job, SM_STR("robots.txt cannot be read"), false, error);
}

static bool is_set_by_user(const sm_job *job, const char *header)
{
    sm_list own = job->worker->crawl->config->headers;
    sm_str name = {header, strcspn(header, ":") + 1};
    for (size_t i = 0; job->origin->identify && i < own.count; i++) {
        if (sm_str_starts_with_nocase(sm_str_of(own.items[i]), name))
            return true;
    }
    return false;
}

/* The user's, and those that the page's scripts have set. NULL if scripts have set none. */
static const char *cookies_for(sm_job *job, const sm_subrequest *subrequest)
{
    sm_network *network = &job->worker->crawl->network;
    sm_buf cookies = {0};
    if (job->origin->identify && network->user_headers.cookies)
        sm_buf_add_text(&cookies, network->user_headers.cookies);
    size_t users_bytes = cookies.len;
    for (sm_str rest = subrequest->cookies; rest.len && !sm_job_is_on_other_site(job);) {
        sm_str pair = sm_str_trim(sm_str_cut(&rest, ';'));
        if (!sm_cookie_pool_has(&network->cookies, sm_url_host(&job->url),
                                sm_str_before(pair, "=")))
            sm_buf_printf(&cookies, "%s%.*s", cookies.len ? "; " : "", SM_STR_ARG(pair));
    }
    sm_str all = sm_arena_adopt(&job->arena, &cookies);
    return all.len > users_bytes ? all.ptr : NULL;
}

static sm_status start(sm_job *job, sm_error *error)
{
    sm_subrequest *subrequest = job->entry->context;
    if (subrequest->is_unwanted)
        return refuse(job, SM_STR("it was cancelled"), false, error);
    const char **headers =
        sm_arena_alloc(&job->arena, subrequest->headers.count + 1, sizeof *headers);
    if (!headers)
        return sm_fail_memory(error);
    sm_request request = {.url = job->url,
                          .method = method_of(subrequest),
                          .headers.items = headers,
                          .payload = subrequest->body,
                          .cookies = cookies_for(job, subrequest),
                          .sink = {.keep = SM_KEEP_ALL, .any_status = true},
                          .is_cancelled = &subrequest->is_unwanted};
    for (size_t i = 0; i < subrequest->headers.count; i++) {
        if (!is_set_by_user(job, subrequest->headers.items[i]))
            headers[request.headers.count++] = subrequest->headers.items[i];
    }
    subrequest->sent_us = sm_now_us();
    return sm_job_send(job, request, error);
}

static sm_status examine(sm_job *job, const sm_response *response, sm_error *error)
{
    (void)error;
    sm_subrequest *subrequest = job->entry->context;
    /* An API answers in its own way, which says nothing of whether the site's pages are real. */
    job->evidence.type = SM_TYPE_NONE;
    if (response->fault == SM_FAULT_DEFERRED)
        job->outcome.feedback = (sm_feedback){0};
    if (job->request.method == SM_METHOD_POST || subrequest->is_unwanted)
        job->evidence.will_retry = false;
    if (job->evidence.will_retry)
        subrequest->sent_us = 0;
    return SM_OK;
}

static sm_status finish(sm_job *job, const sm_response *response, sm_error *error)
{
    if (response->fault)
        return refuse(job, response->fault_message, response->fault == SM_FAULT_BLOCKED, error);
    sm_render_reply reply = {response->status, response->head, response->body};
    sm_renderer_answer(job->worker->crawl->renderer, job->entry->context, &reply);
    return sm_job_complete(job, error);
}

const sm_job_ops sm_subrequest_ops = {
    .robots_use = sm_job_obey_robots,
    .skip = skip,
    .start = start,
    .examine = examine,
    .finish = finish,
};
