/* A page that redirects: its chain goes on, ends, loops, or has met a cookie gate. */
#ifndef SM_KINDS_REDIRECT_H
#define SM_KINDS_REDIRECT_H

#include "crawl/core/job.h"

/* Ends the job. `page` is its record so far. */
sm_status sm_redirect_follow(sm_job *job, const sm_response *response, sm_page *page,
                             sm_error *error);

/* Writes the records of the redirects that led to the job's URL. */
sm_status sm_redirect_end_chain(sm_job *job, sm_error *error);

#endif
