#include "download_progress.h"

#include "terminal.h"
#include "units.h"

#define FULL_BAR    "################"
#define SMOOTHING_S 3.0

static void on_message(void *self, sm_level level, const char *text)
{
    cli_say(((cli_download_progress *)self)->crawl.call, level, "%s", text);
}

static void on_spidering(void *self, const sm_stats *stats)
{
    cli_progress_update(&((cli_download_progress *)self)->crawl, stats);
}

static void measure_speed(cli_download_progress *progress, const sm_download_stats *stats)
{
    double span_s = (double)SM_MAX(stats->elapsed_ms - progress->last.elapsed_ms, 1) / 1000;
    double speed = (double)(stats->bytes_received - progress->last.bytes_received) / span_s;
    double memory_s = SM_MIN((double)progress->last.elapsed_ms / 1000, SMOOTHING_S);
    progress->bytes_per_s += (speed - progress->bytes_per_s) * span_s / (span_s + memory_s);
    progress->last = *stats;
}

static void on_transferring(void *self, const sm_download_stats *stats)
{
    cli_download_progress *progress = self;
    const cli_call *call = progress->crawl.call;
    measure_speed(progress, stats);
    uint64_t ended = stats->transferred + stats->unchanged + stats->failed;
    uint64_t bytes = SM_MAX(stats->bytes, stats->bytes_done);
    uint64_t left = bytes - stats->bytes_done;
    double share =
        left ? (double)stats->bytes_done / (double)bytes : (double)ended / (double)stats->files;
    bool has_eta = left && progress->bytes_per_s >= 1;
    uint64_t eta_ms = has_eta ? (uint64_t)((double)left / progress->bytes_per_s + 1) * 1000 : 0;

    int width = (int)strlen(FULL_BAR);
    cli_show_progress(call, "[%-*.*s] %s/%s  %s/s  ETA %s  %s/%s files", width,
                      (int)(share * width), FULL_BAR, cli_size(stats->bytes_done).text,
                      cli_size(bytes).text, cli_size((uint64_t)progress->bytes_per_s).text,
                      has_eta ? cli_duration(eta_ms).text : "?", cli_count(ended).text,
                      cli_count(stats->files).text);
}

sm_download_observer cli_download_observer(cli_download_progress *progress)
{
    return (sm_download_observer){progress, on_message, on_spidering, on_transferring};
}
