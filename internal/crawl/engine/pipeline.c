/* Read downward: screen the URL, consult robots.txt, send, weigh the reply, and retry or finish. */
#include "crawl/engine/pipeline.h"

#include "base/clock.h"
#include "base/error.h"
#include "crawl/core/address_guard.h"
#include "crawl/engine/capacity.h"
#include "crawl/kinds/cookies.h"
#include "crawl/kinds/page.h"
#include "crawl/policy/retry.h"

enum {
    /* A held reply does not wait for the other requests to its host for longer. */
    MAX_WAIT_FOR_OTHERS_US = 2000000,
};

static const sm_job_ops *const kinds[SM_ENTRY_KIND_COUNT] = {
    [SM_ENTRY_PAGE] = &sm_page_ops,         [SM_ENTRY_FILE] = &sm_file_ops,
    [SM_ENTRY_FOREIGN] = &sm_foreign_ops,   [SM_ENTRY_SITEMAP] = &sm_sitemap_ops,
    [SM_ENTRY_MOUNTED] = &sm_mounted_ops,   [SM_ENTRY_LISTED] = &sm_listed_ops,
    [SM_ENTRY_DOWNLOAD] = &sm_download_ops, [SM_ENTRY_ROBOTS] = &sm_robots_ops,
    [SM_ENTRY_PROBE] = &sm_probe_ops,       [SM_ENTRY_MADE_UP] = &sm_made_up_ops,
    [SM_ENTRY_COOKIES] = &sm_cookies_ops,   [SM_ENTRY_XML_LISTING] = &sm_xml_listing_ops,
    [SM_ENTRY_GATE] = &sm_gate_ops,         [SM_ENTRY_SUBREQUEST] = &sm_subrequest_ops,
    [SM_ENTRY_SERIES] = &sm_series_ops,
};

static sm_skip_reason screen(const sm_job *job, sm_robots_use use);
static sm_status consult_robots(sm_job *job, sm_robots_use use, sm_error *error);
static sm_status send_request(sm_job *job, sm_error *error);
static sm_status weigh(sm_job *job, const sm_response *response, sm_error *error);
static sm_status apply(sm_job *job, const sm_response *response, sm_verdict verdict,
                       sm_error *error);

sm_status sm_pipeline_start(sm_worker *worker, sm_entry *entry, sm_error *error)
{
    sm_job *job;
    sm_arena_reset(&worker->arena);
    sm_status status = sm_job_new(worker, entry, kinds[entry->kind], &job, error);
    if (status != SM_OK)
        return status;
    if (entry->flags & SM_ENTRY_REPEAT)
        return sm_step_pass_repeat(job, error);

    sm_robots_use use = job->ops->robots_use ? job->ops->robots_use(job) : SM_ROBOTS_UNUSED;
    sm_skip_reason reason = screen(job, use);
    if (reason == SM_SKIP_LIMIT && !worker->crawl->budget_cut)
        worker->crawl->budget_cut = true;
    if (reason != SM_SKIP_NONE)
        return job->ops->skip(job, reason, error);
    return use == SM_ROBOTS_UNUSED ? send_request(job, error) : consult_robots(job, use, error);
}

static bool forbids(const sm_robots *robots, sm_robots_use use, const sm_job *job)
{
    return robots && use == SM_ROBOTS_OBEYED && !sm_robots_allows(robots, sm_url_target(&job->url));
}

static sm_skip_reason screen(const sm_job *job, sm_robots_use use)
{
    sm_skip_reason reason = job->ops->screen ? job->ops->screen(job) : SM_SKIP_NONE;
    if (reason != SM_SKIP_NONE)
        return reason;
    /* A rule says more than a limit does: raising the limit would not bring the page. */
    if (job->entry->skip == SM_SKIP_LIMIT && forbids(sm_origin_robots(job->origin), use, job))
        return SM_SKIP_ROBOTS;
    return job->entry->skip;
}

/* A request on behalf of the job's origin. */
static sm_status add_side_request(sm_job *job, sm_entry_kind kind, bool alone, sm_error *error)
{
    const sm_entry *cause = job->entry;
    sm_entry entry = {.url = cause->url, .kind = kind, .flags = cause->flags & SM_ENTRY_START};
    entry.flags |= alone ? SM_ENTRY_ALONE : 0;
    entry.flags |= sm_job_is_on_other_site(job) ? SM_ENTRY_OTHER_SITE : 0;
    entry.flags |= job->ops->only_verifies ? SM_ENTRY_FOR_LINK : 0;
    entry.flags |= job->ops->wants_file ? SM_ENTRY_FOR_FILE : 0;
    return sm_job_add_local(job, entry, error);
}

/* Where not even a connection could be made, that is the truth about the URL too. */
static sm_status fail_without_robots(sm_job *job, sm_error *error)
{
    sm_origin_lock(job->origin);
    sm_robots_failure failure = job->origin->robots.failure;
    sm_origin_unlock(job->origin);
    sm_fault fault = failure.fault;
    sm_response response = {.fault = fault, .fault_message = sm_str_of(failure.message)};
    if (fault == SM_FAULT_DNS || fault == SM_FAULT_CONNECT || fault == SM_FAULT_TLS ||
        fault == SM_FAULT_BLOCKED || (fault == SM_FAULT_TIMEOUT && job->ops->only_verifies))
        return job->ops->finish(job, &response, error);
    if (job->entry->flags & SM_ENTRY_START)
        sm_crawl_note_start_trouble(job->worker->crawl, job->url.text, response.fault_message);
    return job->ops->skip(job, SM_SKIP_ROBOTS, error);
}

