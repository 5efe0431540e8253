/* What a running download shows. */
#ifndef CLI_DOWNLOAD_PROGRESS_H
#define CLI_DOWNLOAD_PROGRESS_H

#include "progress.h"

/* Start with just `crawl.call` set. */
typedef struct cli_download_progress {
    cli_progress crawl;
    sm_download_stats last;
    double bytes_per_s; /* smoothed */
} cli_download_progress;

sm_download_observer cli_download_observer(cli_download_progress *progress);

#endif
