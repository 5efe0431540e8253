#include "crawl/kinds/asset.h"
#include "config/private.h"

sm_resource sm_asset_format(const sm_job *job, sm_str type)
{
    const sm_entry *entry = job->entry;
    if (!sm_private(job->worker->crawl->config)->request_assets || job->ops->only_verifies)
        return SM_RESOURCE_ANY;
    if (entry->expects == SM_RESOURCE_MANIFEST ||
        sm_str_equal_nocase(type, SM_STR("application/manifest+json")))
        return SM_RESOURCE_MANIFEST;
    /* Each style sheet of a folder is a start, so a link leads only to another name for one. */
    if (job->ops->reads_folder && entry->found_on.ptr)
        return SM_RESOURCE_ANY;
    bool is_style = entry->expects == SM_RESOURCE_STYLE || sm_str_equal_nocase(type, SM_TYPE_CSS) ||
                    sm_str_equal_nocase(sm_str_extension(sm_url_path(&job->url)), SM_STR(".css"));
    return is_style ? SM_RESOURCE_STYLE : SM_RESOURCE_ANY;
}

bool sm_reply_has_page(const sm_job *job, const sm_response *response)
{
    if (!response->body.ptr || response->is_challenge)
        return false;
    bool is_other = job->ops->keeps_any_body || sm_asset_format(job, response->content_type);
    return sm_response_says_html(response) || !is_other ||
           (!response->content_type.ptr && sm_page_sniffs_as_html(response->body));
}

bool sm_asset_plan_second_request(sm_job *job, const sm_response *response)
{
    sm_entry *entry = job->entry;
    if (response->body.ptr || response->fault || !sm_response_is_success(response) ||
        job->request.sink.keep == SM_KEEP_ALL)
        return false;
    sm_resource format = sm_asset_format(job, response->content_type);
    if (format) {
        entry->kind = SM_ENTRY_FILE;
        entry->expects = (uint8_t)format;
    }
    return format != SM_RESOURCE_ANY;
}

sm_status sm_asset_read(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_reader_input source = {
        .url = &job->url, .body = response->body, .charset = response->charset};
    return sm_reader_read_asset(job->worker->reader, &source,
                                sm_asset_format(job, response->content_type), &job->worker->page,
                                error);
}
