/* From a leased entry to its request, or to the reason why it gets none. */
#include "base/clock.h"
#include "crawl/engine/foreign.h"
#include "crawl/engine/parcels.h"
#include "crawl/engine/sitemaps.h"

static bool obeys_robots(const sm_job *job)
{
    const sm_entry *entry = job->entry;
    /* A sitemap named by the user or by robots.txt itself is meant to be read. */
    bool invited =
        entry->kind == SM_ENTRY_SITEMAP && entry->depth == 0 && !(entry->flags & SM_ENTRY_GUESSED);
    return !job->worker->crawl->config->ignore_robots && !invited;
}

static bool needs_robots(const sm_job *job)
{
    bool is_start = job->entry->flags & SM_ENTRY_START;
    return obeys_robots(job) || (is_start && sm_sitemaps_want_own(job->worker->crawl->config));
}

static bool is_forbidden(const sm_job *job, const sm_robots *robots)
{
    return robots && obeys_robots(job) && !sm_robots_allows(robots, sm_url_target(&job->url));
}

static sm_skip_reason judge(const sm_job *job)
{
    const sm_entry *entry = job->entry;
    bool exempt = sm_job_is_parcel(job) || (entry->flags & SM_ENTRY_START);
    sm_skip_reason reason = exempt ? SM_SKIP_NONE : sm_scope_judge(job->worker->scope, &job->url);
    /* Filters choose among pages, not among the sitemaps that list them. */
    if (reason == SM_SKIP_FILTER && entry->kind == SM_ENTRY_SITEMAP)
        reason = SM_SKIP_NONE;
    bool is_harmless = (entry->flags & SM_ENTRY_HARMLESS) || entry->skip == SM_SKIP_FILTER;
    if (reason == SM_SKIP_ACTION && is_harmless)
        reason = SM_SKIP_NONE;
    if (reason != SM_SKIP_NONE)
        return reason;
    /* A rule says more than a limit does: raising the limit would not bring the page. */
    if (entry->skip == SM_SKIP_LIMIT && is_forbidden(job, sm_origin_robots(job->origin)))
        return SM_SKIP_ROBOTS;
    return entry->skip;
}

static bool is_exhausted(sm_job *job)
{
    sm_entry *entry = job->entry;
    sm_traps *traps = job->worker->crawl->traps;
    bool exempt = entry->depth == 0 || entry->kind == SM_ENTRY_SITEMAP ||
                  entry->kind == SM_ENTRY_FOREIGN ||
                  (entry->flags & (SM_ENTRY_COUNTED | SM_ENTRY_AGAIN));
    entry->flags |= SM_ENTRY_COUNTED;
    return traps && !exempt && sm_traps_exhausted(traps, &job->url);
}

static sm_want want_for(const sm_job *job)
{
    const sm_entry *entry = job->entry;
    /* Any link to it may have a fragment, and it is to be asked for only once. */
    if (sm_foreign_needs_anchors(job) &&
        (!sm_url_names_file(&job->url) || (entry->flags & SM_ENTRY_CONFIRM)))
        return SM_WANT_HTML;
    if (entry->kind == SM_ENTRY_SITEMAP)
        return SM_WANT_STREAM;
    if (entry->kind != SM_ENTRY_PAGE && !(entry->flags & SM_ENTRY_CONFIRM))
        return SM_WANT_HEAD;
    return entry->kind == SM_ENTRY_FOREIGN ? SM_WANT_STATUS : SM_WANT_HTML;
}

static sm_status record_unasked(sm_job *job, sm_fault fault, const char *message, sm_error *error)
{
    sm_response response = {.fault = fault, .fault_message = sm_str_of(message)};
    return sm_job_record(job, &response, error);
}

/* Where not even a connection could be made, that is the truth about the page too. */
static sm_status refuse(sm_job *job, const sm_refusal *refusal, sm_error *error)
{
    sm_fault fault = refusal->fault;
    if (fault == SM_FAULT_DNS || fault == SM_FAULT_CONNECT || fault == SM_FAULT_TLS ||
        fault == SM_FAULT_BLOCKED || (fault == SM_FAULT_TIMEOUT && sm_job_is_foreign(job)))
        return record_unasked(job, fault, refusal->message, error);
    if (job->entry->flags & SM_ENTRY_START)
        sm_crawl_note_start_trouble(job->worker->crawl, job->url.text, sm_str_of(refusal->message));
    return sm_job_skip(job, SM_SKIP_ROBOTS, error);
}

static sm_status pass_repeat(sm_job *job, sm_error *error)
{
    sm_status status = sm_job_land(job, error);
    if (status == SM_OK)
        status = sm_job_write_chain(job, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

static sm_status ask_folder(sm_job *job, sm_error *error)
{
    sm_crawl *crawl = job->worker->crawl;
    sm_mount_request request = {
        .url = &job->url,
        .wants_html = sm_job_is_crawled(job) || crawl->config->fragments,
        .max_body_bytes = (uint64_t)crawl->config->max_body_bytes,
        .room = &job->worker->served,
    };
    sm_response response;
    job->request.url = job->url;
    sm_status status =
        sm_mount_serve(sm_mounts_find(&crawl->mounts, &job->url), &request, &response, error);
    return status == SM_OK ? sm_job_record(job, &response, error) : status;
}

static sm_status hand_to_guide(sm_job *job, sm_error *error)
{
    const sm_guide *guide = &job->worker->crawl->guide;
    sm_status status = guide->take(guide->self, job->url.text, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

sm_status sm_job_dispatch(sm_job *job, sm_error *error)
{
    if (job->entry->flags & SM_ENTRY_REPEAT)
        return pass_repeat(job, error);
    sm_skip_reason reason = judge(job);
    if (reason != SM_SKIP_NONE)
        return sm_job_skip(job, reason, error);
    if (job->entry->kind == SM_ENTRY_MOUNTED)
        return ask_folder(job, error);
    const char *excuse = sm_job_is_foreign(job) ? sm_foreign_excuse(job->origin) : NULL;
    if (excuse)
        return record_unasked(job, SM_FAULT_DEFERRED, excuse, error);

    const sm_robots *robots;
    sm_refusal refusal;
    sm_verdict verdict =
        sm_origin_enter(job->origin, needs_robots(job), sm_now_us(), &robots, &refusal);
    if (verdict == SM_VERDICT_NO_ROBOTS && obeys_robots(job))
        return refuse(job, &refusal, error);
    if (verdict != SM_VERDICT_GO && verdict != SM_VERDICT_NO_ROBOTS)
        return sm_job_run_errand(job, verdict, error);

    if (is_forbidden(job, robots))
        return sm_job_skip(job, SM_SKIP_ROBOTS, error);
    if (sm_job_is_parcel(job))
        return sm_parcels_ask(job, robots, error);
    if (job->entry->kind == SM_ENTRY_LISTED)
        return hand_to_guide(job, error);
    if (is_exhausted(job))
        return sm_job_skip(job, SM_SKIP_TRAP, error);
    if (sm_job_is_foreign(job))
        sm_foreign_note_request(job->origin);
    return sm_job_ask(job, &job->url, want_for(job), sm_job_on_own_response, error);
}
