/*
 * A page that the crawl of --since knows. It is asked for conditionally, or not at all if its
 * sitemap dates it before the old record. Its old record then stands in for the body of a 200
 * reply, and so takes the same way as a page that was read: past the site's health, the trap guard
 * and admission.
 */
#ifndef SM_KINDS_RECRAWL_H
#define SM_KINDS_RECRAWL_H

#include "crawl/core/job.h"

/* Whether the job had better wait until the sitemaps are read, as one may spare its request. */
bool sm_recrawl_awaits_sitemaps(const sm_job *job);

/* A sitemap gives `lastmod`, which may be empty, for the page of `record`. */
void sm_recrawl_note_lastmod(sm_old_record record, sm_str lastmod);

/* In place of sm_job_send. */
sm_status sm_recrawl_send(sm_job *job, sm_request request, sm_error *error);

/* Turns a 304 into a 200 with the old record, or has the page fetched whole. Passes others on. */
sm_status sm_recrawl_receive(sm_job *job, const sm_response *response, sm_job_step *next,
                             sm_error *error);

/* Makes `worker->page` the old record, as this run would write it. */
void sm_recrawl_read(sm_job *job, const sm_response *response);

/* The `header_hash` of a page with this reply. */
uint32_t sm_recrawl_hash_headers(const sm_response *response);

#endif
