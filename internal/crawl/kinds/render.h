/* A page that goes through the browser between its reply and its record. */
#ifndef SM_KINDS_RENDER_H
#define SM_KINDS_RENDER_H

#include "crawl/core/job.h"

/* Leaves `crawl->renderer` NULL under --render never. No browser starts before a page needs it. */
sm_status sm_render_prepare(sm_crawl *crawl, size_t cores, sm_error *error);

/* Whether the page that the worker has just read from `response` needs the browser. */
bool sm_render_is_needed(sm_job *job, const sm_response *response);

/* Sets `job->rendering`, and has `job->ops->finish` called again once that is done. */
sm_status sm_render_start(sm_job *job, const sm_response *response, sm_error *error);

/* Where the page's scripts have sent it, if that is another page; else absent. */
sm_str sm_render_redirect(sm_job *job);

/* Adds to the worker's page, which is read from the result, how its rendering went. */
void sm_render_annotate(sm_job *job);

#endif
