/*
 * Patience with other sites, whose links are only verified. One that wants a long pause or never
 * answers is left in peace, and its URLs get a record that says so in place of a request.
 */
#ifndef SM_ENGINE_FOREIGN_H
#define SM_ENGINE_FOREIGN_H

#include "crawl/engine/job.h"

#define SM_FOREIGN_PATIENCE_S 10

static inline bool sm_job_is_foreign(const sm_job *job)
{
    return job->entry->kind == SM_ENTRY_FOREIGN;
}

static inline bool sm_foreign_needs_anchors(const sm_job *job)
{
    return sm_job_is_foreign(job) && job->worker->crawl->config->fragments;
}

/* A request that used up its time there is not repeated. */
static inline bool sm_foreign_is_too_slow(const sm_job *job, const sm_response *response)
{
    return sm_job_is_foreign(job) && response->fault == SM_FAULT_TIMEOUT;
}

bool sm_foreign_asks_too_much(const sm_response *response);

void sm_foreign_note_request(sm_origin *origin);

/* For every reply to a foreign job, errands included. */
void sm_foreign_heed(sm_job *job, const sm_response *response);

/* Why the origin is not to be asked now, or NULL. */
const char *sm_foreign_excuse(sm_origin *origin);

#endif
