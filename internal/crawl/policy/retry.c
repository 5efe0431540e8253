#include "crawl/policy/retry.h"

#include "base/clock.h"

enum {
    FIRST_WAIT_MS = 400,
    MAX_DOUBLINGS = 6,
    RETEST_PAUSE_MS = 250,
    MIN_OUTAGE_PAUSE_MS = 250,
    MAX_OUTAGE_PAUSE_MS = 15000,
};

bool sm_retry_may_help(const sm_response *response)
{
    switch (response->fault) {
    case SM_FAULT_NONE:
        return response->status == 408 || response->status == 429 || response->status >= 500;
    case SM_FAULT_DNS:
    case SM_FAULT_CONNECT:
    case SM_FAULT_TLS:
    case SM_FAULT_TIMEOUT:
    case SM_FAULT_TRUNCATED:
        return true;
    default:
        return false;
    }
}

sm_feedback sm_retry_feedback(const sm_response *response, double max_wait_s)
{
    sm_feedback feedback = {.reply = SM_REPLY_ANSWERED,
                            .latency_us = (uint32_t)SM_MIN(response->latency_us, UINT32_MAX)};
    if (sm_response_is_throttling(response)) {
        double wait_s = (double)sm_response_retry_after_s(response);
        feedback.pause_ms = (uint32_t)(SM_MIN(wait_s, max_wait_s) * 1000);
        feedback.reply = SM_REPLY_REFUSED;
    } else if (sm_retry_may_help(response)) {
        feedback.reply = response->fault == SM_FAULT_TIMEOUT ? SM_REPLY_TIMED_OUT : SM_REPLY_FAILED;
    }
    return feedback;
}

uint32_t sm_retry_wait_ms(unsigned failures, int64_t now_us)
{
    uint32_t mean_ms = FIRST_WAIT_MS << SM_MIN(failures - 1, MAX_DOUBLINGS);
    return mean_ms * 3 / 4 + (uint32_t)(now_us % (mean_ms / 2));
}

void sm_retry_note_reply(sm_tries *tries, bool may_help, int64_t retries, sm_evidence *evidence)
{
    evidence->earlier_signature = tries->signature;
    evidence->failures = tries->failures;
    evidence->refusals = tries->refusals;
    evidence->is_retest = tries->is_retest;
    evidence->will_retry = may_help && tries->failures < SM_MIN(retries, UINT8_MAX);
    tries->signature = 0;
    tries->is_retest = false;
}

bool sm_retry_decide(sm_tries *tries, sm_verdict verdict, const sm_evidence *evidence,
                     sm_feedback *feedback, uint32_t *wait_ms)
{
    if (verdict == SM_VERDICT_ACCEPT && !evidence->will_retry)
        return false;
    *wait_ms = 0;
    tries->signature = verdict == SM_VERDICT_REPEAT ? 0 : evidence->signature;
    tries->refusals += verdict != SM_VERDICT_ACCEPT;
    if (verdict == SM_VERDICT_ACCEPT) {
        *wait_ms = sm_retry_wait_ms(++tries->failures, evidence->received_us);
    } else if (verdict == SM_VERDICT_RETEST) {
        tries->is_retest = true;
        tries->failures += evidence->will_retry;
        feedback->pause_ms = evidence->wants_pause ? RETEST_PAUSE_MS : 0;
    } else if (verdict == SM_VERDICT_REFUSED) {
        /* A page that is simply broken must not lower the pace each time. */
        if (tries->refusals == 1 || !evidence->may_be_true)
            feedback->reply = evidence->may_be_true ? SM_REPLY_REFUSED_OR_BROKEN : SM_REPLY_REFUSED;
        if (tries->refusals > 1)
            *wait_ms = sm_retry_wait_ms(tries->refusals - 1U, evidence->received_us);
    }
    return true;
}

uint32_t sm_retry_outage_pause_ms(int64_t away_us)
{
    return (uint32_t)SM_MIN(away_us / SM_US_PER_MS / 4 + MIN_OUTAGE_PAUSE_MS, MAX_OUTAGE_PAUSE_MS);
}
