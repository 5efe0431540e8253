/* How many threads and requests this process can afford, of those the config asks for. */
#ifndef SM_ENGINE_CAPACITY_H
#define SM_ENGINE_CAPACITY_H

#include "crawl/core/job.h"

typedef struct sm_capacity {
    size_t threads;
    size_t jobs;
    bool short_of_descriptors;
    size_t cores; /* that it may use, whether or not there are threads for them */
} sm_capacity;

sm_capacity sm_capacity_for(const sm_config *config);

/* Whether the request failed because this process has run out of descriptors. */
bool sm_capacity_was_exceeded(sm_crawl *crawl, const sm_response *response);

/* Requeues such a job, and lowers its worker's share. */
sm_status sm_capacity_reduce(sm_job *job, sm_error *error);

#endif
