/* The steps of a page, which the other kinds that get a record share. */
#ifndef SM_KINDS_PAGE_H
#define SM_KINDS_PAGE_H

#include "crawl/kinds/kinds.h"

sm_skip_reason sm_page_screen(const sm_job *job);
sm_robots_use sm_page_robots_use(const sm_job *job);
sm_status sm_page_skip(sm_job *job, sm_skip_reason reason, sm_error *error);

/* Sends a request for the job's URL, unless the trap guard defers it. */
sm_status sm_page_request(sm_job *job, sm_request request, sm_error *error);

/* Makes `worker->page` the job's record, unless it is that already. */
sm_status sm_page_read_reply(sm_job *job, const sm_response *response, sm_error *error);

sm_job_step sm_page_examine;
sm_job_step sm_page_finish;

/* Ends the job of a URL that was claimed before, and which only ends a chain of redirects. */
sm_status sm_page_pass_repeat(sm_job *job, sm_error *error);

/* Whether its links count, rather than just its anchors. */
static inline bool sm_page_is_crawled(const sm_job *job)
{
    const sm_entry *entry = job->entry;
    /* Each page of a folder is a start, so a link there leads at most to another name for one. */
    if (entry->kind == SM_ENTRY_MOUNTED)
        return !entry->found_on.ptr || job->is_app_route ||
               job->worker->crawl->config->redirect_rows.count;
    /* The relative links of a page in place of "js/app.js" would lead on without end. */
    return entry->kind != SM_ENTRY_FOREIGN && !(entry->expects && sm_url_names_file(&job->url));
}

#endif
