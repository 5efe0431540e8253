/* The public face of a download. One crawl serves both phases, with its cookies and its pace. */
#include "sitemapper/download.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "download/manifest.h"
#include "download/mirror/queue.h"
#include "download/spider.h"
#include "store/output/output.h"

#define MAX_MANIFEST_BYTES ((size_t)2 << 30)

struct sm_download {
    sm_config config; /* the caller's, adapted */
    sm_download_options options;
    sm_download_observer observer;
    const char *first_site;
    sm_plan plan;
    sm_failures failures;
    sm_queue *queue; /* while transfers run */
    _Atomic(sm_crawl *) crawl;
    atomic_bool stopped;
};

void sm_download_options_init(sm_download_options *options)
{
    *options =
        (sm_download_options){.to = "downloads", .files = 64, .connections = 16, .split = 16};
}

static void adapt(sm_config *config, const sm_download_options *options)
{
    config->host_concurrency = options->connections;
    config->concurrency = config->concurrency ? config->concurrency : options->connections;
    /* Each thread keeps connections open, which together could be more than a server's share. */
    if (config->concurrency > options->connections)
        config->threads = 1;
    config->include_all_folders = true;
    config->request_external = options->linked_files;
}

sm_status sm_download_new(const sm_config *config, const sm_download_options *options,
                          sm_download_observer observer, sm_download **out, sm_error *error)
{
    if (!options->to || !*options->to)
        return sm_fail(error, SM_ERR_USAGE, "--to needs the name of a folder");
    if (options->files < 1 || options->connections < 1 || options->split < 1)
        return sm_fail(error, SM_ERR_USAGE, "--files, --connections and --split must be positive");
    if (config->redis)
        return sm_fail(error, SM_ERR_USAGE, "a download cannot be shared through Redis");
    sm_download *download = malloc(sizeof *download);
    if (!download)
        return sm_fail_memory(error);
    *download = (sm_download){.config = *config, .options = *options, .observer = observer};
    adapt(&download->config, options);
    /* Each holds a descriptor, and most of those are for connections. */
    download->options.files = SM_MIN(options->files, SM_MAX(sysconf(_SC_OPEN_MAX) / 8, 1));
    /* A stored crawl has a record for each file, and a budget counts them. */
    download->options.skip_sizes &= !config->dir && config->max_pages == SM_UNLIMITED;
    *out = download;
    return SM_OK;
}

void sm_download_free(sm_download *download)
{
    if (!download)
        return;
    sm_crawl_free(download->crawl);
    sm_plan_deinit(&download->plan);
    sm_failures_deinit(&download->failures);
    free(download);
}

void sm_download_stop(sm_download *download)
{
    download->stopped = true;
    sm_crawl *crawl = download->crawl;
    if (crawl)
        sm_crawl_stop(crawl);
}

static void on_message(void *self, sm_level level, const char *text)
{
    const sm_download_observer *observer = &((const sm_download *)self)->observer;
    if (observer->message)
        observer->message(observer->context, level, text);
}

static void on_progress(void *self, const sm_stats *stats)
{
    sm_download *download = self;
    const sm_download_observer *observer = &download->observer;
    /* A stop that came between the phases. */
    if (download->stopped)
        sm_crawl_stop(download->crawl);
    if (!download->queue && observer->spidering) {
        observer->spidering(observer->context, stats);
    } else if (download->queue && observer->transferring) {
        sm_download_stats transfers;
        sm_queue_read_stats(download->queue, &transfers);
        observer->transferring(observer->context, &transfers);
    }
}

static sm_status make_crawl(sm_download *download, sm_error *error)
{
    sm_crawl *crawl;
    sm_status status = sm_crawl_new(&download->config, &crawl, error);
    if (status == SM_OK)
        sm_crawl_observe(crawl, (sm_observer){download, on_message, on_progress});
    download->crawl = crawl;
    return status;
}

static void say_left_out(sm_download *download, sm_level level, uint64_t count, const char *why)
{
    char text[200];
    snprintf(text, sizeof text, "left out %" PRIu64 " URL%s %s", count, count == 1 ? "" : "s", why);
    if (count)
        on_message(download, level, text);
}

static void say_omissions(sm_download *download, const sm_spider *spider, const sm_stats *stats)
{
    say_left_out(download, SM_LEVEL_WARNING, stats->skipped[SM_SKIP_ROBOTS],
                 "because of robots.txt (see --ignore-robots)");
    say_left_out(download, SM_LEVEL_WARNING, stats->skipped[SM_SKIP_TRAP],
                 "in what looks like an endless space (see --no-trap-guard)");
    say_left_out(download, SM_LEVEL_WARNING, stats->skipped[SM_SKIP_ACTION],
                 "that may be actions, such as logging out (see --follow-actions)");
    say_left_out(download, SM_LEVEL_NOTICE, stats->skipped[SM_SKIP_LIMIT], "past --max-pages");
    say_left_out(download, SM_LEVEL_NOTICE, spider->outside,
                 "of files outside the start folder (see --linked-files)");
}

static sm_status harvest(sm_download *download, sm_spider *spider, sm_error *error)
{
    const sm_download_file *renamed;
    sm_status status = sm_spider_harvest(spider, &download->plan, &download->failures, error);
    sm_failures_sort(&download->failures);
    if (status != SM_OK)
        return status;
    sm_plan_sort(&download->plan);
    return sm_plan_settle_clashes(&download->plan, &renamed, error);
}