/* The request for robots.txt has its host to itself, so a job that is requeued comes after it. */
static sm_status consult_robots(sm_job *job, sm_robots_use use, sm_error *error)
{
    sm_origin_lock(job->origin);
    sm_robots_state state = sm_robots_cache_consult(&job->origin->robots, sm_now_us());
    const sm_robots *robots = job->origin->robots.rules;
    sm_origin_unlock(job->origin);

    if (state == SM_ROBOTS_DUE || state == SM_ROBOTS_PENDING) {
        sm_status status =
            state == SM_ROBOTS_DUE ? add_side_request(job, SM_ENTRY_ROBOTS, true, error) : SM_OK;
        return status == SM_OK ? sm_job_requeue(job, 0, error) : status;
    }
    if (state == SM_ROBOTS_UNREACHABLE && use == SM_ROBOTS_OBEYED)
        return fail_without_robots(job, error);
    return forbids(robots, use, job) ? job->ops->skip(job, SM_SKIP_ROBOTS, error)
                                     : send_request(job, error);
}

static sm_status send_request(sm_job *job, sm_error *error)
{
    bool lacks_cookies = false;
    sm_status status = job->ops->examine ? sm_cookies_prepare(job, &lacks_cookies, error) : SM_OK;
    if (status != SM_OK)
        return status;
    return lacks_cookies ? sm_job_requeue(job, 0, error) : job->ops->start(job, error);
}

sm_status sm_pipeline_on_response(void *owner, const sm_response *response, sm_error *error)
{
    sm_job *job = owner;
    sm_crawl *crawl = job->worker->crawl;
    sm_arena_reset(&job->worker->arena);
    crawl->counters.in_flight--;
    crawl->counters.bytes_received += response->received;
    bool misleads = job->ops->may_be_private && response->peer == SM_PEER_PRIVATE;
    sm_status status = sm_address_guard_learn(job->worker, job->asked_origin,
                                              misleads ? SM_PEER_UNKNOWN : response->peer,
                                              job->request.url.text, error);
    if (status != SM_OK)
        return status;
    if (sm_capacity_was_exceeded(crawl, response))
        return sm_capacity_reduce(job, error);
    job->outcome.feedback = sm_retry_feedback(response, crawl->config->max_wait_s);
    sm_job_step *next = job->ops->examine ? weigh : job->ops->finish;
    return job->ops->receive ? job->ops->receive(job, response, next, error)
                             : next(job, response, error);
}

/* Unlocks the origin, and sends the probe that its health may want. */
static sm_status unlock_and_probe(sm_job *job, sm_error *error)
{
    bool alone;
    bool wants_probe = sm_health_take_probe(job->origin->health, &alone);
    sm_origin_unlock(job->origin);
    return wants_probe ? add_side_request(job, SM_ENTRY_PROBE, alone, error) : SM_OK;
}

static sm_status weigh(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_entry *entry = job->entry;
    sm_evidence *evidence = &job->evidence;
    *evidence = sm_evidence_of(response, entry->url, sm_now_us());
    sm_retry_note_reply(&entry->tries, sm_retry_may_help(response),
                        job->worker->crawl->config->retries, evidence);
    sm_status status = job->ops->examine(job, response, error);
    if (status != SM_OK || sm_job_is_on_other_site(job))
        return status == SM_OK ? apply(job, response, SM_VERDICT_ACCEPT, error) : status;

    sm_health *health = sm_origin_lock_health(job->origin);
    if (!health)
        return sm_fail_memory(error);
    sm_verdict verdict = sm_health_observe(health, evidence, entry->url);
    sm_health_correct(health, evidence, &job->outcome.feedback);
    status = unlock_and_probe(job, error);
    return status == SM_OK ? apply(job, response, verdict, error) : status;
}

static sm_status review(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_frontier frontier = job->worker->crawl->frontier;
    sm_host_work work = frontier.ops->host_work(frontier.self, job->entry);
    int64_t now_us = sm_now_us();
    bool is_idle =
        (!work.has_queue || sm_jobs_are_backed_up(job->worker)) &&
        (!work.is_being_asked || now_us - job->evidence.received_us > MAX_WAIT_FOR_OTHERS_US);
    sm_origin_lock(job->origin);
    sm_verdict verdict =
        sm_health_review(job->origin->health, &job->evidence, job->url.text, is_idle, now_us);
    sm_status status = unlock_and_probe(job, error);
    return status == SM_OK ? apply(job, response, verdict, error) : status;
}

static sm_status apply(sm_job *job, const sm_response *response, sm_verdict verdict,
                       sm_error *error)
{
    sm_status status = SM_OK;
    if (verdict == SM_VERDICT_VISIT_GATE)
        status = sm_cookies_visit_gate(job, response, error);
    if (verdict == SM_VERDICT_VISIT_GATE || verdict == SM_VERDICT_HOLD)
        return status == SM_OK ? sm_job_wait(job, response, review, error) : status;

    uint32_t wait_ms;
    if (!sm_retry_decide(&job->entry->tries, verdict, &job->evidence, &job->outcome.feedback,
                         &wait_ms))
        return job->ops->finish(job, response, error);
    sm_crawl_say(job->worker->crawl, SM_LEVEL_DETAIL, "%.*s: %.*s; trying again",
                 SM_STR_ARG(job->url.text), SM_STR_ARG(sm_job_describe(job, response)));
    return sm_job_requeue(job, wait_ms, error);
}
