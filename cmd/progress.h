/* The progress line of a running crawl, and the warning of a disk that is filling up. */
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
} cli_progress;

void cli_progress_update(cli_progress *progress, const sm_stats *stats);

#endif
