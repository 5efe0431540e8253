/* A request that a page in the browser makes. It keeps the crawl's rules, and gets no record. */
#ifndef SM_KINDS_SUBREQUEST_H
#define SM_KINDS_SUBREQUEST_H

#include "crawl/core/job.h"

/* Queues whatever the pages in the browser, not only this job's, have newly asked for. */
sm_status sm_subrequests_queue(sm_job *job, sm_error *error);

#endif
