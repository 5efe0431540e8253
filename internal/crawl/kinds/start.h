/* What is particular to a start URL, and to the URLs that it redirects to. */
#ifndef SM_KINDS_START_H
#define SM_KINDS_START_H

#include "crawl/core/job.h"

/* Screens a start URL. No filter applies, except that with `starts_only` a redirect to another
 * site is followed only with `request_external`. */
sm_skip_reason sm_start_screen(const sm_job *job);

/* Call where a start URL's redirects end. Adopts that site, and looks for its sitemaps. */
sm_status sm_start_land(sm_job *job, sm_error *error);

/* Whether a link leads to another URL of the site. */
bool sm_start_links_within_site(const sm_job *job, const sm_page *page);

/* For the page just read: its refresh's target, if no link stays on its site. Else absent. */
sm_str sm_start_refresh_target(const sm_job *job, const sm_page *page);

/* Notes the page's failure for the summary, and that it sets cookies. */
sm_status sm_start_note_page(sm_job *job, const sm_response *response, const sm_page *page,
                             sm_error *error);

#endif
