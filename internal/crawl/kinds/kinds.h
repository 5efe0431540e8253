/* The kinds of request: one table of operations for each sm_entry_kind. */
#ifndef SM_KINDS_KINDS_H
#define SM_KINDS_KINDS_H

#include "crawl/core/job.h"

extern const sm_job_ops sm_page_ops;        /* page.c */
extern const sm_job_ops sm_file_ops;        /* file.c */
extern const sm_job_ops sm_foreign_ops;     /* foreign.c */
extern const sm_job_ops sm_mounted_ops;     /* mounted.c */
extern const sm_job_ops sm_sitemap_ops;     /* sitemap.c */
extern const sm_job_ops sm_listed_ops;      /* listing.c */
extern const sm_job_ops sm_xml_listing_ops; /* listing.c */
extern const sm_job_ops sm_download_ops;    /* download.c */
extern const sm_job_ops sm_robots_ops;      /* robots.c */
extern const sm_job_ops sm_probe_ops;       /* probe.c */
extern const sm_job_ops sm_made_up_ops;     /* robots.c */
extern const sm_job_ops sm_series_ops;      /* series.c */
extern const sm_job_ops sm_cookies_ops;     /* cookies.c */
extern const sm_job_ops sm_gate_ops;        /* cookies.c */
extern const sm_job_ops sm_subrequest_ops;  /* subrequest.c */

/* For `robots_use`. */
static inline sm_robots_use sm_job_obey_robots(const sm_job *job)
{
    return job->worker->crawl->config->ignore_robots ? SM_ROBOTS_UNUSED : SM_ROBOTS_OBEYED;
}

#endif
