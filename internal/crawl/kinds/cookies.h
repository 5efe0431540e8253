/* Requests that are made only for the cookies that they may bring. */
#ifndef SM_KINDS_COOKIES_H
#define SM_KINDS_COOKIES_H

#include "crawl/core/job.h"

/* Notes a URL that sets cookies, for a resumed crawl or another process to visit first. */
sm_status sm_cookies_note_source(sm_job *job, const sm_url *url, sm_error *error);

/* Has the origin's cookie source visited if that is due, and says whether the job must wait. */
sm_status sm_cookies_prepare(sm_job *job, bool *must_wait, sm_error *error);

/* For SM_VERDICT_VISIT_GATE, given the redirect. */
sm_status sm_cookies_visit_gate(sm_job *job, const sm_response *response, sm_error *error);

/* As sm_health_note_gate. */
void sm_cookies_note_gate(sm_job *job, bool ends_visit, bool set_cookie);

#endif
