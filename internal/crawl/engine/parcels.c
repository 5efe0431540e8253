#include "crawl/engine/parcels.h"

#include "base/error.h"
#include "crawl/engine/admit.h"
#include "crawl/engine/guard.h"

sm_parcel *sm_job_parcel(const sm_job *job)
{
    sm_parcel *parcel;
    memcpy(&parcel, job->entry->chain.ptr, sizeof parcel);
    return parcel;
}

static sm_status admit(sm_worker *worker, sm_parcel *parcel, sm_str url, sm_error *error)
{
    sm_admit(worker, &(sm_entry){.url = url,
                                 .chain = {(const char *)&parcel, sizeof parcel},
                                 .kind = SM_ENTRY_PARCEL,
                                 .flags = SM_ENTRY_AGAIN});
    return sm_admit_send(worker, error);
}

sm_status sm_parcels_collect(sm_worker *worker, sm_error *error)
{
    const sm_crawl *crawl = worker->crawl;
    for (;;) {
        sm_parcel *parcel = NULL;
        sm_status status = crawl->courier.next(crawl->courier.self, &parcel, error);
        sm_url url;
        if (parcel && !crawl->has_crawled && sm_url_split(parcel->url, &url))
            status = sm_guard_name(worker, &url, error);
        if (parcel && status == SM_OK)
            status = admit(worker, parcel, parcel->url, error);
        if (!parcel || status != SM_OK)
            return status;
    }
}

static sm_status end(sm_job *job, const sm_response *response, sm_str failure, sm_error *error)
{
    const sm_courier *courier = &job->worker->crawl->courier;
    sm_status status = courier->end(courier->self, sm_job_parcel(job), response, failure, error);
    if (status == SM_OK)
        status = sm_parcels_collect(job->worker, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

sm_status sm_parcels_ask(sm_job *job, const sm_robots *robots, sm_error *error)
{
    const sm_crawl *crawl = job->worker->crawl;
    sm_parcel *parcel = sm_job_parcel(job);
    parcel->paced = crawl->config->rate > 0 || crawl->config->delay_s > 0 ||
                    (robots && sm_robots_crawl_delay_s(robots) > 0);
    parcel->advanced = false;
    if (!crawl->courier.begin(parcel))
        return end(job, NULL, SM_ABSENT, error);
    return sm_job_ask(job, &job->url, parcel->want, sm_job_on_own_response, error);
}

sm_status sm_parcels_on_bytes(void *owner, const sm_response *response, sm_str bytes, bool *wanted,
                              sm_error *error)
{
    sm_job *job = owner;
    sm_parcel *parcel = sm_job_parcel(job);
    sm_status status = job->worker->crawl->courier.receive(parcel, response, bytes, wanted, error);
    if (parcel->advanced)
        job->entry->attempts = 0;
    bool is_first = response->received == bytes.len;
    return status == SM_OK && is_first ? sm_parcels_collect(job->worker, error) : status;
}

/* Through the frontier, so that the target's robots.txt and pace apply. */
static sm_status redirect(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_parcel *parcel = sm_job_parcel(job);
    sm_resolved target;
    if (sm_job_locate(job, response, &job->worker->arena, &target) != SM_URL_HTTP)
        return end(job, response, SM_STR("it redirects to no http or https URL"), error);
    if (++parcel->redirects > SM_MAX_REDIRECT_HOPS)
        return end(job, response, SM_STR("too many redirects in a row"), error);
    sm_status status = admit(job->worker, parcel, target.url.text, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

sm_status sm_parcels_conclude(sm_job *job, const sm_response *response, sm_error *error)
{
    if (sm_response_is_redirect(response) && !response->fault)
        return redirect(job, response, error);
    if (sm_response_is_success(response) && !response->fault)
        return end(job, response, SM_ABSENT, error);
    sm_str failure = sm_describe_failure(response, &job->worker->arena);
    return failure.ptr ? end(job, response, failure, error) : sm_fail_memory(error);
}

sm_status sm_parcels_forbid(sm_job *job, sm_error *error)
{
    sm_str failure = sm_origin_robots(job->origin)
                         ? SM_ROBOTS_FORBID
                         : SM_STR("robots.txt cannot be read (see --ignore-robots)");
    return end(job, NULL, failure, error);
}
