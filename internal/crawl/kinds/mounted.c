/* A URL that a local folder answers for. */
#include "crawl/kinds/asset.h"
#include "crawl/kinds/page.h"

static sm_status start(sm_job *job, sm_error *error)
{
    sm_crawl *crawl = job->worker->crawl;
    sm_mount_request request = {
        .url = &job->url,
        .wants_html = sm_page_is_crawled(job) || crawl->config->fragments || job->entry->expects,
        .wants_other_types = sm_asset_format(job, SM_ABSENT) != SM_RESOURCE_ANY,
        .max_body_bytes = (uint64_t)crawl->config->max_body_bytes,
        .room = &job->worker->served,
    };
    sm_response response;
    sm_status status =
        sm_mount_serve(sm_mounts_find(&crawl->mounts, &job->url), &request, &response, error);
    return status == SM_OK ? sm_page_finish(job, &response, error) : status;
}

const sm_job_ops sm_mounted_ops = {
    .screen = sm_page_screen,
    .skip = sm_page_skip,
    .start = start,
    .finish = sm_page_finish,
};
