#ifndef SM_ENGINE_RESUME_H
#define SM_ENGINE_RESUME_H

#include "crawl/core/worker.h"

/* Looks for damage in the stored crawl. Call it before the writers start and empty their files. */
sm_status sm_resume_check(sm_crawl *crawl, sm_error *error);

/*
 * Replays the crawl folder: what has a line is done, and what the lines say to follow is admitted
 * as it was when they were written. The writers that have started get the lines too.
 */
sm_status sm_resume(sm_worker *worker, sm_error *error);

#endif
