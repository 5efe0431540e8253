/* The way of one URL from its lease to its line, the same for every kind of request. */
#ifndef SM_ENGINE_PIPELINE_H
#define SM_ENGINE_PIPELINE_H

#include "crawl/core/worker.h"

sm_status sm_pipeline_start(sm_worker *worker, sm_entry *entry, sm_error *error);

/* The fetcher's `done` callback. */
sm_status sm_pipeline_on_response(void *owner, const sm_response *response, sm_error *error);

#endif
