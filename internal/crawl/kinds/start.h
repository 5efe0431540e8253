#ifndef SM_KINDS_START_H
#define SM_KINDS_START_H

#include "crawl/core/job.h"

/* Where a start URL's redirects end: adopts that site and looks for its sitemaps. */
sm_status sm_start_land(sm_job *job, sm_error *error);

/* Start URLs and their redirects are exempt from filters, but a table of redirects heeds --offline.
 */
sm_skip_reason sm_start_screen(const sm_job *job);

#endif
