/* Where the engine shows its pages to the trap guard, and to the detection of session ids. */
#ifndef SM_CORE_YIELD_H
#define SM_CORE_YIELD_H

#include "crawl/core/job.h"

/* Call before reading a reply, so that a session id that it sets is removed from its links. */
void sm_yield_note_cookies(sm_crawl *crawl, const sm_response *response);

/* Whether the job's URL may be requested. If not, it is to be deferred. */
bool sm_yield_allows(sm_job *job);

/*
 * Shows the trap guard the page that the worker's reader read last. Sets `is_doubtful` if the page
 * had nothing new, so that its links are marked SM_ENTRY_DOUBTFUL.
 */
sm_status sm_yield_observe(sm_job *job, const sm_page *page, bool *is_doubtful, sm_error *error);

/* The same for a page of an earlier run. Returns `is_doubtful`. */
bool sm_yield_observe_stored(sm_worker *worker, const sm_page *page);

/* Shows it the reply for a URL that it made up. */
sm_status sm_yield_observe_test(sm_job *job, const sm_page *page, sm_error *error);

#endif
