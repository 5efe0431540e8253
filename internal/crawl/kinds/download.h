#ifndef SM_KINDS_DOWNLOAD_H
#define SM_KINDS_DOWNLOAD_H

#include "crawl/core/job.h"

/* Queues all the requests that the crawl's downloader has ready. */
sm_status sm_downloads_collect(sm_worker *worker, sm_error *error);

#endif
