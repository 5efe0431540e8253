/* What a running crawl or download shows: messages, progress, and a disk that is filling up. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "command.h"

enum {
    CLI_PACE_SAMPLES = 16 /* about three seconds */
};

/* Start with just `call` set. */
typedef struct cli_progress {
    const cli_call *call;
    struct {
        uint64_t pages;
        uint64_t ms;
    } samples[CLI_PACE_SAMPLES];
    size_t sample_count;
    bool warned_of_disk;
    sm_download_stats last_transfers;
    double bytes_per_s; /* smoothed */
} cli_progress;

sm_observer cli_crawl_observer(cli_progress *progress);
sm_download_observer cli_download_observer(cli_progress *progress);

#endif
