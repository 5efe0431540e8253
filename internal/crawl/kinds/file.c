/* A URL that is spelt like a file: HEAD, and a page after all if it turns out to be HTML. */
#include "crawl/kinds/file.h"

#include "crawl/kinds/asset.h"
#include "crawl/kinds/recrawl.h"

sm_request sm_file_plan_request(const sm_job *job, sm_keep keep)
{
    /* A link that is spelt like a file may be to a page, such as one about that file. */
    if (job->entry->flags & SM_ENTRY_CONFIRM)
        return (sm_request){.url = job->url, .accept = SM_ACCEPT_HTML, .sink.keep = keep};
    /* A content coding would hide the file's size. */
    return (sm_request){.url = job->url, .method = SM_METHOD_HEAD, .as_stored = true};
}

static sm_status start(sm_job *job, sm_error *error)
{
    bool is_read = sm_asset_format(job, SM_ABSENT) != SM_RESOURCE_ANY;
    job->entry->flags |= is_read ? SM_ENTRY_CONFIRM : 0;
    return sm_step_request(job, sm_file_plan_request(job, is_read ? SM_KEEP_ALL : SM_KEEP_HTML),
                           error);
}

/* A failed HEAD is not believed, and files may be served while pages are not. */
static sm_status examine(sm_job *job, const sm_response *response, sm_error *error)
{
    bool is_head = job->request.method == SM_METHOD_HEAD;
    if (is_head && job->evidence.type != SM_TYPE_REDIRECT) {
        job->evidence.type = SM_TYPE_NONE;
        job->evidence.will_retry = false;
    }
    return sm_step_examine(job, response, error);
}

/* Some servers send HEAD alone to an error page. A change of scheme, host or slash is not that. */
static bool redirects_elsewhere(const sm_job *job, const sm_response *response)
{
    sm_resolved target;
    return sm_job_locate(job, response, &job->worker->arena, &target) != SM_URL_HTTP ||
           sm_str_equal(target.url.text, job->url.text) ||
           !sm_str_equal(sm_url_query(&target.url), sm_url_query(&job->url)) ||
           !sm_str_equal(sm_without_final_slash(sm_url_path(&target.url)),
                         sm_without_final_slash(sm_url_path(&job->url)));
}

static bool needs_get(const sm_job *job, const sm_response *response, bool to_be_read)
{
    if (job->request.method != SM_METHOD_HEAD || response->fault == SM_FAULT_BLOCKED)
        return false;
    if (response->fault || response->is_challenge || response->status >= 400)
        return true;
    if (response->status >= 300)
        return !sm_response_is_redirect(response) || redirects_elsewhere(job, response);
    return to_be_read && (sm_response_says_html(response) || !response->content_type.ptr);
}

sm_status sm_file_finish(sm_job *job, const sm_response *response, bool to_be_read, sm_error *error)
{
    if (!needs_get(job, response, to_be_read))
        return sm_step_finish(job, response, error);
    job->entry->flags |= SM_ENTRY_CONFIRM;
    return sm_job_requeue(job, 0, error);
}

static sm_status finish(sm_job *job, const sm_response *response, sm_error *error)
{
    return sm_file_finish(job, response, true, error);
}

static bool may_be_folder(const sm_job *job)
{
    return (job->entry->flags & SM_ENTRY_START) || job->entry->chain.len;
}

const sm_job_ops sm_file_ops = {
    .screen = sm_step_screen,
    .robots_use = sm_step_robots_use,
    .skip = sm_step_skip,
    .start = start,
    .receive = sm_recrawl_receive,
    .examine = examine,
    .finish = finish,
    .read_other = sm_asset_read,
    .may_be_folder = may_be_folder,
};
