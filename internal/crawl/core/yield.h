/* Where the engine shows its pages to the trap guard, and to the detection of session ids. */
#ifndef SM_CORE_YIELD_H
#define SM_CORE_YIELD_H

#include "crawl/core/job.h"

/* Before a reply is read, so that its own links lose the session id that it sets. */
void sm_yield_note_cookies(sm_crawl *crawl, const sm_response *response);

/* Whether the job's URL may be requested. If not, it is to be deferred. */
bool sm_yield_allows(sm_job *job);

/*
 * Takes the job's page, which the worker's reader must have read last. `is_doubtful` is for the
 * entries of its links.
 */
sm_status sm_yield_observe(sm_job *job, const sm_page *page, bool *is_doubtful, sm_error *error);

/* The same for a page of an earlier run. Returns `is_doubtful`. */
bool sm_yield_observe_stored(sm_worker *worker, const sm_page *page);

#endif
