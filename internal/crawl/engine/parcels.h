/* A courier's parcels as jobs. An entry's `chain` holds the address of its parcel. */
#ifndef SM_ENGINE_PARCELS_H
#define SM_ENGINE_PARCELS_H

#include "crawl/engine/job.h"

static inline bool sm_job_is_parcel(const sm_job *job)
{
    return job->entry->kind == SM_ENTRY_PARCEL;
}

sm_parcel *sm_job_parcel(const sm_job *job);

/* Admits all that the courier has ready. */
sm_status sm_parcels_collect(sm_worker *worker, sm_error *error);

/* `robots` may be NULL. */
sm_status sm_parcels_ask(sm_job *job, const sm_robots *robots, sm_error *error);

/* The fetcher's `stream` callback. */
sm_status sm_parcels_on_bytes(void *owner, const sm_response *response, sm_str bytes, bool *wanted,
                              sm_error *error);

/* Each ends the job: with its final reply, or because robots.txt allows no request. */
sm_status sm_parcels_conclude(sm_job *job, const sm_response *response, sm_error *error);
sm_status sm_parcels_forbid(sm_job *job, sm_error *error);

#endif