sm_status sm_download_spider(sm_download *download, sm_stats *stats, sm_error *error)
{
    *stats = (sm_stats){0};
    if (download->crawl)
        return sm_fail(error, SM_ERR_USAGE, "a download spiders only once, and first");
    sm_spider spider;
    sm_spider_init(&spider, &download->options);
    sm_status status = make_crawl(download, error);
    if (status == SM_OK)
        status = sm_crawl_add_writer(download->crawl, sm_spider_writer(&spider), error);
    if (status == SM_OK) {
        sm_crawl_set_link_filter(download->crawl, sm_spider_link_filter(&spider));
        status = sm_crawl_run(download->crawl, stats, error);
        sm_crawl_set_link_filter(download->crawl, (sm_link_filter){0});
    }
    /* The site is there, so these are failures like any other file's. */
    if (stats->ending == SM_END_NO_START_PAGE && sm_spider_was_refused_files(&spider))
        status = SM_OK;
    if (status == SM_OK && stats->ending != SM_END_INTERRUPTED) {
        say_omissions(download, &spider, stats);
        status = harvest(download, &spider, error);
    }
    sm_spider_deinit(&spider);
    return status;
}

sm_status sm_download_read_manifest(sm_download *download, const char *path, sm_error *error)
{
    sm_buf text = {0};
    sm_plan plan = {0};
    sm_error cause;
    const sm_download_file *renamed = NULL;
    sm_status status = sm_file_read_text(path, MAX_MANIFEST_BYTES, &text, &cause);
    if (status == SM_OK)
        status = sm_plan_parse(&plan, sm_buf_str(&text), path, &download->options, error);
    else
        status = sm_fail(error, sm_unless_memory(status, SM_ERR_USAGE), "%s", cause.message);
    sm_buf_deinit(&text);
    if (status == SM_OK)
        status = sm_plan_settle_clashes(&plan, &renamed, error);
    if (status == SM_OK && renamed)
        status =
            sm_fail(error, SM_ERR_USAGE,
                    "%s: another file or a folder has the path of %s; give it its own out=", path,
                    renamed->url);
    sm_plan_deinit(status == SM_OK ? &download->plan : &plan);
    if (status == SM_OK)
        download->plan = plan;
    return status;
}

sm_status sm_download_write_manifest(const sm_download *download, const char *path, sm_error *error)
{
    size_t count;
    const sm_download_file *files = sm_download_files(download, &count);
    sm_output output = {0};
    sm_status status = sm_output_open(&output, path, (sm_list){0}, error);
    for (size_t i = 0; i < count && status == SM_OK; i++) {
        sm_plan_add_entry_text(&output.buf, &files[i]);
        status = sm_output_drain(&output, error);
    }
    if (status == SM_OK)
        status = sm_output_close(&output, error);
    sm_output_deinit(&output);
    return status;
}

const sm_download_file *sm_download_files(const sm_download *download, size_t *count)
{
    return sm_plan_files(&download->plan, count);
}

const sm_download_failure *sm_download_failures(const sm_download *download, size_t *count)
{
    *count = download->failures.items.len / sizeof(sm_download_failure);
    return (const sm_download_failure *)(const void *)download->failures.items.data;
}

static sm_str site_of(const sm_download_file *file)
{
    sm_url url;
    sm_url_split(sm_str_of(file->url), &url);
    return sm_url_site(&url);
}

/* A site may have written the manifest, so being in it does not earn a second site any secret. */
static sm_status name_site(sm_download *download, const sm_queue_setup *setup, sm_error *error)
{
    sm_config *config = &download->config;
    bool has_secrets = config->user || config->headers.count || config->cert || config->cookie_file;
    for (size_t i = 1; has_secrets && i < setup->file_count; i++) {
        if (!sm_str_equal(site_of(&setup->files[i]), site_of(setup->files)))
            return sm_fail(error, SM_ERR_USAGE,
                           "the manifest has several sites: add the URL of each that is to get "
                           "your login, headers and cookies");
    }
    download->first_site = setup->files[0].url;
    config->start_urls = (sm_list){&download->first_site, 1};
    return SM_OK;
}

static void say_what_was_kept(sm_download *download, const sm_target *target)
{
    char text[PATH_MAX];
    snprintf(text, sizeof text,
             "kept %" PRIu64 " replaced file%s in %s/" SM_STATE_FOLDER "/%s, which you may delete",
             target->kept_count, target->kept_count == 1 ? " or folder" : "s or folders",
             target->dir, target->kept_folder);
    if (target->kept_count)
        on_message(download, SM_LEVEL_NOTICE, text);
}

sm_status sm_download_transfer(sm_download *download, sm_download_stats *stats, sm_error *error)
{
    sm_queue_setup setup = {.options = &download->options,
                            .may_split = !download->config.bandwidth,
                            .failures = &download->failures};
    setup.files = sm_download_files(download, &setup.file_count);
    *stats = (sm_download_stats){.files = setup.file_count};
    if (!setup.file_count || download->stopped)
        return SM_OK;

    sm_status status =
        download->config.start_urls.count ? SM_OK : name_site(download, &setup, error);
    if (status == SM_OK && !download->crawl)
        status = make_crawl(download, error);
    if (status == SM_OK)
        status = sm_queue_new(&setup, &download->queue, error);
    if (status != SM_OK)
        return status;
    status = sm_crawl_download(download->crawl, sm_queue_downloader(download->queue), error);
    sm_queue_read_stats(download->queue, stats);
    say_what_was_kept(download, sm_queue_target(download->queue));
    sm_queue_free(download->queue);
    download->queue = NULL;
    sm_failures_sort(&download->failures);
    return status;
}
