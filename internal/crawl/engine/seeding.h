/* Filling the frontier before the workers start. */
#ifndef SM_ENGINE_SEEDING_H
#define SM_ENGINE_SEEDING_H

#include "crawl/core/worker.h"

/* Parses the start URLs, and makes their sites the crawl's. */
sm_status sm_seeding_read_starts(sm_crawl *crawl, sm_error *error);

sm_status sm_seeding_admit_starts(sm_worker *worker, sm_error *error);

sm_status sm_seeding_write_starts(sm_worker *worker, sm_error *error);

#endif
