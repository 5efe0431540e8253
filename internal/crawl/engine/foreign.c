#include "crawl/engine/foreign.h"

#include "base/clock.h"

enum {
    HOPELESS_FAILURES = 8,
    HOPELESS_REST_S = 300,
};

bool sm_foreign_asks_too_much(const sm_response *response)
{
    return sm_response_is_throttling(response) &&
           sm_response_retry_after_s(response) > SM_FOREIGN_PATIENCE_S;
}

static void rest(sm_origin *origin, int64_t seconds, const char *excuse)
{
    int64_t until_us = sm_now_us() + seconds * SM_US_PER_S;
    if (until_us < origin->rests_until_us)
        return;
    origin->excuse = excuse;
    origin->rests_until_us = until_us;
}

void sm_foreign_note_request(sm_origin *origin)
{
    if (origin->long_delay_s)
        rest(origin, origin->long_delay_s, "not asked: the site wants a long pause (Crawl-delay)");
}

void sm_foreign_heed(sm_job *job, const sm_response *response)
{
    sm_origin *origin = job->origin;
    bool says_nothing = response->fault == SM_FAULT_TIMEOUT || response->status == 429;
    if (sm_foreign_asks_too_much(response)) {
        job->outcome.pause_ms = 0;
        rest(origin, sm_response_retry_after_s(response),
             "not asked: the site wants a long pause (Retry-After)");
    } else if (says_nothing && origin->failures_in_a_row >= HOPELESS_FAILURES) {
        rest(origin, HOPELESS_REST_S, "given up: the site keeps timing out or refusing");
    }
}

const char *sm_foreign_excuse(sm_origin *origin)
{
    return sm_now_us() < origin->rests_until_us ? origin->excuse : NULL;
}
