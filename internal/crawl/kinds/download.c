/* The requests that fetch the files of a download. */
#include "crawl/kinds/download.h"

#include "base/error.h"
#include "crawl/core/address_guard.h"
#include "crawl/kinds/kinds.h"

enum {
    WEB_PAGE_SIGNATURE = 1,
};

static sm_status queue(sm_worker *worker, sm_file_request *file, const sm_url *url, sm_error *error)
{
    sm_frontier frontier = worker->crawl->frontier;
    sm_entry entry = {
        .url = url->text,
        .kind = SM_ENTRY_DOWNLOAD,
        .flags = sm_scope_is_internal(worker->scope, url) ? 0 : SM_ENTRY_OTHER_SITE,
        .context = file,
    };
    return frontier.ops->add_local(frontier.self, &entry, error);
}

sm_status sm_downloads_collect(sm_worker *worker, sm_error *error)
{
    const sm_crawl *crawl = worker->crawl;
    for (;;) {
        sm_file_request *file = NULL;
        sm_status status = crawl->downloader.next(crawl->downloader.self, &file, error);
        if (!file || status != SM_OK)
            return status;
        sm_url url;
        if (!sm_url_split(file->url, &url))
            return sm_fail(error, SM_ERR_FORMAT, "%.*s is not a URL", SM_STR_ARG(file->url));
        if (!crawl->has_crawled)
            status = sm_address_guard_name(worker, &url, error);
        if (status == SM_OK)
            status = queue(worker, file, &url, error);
        if (status != SM_OK)
            return status;
    }
}

static sm_status end(sm_job *job, const sm_response *response, sm_str failure, sm_error *error)
{
    const sm_downloader *downloader = &job->worker->crawl->downloader;
    sm_status status =
        downloader->end(downloader->self, job->entry->context, response, failure, error);
    if (status == SM_OK)
        status = sm_downloads_collect(job->worker, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

static sm_status skip(sm_job *job, sm_skip_reason reason, sm_error *error)
{
    (void)reason;
    sm_str failure = sm_origin_robots(job->origin)
                         ? SM_ROBOTS_FORBID
                         : SM_STR("robots.txt cannot be read (see --ignore-robots)");
    return end(job, NULL, failure, error);
}

static sm_status on_bytes(void *owner, const sm_response *response, sm_str bytes, bool *wanted,
                          sm_error *error)
{
    sm_job *job = owner;
    sm_file_request *file = job->entry->context;
    *wanted = !response->is_challenge;
    if (!*wanted)
        return SM_OK;
    sm_status status = job->worker->crawl->downloader.receive(file, response, bytes, wanted, error);
    if (file->advanced)
        job->entry->tries.failures = job->entry->tries.refusals = 0;
    bool is_first = response->received == bytes.len;
    return status == SM_OK && is_first ? sm_downloads_collect(job->worker, error) : status;
}

static sm_status start(sm_job *job, sm_error *error)
{
    const sm_crawl *crawl = job->worker->crawl;
    const sm_robots *robots = sm_origin_robots(job->origin);
    sm_file_request *file = job->entry->context;
    file->paced = crawl->config->rate > 0 || crawl->config->delay_s > 0 ||
                  (robots && sm_robots_crawl_delay_s(robots) > 0);
    file->advanced = file->is_web_page = false;
    if (!crawl->downloader.begin(file))
        return end(job, NULL, SM_ABSENT, error);
    sm_request request = {
        .url = job->url,
        .method = file->method,
        .sink = {.stream = on_bytes, .has_no_end = true},
        .as_stored = true,
        .range = file->range,
        /* No linking page is known. The site's root will do for hotlink protection. */
        .referrer = sm_str_take(job->url.text, job->url.path_start + 1),
    };
    return sm_job_send(job, request, error);
}

static sm_status examine(sm_job *job, const sm_response *response, sm_error *error)
{
    (void)error;
    const sm_file_request *file = job->entry->context;
    /* The downloader has its own answer to a failed HEAD, and to a range that no longer fits. */
    bool is_expected = file->method == SM_METHOD_HEAD || response->status == 416;
    if (is_expected && !job->evidence.will_retry)
        job->evidence.type = SM_TYPE_NONE;
    if (file->is_web_page) {
        job->evidence.type = SM_TYPE_FAILURE;
        job->evidence.signature = WEB_PAGE_SIGNATURE;
    }
    return SM_OK;
}

/* Through the frontier, so that the target's robots.txt and pace apply. */
static sm_status redirect(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_file_request *file = job->entry->context;
    sm_resolved target;
    if (sm_job_locate(job, response, &job->worker->arena, &target) != SM_URL_HTTP)
        return end(job, response, SM_STR("it redirects to no http or https URL"), error);
    if (++file->redirects > SM_MAX_REDIRECT_HOPS)
        return end(job, response, SM_STR("too many redirects in a row"), error);
    sm_status status = queue(job->worker, file, &target.url, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

static sm_status finish(sm_job *job, const sm_response *response, sm_error *error)
{
    bool is_whole = !response->fault && !response->is_challenge;
    if (is_whole && sm_response_is_redirect(response))
        return redirect(job, response, error);
    if (is_whole && sm_response_is_success(response))
        return end(job, response, SM_ABSENT, error);
    sm_str failure = sm_job_describe(job, response);
    return failure.ptr ? end(job, response, failure, error) : sm_fail_memory(error);
}

const sm_job_ops sm_download_ops = {
    .robots_use = sm_job_obey_robots,
    .skip = skip,
    .start = start,
    .examine = examine,
    .finish = finish,
    .wants_file = true,
};
