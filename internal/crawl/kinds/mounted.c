/* A URL that a local folder answers for. */
#include "config/private.h"
#include "crawl/kinds/asset.h"
#include "crawl/kinds/page.h"
#include "parse/url/route.h"

/* An application's pages have no files: a hash route or a rewrite rule leads to its shell. */
static bool is_app_route(sm_job *job, const sm_mount *mount)
{
    return sm_url_has_route(job->entry->url) ||
           (job->worker->crawl->has_rendered && !job->entry->expects &&
            !sm_mount_has_file(mount, &job->url, &job->worker->served));
}

/* Each page of a folder is a start, so a link there leads at most to another name for one. */
static bool follows_links(const sm_job *job)
{
    return !job->entry->found_on.ptr || job->is_app_route ||
           sm_private(job->worker->crawl->config)->starts_only;
}

/* A host sends it with status 404. Generators leave it to a script to fill. */
static bool is_error_page(const sm_job *job)
{
    return sm_str_ends_with(job->url.text, SM_STR("/404.html"));
}

static sm_status start(sm_job *job, sm_error *error)
{
    sm_crawl *crawl = job->worker->crawl;
    const sm_mount *mount = sm_mounts_find(&crawl->mounts, &job->url);
    job->is_app_route = is_app_route(job, mount);
    sm_mount_request request = {
        .url = &job->url,
        .wants_html = follows_links(job) || crawl->config->fragments || job->entry->expects,
        .wants_other_types = sm_asset_format(job, SM_ABSENT) != SM_RESOURCE_ANY,
        .max_body_bytes = (uint64_t)crawl->config->max_body_bytes,
        .room = &job->worker->served,
    };
    sm_response response;
    sm_status status = sm_mount_serve(mount, &request, &response, error);
    return status == SM_OK ? sm_step_record(job, &response, error) : status;
}

const sm_job_ops sm_mounted_ops = {
    .screen = sm_step_screen,
    .skip = sm_step_skip,
    .start = start,
    .finish = sm_step_record,
    .follows_links = follows_links,
    .read_other = sm_asset_read,
    .is_never_rendered = is_error_page,
    .reads_folder = true,
};
