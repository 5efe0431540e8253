/* The steps of a page, which the other kinds that get a record share. */
#ifndef SM_KINDS_PAGE_H
#define SM_KINDS_PAGE_H

#include "crawl/kinds/kinds.h"

sm_skip_reason sm_step_screen(const sm_job *job);
sm_robots_use sm_step_robots_use(const sm_job *job);
sm_status sm_step_skip(sm_job *job, sm_skip_reason reason, sm_error *error);

/* Sends a request for the job's URL, unless the trap guard defers it. */
sm_status sm_step_request(sm_job *job, sm_request request, sm_error *error);

/* Reads the reply if it is a page, and adds what that shows to `job->evidence`. */
sm_job_step sm_step_add_page_evidence;

/* The same, and in a recrawl compares the page with its old record. */
sm_job_step sm_step_examine;

/* Has the URL requested again if the body that was dropped is needed, or else records it. */
sm_job_step sm_step_finish;

/* Takes a final reply to its line, by way of the browser if need be, and admits its links. */
sm_job_step sm_step_record;

/* Ends the job of a URL that was claimed before, and which only ends a chain of redirects. */
sm_status sm_step_pass_repeat(sm_job *job, sm_error *error);

#endif
