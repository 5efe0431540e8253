#include "progress.h"

#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "outputs.h"
#include "terminal.h"
#include "units.h"

/* Fewer pages say too little about the size of the rest. */
#define MIN_PAGES_TO_PROJECT 100

#define FULL_BAR    "################"
#define SMOOTHING_S 3.0

/* Something on a disk that grows with every page. */
typedef struct growth {
    const char *path; /* NULL when there is none */
    uint64_t bytes;
    uint64_t free_bytes;
    dev_t device;
} growth;

static growth measure(const char *path)
{
    struct stat file;
    struct statvfs disk;
    if (!path || stat(path, &file) != 0 || !(S_ISREG(file.st_mode) || S_ISDIR(file.st_mode)) ||
        statvfs(path, &disk) != 0 || disk.f_blocks == 0)
        return (growth){0};
    return (growth){path, file.st_size, (uint64_t)disk.f_bavail * disk.f_frsize, file.st_dev};
}

static void watch_disk(cli_progress *progress, growth used, const sm_stats *stats)
{
    if (!used.path || progress->warned_of_disk || stats->crawled < MIN_PAGES_TO_PROJECT)
        return;
    const sm_config *config = &progress->call->config;
    uint64_t pages = stats->queued;
    if (config->max_pages != SM_UNLIMITED) {
        uint64_t budget = (uint64_t)config->max_pages;
        pages = SM_MIN(pages, budget - SM_MIN(budget, stats->crawled));
    }
    uint64_t needed = used.bytes / stats->crawled * pages;
    if (needed <= used.free_bytes)
        return;

    progress->warned_of_disk = true;
    cli_say(progress->call, SM_LEVEL_WARNING,
            "the %s queued pages will take about %s, and the disk of %s has %s free; make room%s",
            cli_count(pages).text, cli_size(needed).text, used.path, cli_size(used.free_bytes).text,
            config->dir && !config->compress ? ", or crawl with --compress" : "");
}

/* Returns the size of all that the crawl has written. */
static uint64_t watch_outputs(cli_progress *progress, const sm_stats *stats)
{
    const char *path = progress->call->output;
    if (path)
        path = strcmp(path, "-") == 0 ? "/dev/stdout" : cli_output_in_progress(path);
    growth stream = measure(path);
    growth folder = measure(progress->call->config.dir);
    folder.bytes = stats->bytes_stored;
    uint64_t total = folder.bytes + stream.bytes;

    if (folder.path && folder.device == stream.device)
        folder.bytes = total;
    watch_disk(progress, folder, stats);
    watch_disk(progress, stream, stats);
    return total;
}

static double recent_pace(cli_progress *progress, const sm_stats *stats)
{
    size_t slot = progress->sample_count++ % CLI_PACE_SAMPLES;
    uint64_t pages = stats->crawled - stats->resumed;
    double gained = (double)pages - (double)progress->samples[slot].pages;
    uint64_t span_ms = stats->elapsed_ms - progress->samples[slot].ms;
    progress->samples[slot].pages = pages;
    progress->samples[slot].ms = stats->elapsed_ms;
    return span_ms ? gained * 1000 / (double)span_ms : 0;
}

/* The progress line would be mixed with the records. */
static bool streams_to_terminal(const cli_call *call)
{
    return call->output && strcmp(call->output, "-") == 0 && isatty(STDOUT_FILENO);
}

static void on_crawling(void *self, const sm_stats *stats)
{
    cli_progress *progress = self;
    const cli_call *call = progress->call;
    uint64_t written = watch_outputs(progress, stats);
    if (streams_to_terminal(call))
        return;
    cli_show_progress(
        call, "%s done  %s queued  %s error%s  %s pages/s  %s%s%s", cli_count(stats->crawled).text,
        cli_count(stats->queued).text, cli_count(stats->errors).text, cli_plural(stats->errors),
        cli_rate(recent_pace(progress, stats)).text, written ? cli_size(written).text : "",
        written ? "  " : "", cli_duration(stats->elapsed_ms).text);
}

static void measure_speed(cli_progress *progress, const sm_download_stats *stats)
{
    double span_s =
        (double)SM_MAX(stats->elapsed_ms - progress->last_transfers.elapsed_ms, 1) / 1000;
    double speed =
        (double)(stats->bytes_received - progress->last_transfers.bytes_received) / span_s;
    double memory_s = SM_MIN((double)progress->last_transfers.elapsed_ms / 1000, SMOOTHING_S);
    progress->bytes_per_s += (speed - progress->bytes_per_s) * span_s / (span_s + memory_s);
    progress->last_transfers = *stats;
}

static void on_transferring(void *self, const sm_download_stats *stats)
{
    cli_progress *progress = self;
    measure_speed(progress, stats);
    uint64_t ended = stats->transferred + stats->unchanged + stats->failed;
    uint64_t bytes = SM_MAX(stats->bytes, stats->bytes_done);
    uint64_t left = bytes - stats->bytes_done;
    double share =
        left ? (double)stats->bytes_done / (double)bytes : (double)ended / (double)stats->files;
    bool has_eta = left && progress->bytes_per_s >= 1;
    uint64_t eta_ms = has_eta ? (uint64_t)((double)left / progress->bytes_per_s + 1) * 1000 : 0;

    int width = (int)strlen(FULL_BAR);
    cli_show_progress(progress->call, "[%-*.*s] %s/%s  %s/s  ETA %s  %s/%s files", width,
                      (int)(share * width), FULL_BAR, cli_size(stats->bytes_done).text,
                      cli_size(bytes).text, cli_size((uint64_t)progress->bytes_per_s).text,
                      has_eta ? cli_duration(eta_ms).text : "?", cli_count(ended).text,
                      cli_count(stats->files).text);
}

static void on_message(void *self, sm_level level, const char *text)
{
    cli_say(((cli_progress *)self)->call, level, "%s", text);
}

sm_observer cli_crawl_observer(cli_progress *progress)
{
    return (sm_observer){progress, on_message, on_crawling};
}

sm_download_observer cli_download_observer(cli_progress *progress)
{
    return (sm_download_observer){progress, on_message, on_crawling, on_transferring};
}
