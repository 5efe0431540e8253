/* The search for files to download: a listing in XML, and a file that a listing names. */
#include "crawl/kinds/page.h"

/* A bucket lists 1,000 keys of 1 KB at most. Other XML may be of any size. */
enum {
    MAX_XML_LISTING_BYTES = 8 << 20
};

static sm_status request_xml_listing(sm_job *job, sm_error *error)
{
    sm_body_sink sink = {.keep = SM_KEEP_ALL, .enough = MAX_XML_LISTING_BYTES};
    return sm_job_send(job, (sm_request){.url = job->url, .sink = sink, .as_stored = true}, error);
}

static sm_status read_xml_listing(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_worker *worker = job->worker;
    sm_link_type type = sm_job_is_on_other_site(job) ? SM_LINK_EXTERNAL : SM_LINK_INTERNAL;
    return worker->crawl->link_filter.read_xml(response->body, type, &worker->page, &worker->arena,
                                               error);
}

const sm_job_ops sm_xml_listing_ops = {
    .screen = sm_step_screen,
    .robots_use = sm_step_robots_use,
    .skip = sm_step_skip,
    .start = request_xml_listing,
    .examine = sm_step_examine,
    .finish = sm_step_record,
    .read_other = read_xml_listing,
    .keeps_any_body = true,
};

static sm_status take_listed(sm_job *job, sm_error *error)
{
    const sm_link_filter *filter = &job->worker->crawl->link_filter;
    sm_status status = filter->take(filter->self, job->url.text, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

const sm_job_ops sm_listed_ops = {
    .screen = sm_step_screen,
    .robots_use = sm_job_obey_robots,
    .skip = sm_step_skip,
    .start = take_listed,
    .finish = sm_step_record,
};
