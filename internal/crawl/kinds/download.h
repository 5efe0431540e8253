#ifndef SM_KINDS_DOWNLOAD_H
#define SM_KINDS_DOWNLOAD_H

#include "crawl/core/job.h"

/* If the reply is XML that may be a listing, makes the entry one, to be requested again. */
bool sm_xml_listing_plan_request(sm_job *job, const sm_response *response);

/* Fills in `worker->page`, whose head has been read. */
sm_status sm_xml_listing_read(sm_job *job, const sm_response *response, sm_error *error);

/* Queues all the requests that the crawl's downloader has ready. */
sm_status sm_downloads_collect(sm_worker *worker, sm_error *error);

#endif
