/* The steps of a page, which the other kinds that get a record share. */
#ifndef SM_KINDS_PAGE_H
#define SM_KINDS_PAGE_H

#include "crawl/kinds/kinds.h"

sm_skip_reason sm_page_screen(const sm_job *job);
sm_robots_use sm_page_robots_use(const sm_job *job);
sm_status sm_page_skip(sm_job *job, sm_skip_reason reason, sm_error *error);

/* Sends a request for the job's URL, unless the trap guard defers it. */
sm_status sm_page_request(sm_job *job, sm_request request, sm_error *error);

sm_job_step sm_page_examine;

/* Has the URL requested again if the body that was dropped is needed, or else records it. */
sm_job_step sm_page_finish;

/* Takes a final reply to its line, by way of the browser if need be, and admits its links. */
sm_job_step sm_page_record;

/* Ends the job of a URL that was claimed before, and which only ends a chain of redirects. */
sm_status sm_page_pass_repeat(sm_job *job, sm_error *error);

#endif
