/* Whether the reply to a job's own request is final, or the request is to be made again. */
#include <sys/random.h>

#include "base/clock.h"
#include "crawl/engine/foreign.h"
#include "crawl/engine/parcels.h"

enum {
    FIRST_BACKOFF_MS = 400,
    MAX_BACKOFF_DOUBLINGS = 6,
    /* A page that brings the server down each time must not be asked for without end. */
    MAX_EXCUSES = 5,
};

static bool is_from_gateway(int status)
{
    return (status >= 502 && status <= 504) || (status >= 520 && status <= 530);
}

bool sm_is_sign_of_trouble(const sm_response *response)
{
    int status = response->status;
    if (status == 0)
        return response->fault == SM_FAULT_DNS || response->fault == SM_FAULT_CONNECT ||
               response->fault == SM_FAULT_TLS || response->fault == SM_FAULT_TIMEOUT;
    return status == 408 || status == 429 || status == 500 || is_from_gateway(status);
}

static bool may_pass(const sm_response *response)
{
    return sm_is_sign_of_trouble(response) || response->fault == SM_FAULT_TIMEOUT ||
           response->fault == SM_FAULT_TRUNCATED;
}

uint32_t sm_backoff_ms(unsigned failures)
{
    uint32_t mean_ms = FIRST_BACKOFF_MS << SM_MIN(failures - 1, MAX_BACKOFF_DOUBLINGS);
    uint32_t chance = 0;
    if (getrandom(&chance, sizeof chance, GRND_NONBLOCK) < 0)
        return mean_ms;
    return mean_ms * 3 / 4 + chance % (mean_ms / 2);
}

sm_str sm_describe_failure(const sm_response *response, sm_arena *arena)
{
    if (response->fault || response->fault_message.ptr)
        return response->fault_message;
    sm_buf text = {0};
    sm_buf_printf(&text, "HTTP status %d", response->status);
    return sm_arena_adopt(arena, &text);
}

static bool is_last_attempt(const sm_job *job)
{
    int64_t retries = job->worker->crawl->config->retries;
    return job->entry->attempts >= SM_MIN(retries, UINT8_MAX);
}

sm_status sm_job_weigh_failure(sm_job *job, sm_error *error)
{
    sm_entry *entry = job->entry;
    bool behind_gateway =
        is_from_gateway(job->failure.status) || job->failure.fault == SM_FAULT_TIMEOUT;
    sm_verdict verdict = SM_VERDICT_GO;
    if (sm_is_sign_of_trouble(&job->failure) && entry->excuses < MAX_EXCUSES)
        verdict =
            sm_origin_diagnose(job->origin, job->failed_us, is_last_attempt(job), behind_gateway);
    if (verdict == SM_VERDICT_DOWN) {
        entry->excuses++;
        entry->attempts = 0;
        return sm_job_requeue(job, 0, error);
    }
    if (verdict != SM_VERDICT_GO)
        return sm_job_run_errand(job, verdict, error);
    if (is_last_attempt(job))
        return sm_job_record(job, &job->failure, error);

    sm_str cause = sm_describe_failure(&job->failure, &job->worker->arena);
    sm_crawl_say(job->worker->crawl, SM_LEVEL_DETAIL, "%.*s: %.*s; trying again",
                 SM_STR_ARG(entry->url), SM_STR_ARG(cause));
    entry->attempts++;
    return sm_job_requeue(job, sm_backoff_ms(entry->attempts), error);
}

/* Keeps what a record needs, since the transfer is reused meanwhile. */
static void keep_failure(sm_job *job, const sm_response *response)
{
    job->failed_us = sm_now_us();
    job->failure = (sm_response){
        .status = response->status,
        .content_type = sm_arena_copy(&job->arena, response->content_type),
        .x_robots_tag = sm_arena_copy(&job->arena, response->x_robots_tag),
        .content_length = response->content_length,
        .is_challenge = response->is_challenge,
        .received = response->received,
        .fault = response->fault,
        .fault_message = sm_arena_copy(&job->arena, response->fault_message),
        .elapsed_us = response->elapsed_us,
    };
}

static sm_str without_final_slash(sm_str path)
{
    return sm_str_take(path, path.len - sm_str_ends_with(path, SM_STR("/")));
}

/* Some servers send HEAD alone to an error page. A change of scheme, host or slash is not that. */
static bool redirects_elsewhere(const sm_job *job, const sm_response *response)
{
    sm_resolved target;
    return sm_job_locate(job, response, &job->worker->arena, &target) != SM_URL_HTTP ||
           sm_str_equal(target.url.text, job->url.text) ||
           !sm_str_equal(sm_url_query(&target.url), sm_url_query(&job->url)) ||
           !sm_str_equal(without_final_slash(sm_url_path(&target.url)),
                         without_final_slash(sm_url_path(&job->url)));
}

static bool needs_get(const sm_job *job, const sm_response *response)
{
    if (job->want != SM_WANT_HEAD || sm_job_is_parcel(job) || response->fault == SM_FAULT_BLOCKED)
        return false;
    if (response->fault || response->status >= 400)
        return true;
    if (response->status >= 300)
        return !sm_response_is_redirect(response) || redirects_elsewhere(job, response);
    bool may_be_html = sm_response_says_html(response) || !response->content_type.ptr;
    bool is_read = job->entry->kind == SM_ENTRY_FILE || sm_foreign_needs_anchors(job);
    return is_read && sm_response_is_success(response) && may_be_html;
}

static void note_health(sm_job *job, const sm_response *response)
{
    const sm_entry *entry = job->entry;
    sm_origin *origin = job->origin;
    if (sm_is_sign_of_trouble(response))
        origin->failures_in_a_row++;
    else if (origin->failures_in_a_row)
        origin->failures_in_a_row = 0;
    if (job->outcome.reply == SM_REPLY_THROTTLED && (entry->flags & SM_ENTRY_ALONE) &&
        !job->outcome.pause_ms)
        job->doubts_pace = ++origin->lone_refusals >= SM_SUSPICIOUS_REFUSALS;
    if (entry->kind == SM_ENTRY_PAGE && sm_response_is_success(response) && !response->fault)
        sm_origin_offer_witness(origin, entry->url, entry->flags & SM_ENTRY_START);
}

sm_status sm_job_on_own_response(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_entry *entry = job->entry;
    note_health(job, response);
    if (sm_job_is_foreign(job) && sm_foreign_asks_too_much(response))
        return sm_job_record(job, response, error);
    if (needs_get(job, response)) {
        entry->flags |= SM_ENTRY_CONFIRM;
        return sm_job_requeue(job, 0, error);
    }
    if (!may_pass(response) || sm_foreign_is_too_slow(job, response))
        return sm_job_record(job, response, error);
    keep_failure(job, response);
    return sm_job_weigh_failure(job, error);
}
