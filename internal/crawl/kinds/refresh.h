/* A start page that only refreshes to another site is a redirect. */
#ifndef SM_KINDS_REFRESH_H
#define SM_KINDS_REFRESH_H

#include "crawl/core/job.h"

/* For the page just read: its refresh's target, if no link stays on its site. Else absent. */
sm_str sm_refresh_leaves_site(const sm_job *job, const sm_page *page);

#endif
