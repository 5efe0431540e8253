/* The public face of a download. One crawl serves both phases, with its cookies and its pace. */
#include "sitemapper/download.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "config/private.h"
#include "download/mirror/existing.h"
#include "download/mirror/queue.h"
#include "download/plan/manifest.h"
#include "download/plan/naming.h"
#include "download/plan/paths.h"
#include "download/search/choose.h"
#include "store/output/output.h"

#define MAX_MANIFEST_BYTES ((size_t)2 << 30)

struct sm_download {
    sm_config config; /* the caller's, adapted */
    sm_download_options options;
    sm_download_observer observer;
    char *first_site; /* stands in for a start URL */
    sm_plan plan;
    sm_failures failures;
    sm_heads heads;
    bool is_searching;
    bool has_transferred;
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
    sm_private_edit(config)->host_concurrency = options->connections;
    config->concurrency = config->concurrency ? config->concurrency : options->connections;
    /* Each thread keeps connections open, which together could be more than a server's share. */
    if (config->concurrency > options->connections)
        config->threads = 1;
    sm_private_edit(config)->include_all_folders = true;
    sm_private_edit(config)->request_external = options->linked_files;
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
    sm_heads_init(&download->heads);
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
    sm_heads_deinit(&download->heads);
    free(download->first_site);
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
    if (download->is_searching && observer->spidering) {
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

static sm_str site_of(const sm_download_file *file)
{
    sm_url url;
    sm_url_split(sm_str_of(file->url), &url);
    return sm_url_site(&url);
}

/* A site may have written the manifest, so being in it does not earn a second site any secret. */
static sm_status adopt_first_site(sm_download *download, sm_error *error)
{
    size_t count;
    const sm_download_file *files = sm_download_files(download, &count);
    sm_config *config = &download->config;
    bool has_secrets = config->user || config->headers.count || config->cert || config->cookie_file;
    for (size_t i = 1; has_secrets && i < count; i++) {
        if (!sm_str_equal(site_of(&files[i]), site_of(files)))
            return sm_fail(error, SM_ERR_USAGE,
                           "the manifest has several sites: add the URL of each that is to get "
                           "your login, headers and cookies");
    }
    download->first_site = strdup(files[0].url);
    if (!download->first_site)
        return sm_fail_memory(error);
    config->start_urls = (sm_list){(const char *const *)&download->first_site, 1};
    return SM_OK;
}

/* A manifest that was read has had no search. It must not be empty. */
static sm_status ensure_crawl(sm_download *download, sm_error *error)
{
    sm_status status =
        download->config.start_urls.count ? SM_OK : adopt_first_site(download, error);
    return status == SM_OK && !download->crawl ? make_crawl(download, error) : status;
}

/* That of our copy of the file, or 0. */
static uint64_t local_version(const sm_destination *dest, const sm_download_file *file)
{
    sm_existing existing;
    return dest->had_files && sm_existing_inspect(dest, file, &existing, NULL)
               ? existing.entry.version_hash
               : 0;
}

/* Asks about the files with provisional paths, or else about those that `copies` has. */
static sm_status fetch_heads(sm_download *download, const sm_destination *copies, sm_error *error)
{
    size_t count;
    const sm_download_file *files = sm_download_files(download, &count);
    SM_SCOPED(sm_buf) urls = {0};
    for (const sm_download_file *file = files; count--; file++) {
        if (!sm_heads_find(&download->heads, file->url) &&
            (copies ? local_version(copies, file) : file->provisional))
            sm_buf_append(&urls, &file->url, sizeof file->url);
    }
    sm_list list = {(const char *const *)(const void *)urls.data, urls.len / sizeof(char *)};
    bool asks = list.count && !download->stopped;
    sm_status status = urls.failed ? sm_fail_memory(error) : SM_OK;
    if (status == SM_OK && asks)
        status = ensure_crawl(download, error);
    if (status == SM_OK && asks)
        status = sm_heads_fetch(&download->heads, download->crawl, list,
                                (size_t)download->options.files, error);
    return status;
}

static sm_status name_files(sm_download *download, sm_error *error)
{
    size_t count;
    const sm_download_file *files = sm_download_files(download, &count);
    while (count && !files[count - 1].provisional)
        count--;
    if (!count)
        return SM_OK;
    sm_destination dest;
    sm_status status = sm_destination_open_to_read(&dest, download->options.to, error);
    if (status == SM_OK)
        status = fetch_heads(download, NULL, error);
    if (status == SM_OK && !download->stopped)
        status = sm_plan_name_files(&download->plan, &download->heads, &dest, error);
    sm_destination_close(&dest);
    return status;
}

sm_status sm_download_compare(sm_download *download, sm_error *error)
{
    sm_destination dest;
    sm_status status = sm_destination_open_to_read(&dest, download->options.to, error);
    if (status == SM_OK)
        status = name_files(download, error);
    if (status == SM_OK)
        status = fetch_heads(download, &dest, error);
    size_t count;
    sm_download_file *files = sm_plan_files(&download->plan, &count);
    for (size_t i = 0; i < count && status == SM_OK; i++) {
        const sm_head *head = sm_heads_find(&download->heads, files[i].url);
        files[i].unchanged =
            head && head->version_hash && head->version_hash == local_version(&dest, &files[i]);
        files[i].size = head && head->size ? head->size : files[i].size;
    }
    sm_destination_close(&dest);
    return status;
}

static sm_status choose_files(sm_download *download, sm_search *search, sm_error *error)
{
    sm_omissions omissions = {0};
    const sm_download_file *renamed;
    sm_status status =
        sm_search_choose(search, &download->plan, &download->failures, &omissions, error);
    sm_failures_sort(&download->failures);
    if (status != SM_OK)
        return status;
    sm_omissions_tell(&omissions, &download->observer);
    sm_plan_sort(&download->plan);
    status = sm_plan_settle_clashes(&download->plan, &renamed, error);
    return status == SM_OK ? name_files(download, error) : status;
}

sm_status sm_download_spider(sm_download *download, sm_stats *stats, sm_error *error)
{
    *stats = (sm_stats){0};
    if (download->crawl)
        return sm_fail(error, SM_ERR_USAGE, "a download spiders only once, and first");
    SM_SCOPED(sm_search) search;
    sm_search_init(&search, &download->config, &download->options, &download->heads);
    sm_status status = make_crawl(download, error);
    if (status == SM_OK)
        status = sm_crawl_add_writer(download->crawl, sm_search_writer(&search), error);
    if (status == SM_OK) {
        sm_crawl_set_link_filter(download->crawl, sm_search_filter(&search));
        download->is_searching = true;
        status = sm_crawl_run(download->crawl, stats, error);
        download->is_searching = false;
        sm_crawl_set_link_filter(download->crawl, (sm_link_filter){0});
    }
    /* The site is there, so these are failures like any other file's. */
    if (stats->ending == SM_END_NO_START_PAGE && sm_search_was_refused_files(&search))
        status = SM_OK;
    if (status == SM_OK && stats->ending != SM_END_INTERRUPTED)
        status = choose_files(download, &search, error);
    return status;
}

sm_status sm_download_read_manifest(sm_download *download, const char *path, sm_error *error)
{
    SM_SCOPED(sm_buf) text = {0};
    sm_plan plan = {0};
    const sm_download_file *renamed = NULL;
    sm_status status = sm_file_read_input(NULL, path, MAX_MANIFEST_BYTES, &text, error);
    if (status == SM_OK)
        status = sm_plan_parse(&plan, sm_buf_str(&text), path, &download->options, error);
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

/* The manifest may then lack any number of files, and must not replace a better one. */
static bool lacks_a_folder(const sm_download *download)
{
    size_t count;
    const sm_download_failure *failures = sm_download_failures(download, &count);
    for (size_t i = 0; i < count; i++) {
        sm_url url;
        if (sm_url_split(sm_str_of(failures[i].url), &url) && !sm_url_gives_name(&url))
            return true;
    }
    return false;
}

sm_status sm_download_write_manifest(const sm_download *download, const char *path, sm_error *error)
{
    size_t count;
    const sm_download_file *files = sm_download_files(download, &count);
    sm_output output = {0};
    sm_status status = sm_output_open(&output, path, (sm_list){0}, error);
    if (status != SM_OK)
        return status;
    for (size_t i = 0; i < count && sm_output_drain(&output); i++)
        sm_plan_add_entry_text(&output.buf, &files[i]);
    return sm_output_finish(&output, 1, !lacks_a_folder(download), error);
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

static void say_what_was_kept(sm_download *download, const sm_destination *dest)
{
    char text[PATH_MAX];
    snprintf(text, sizeof text,
             "kept %" PRIu64 " replaced file%s in %s/" SM_STATE_FOLDER "/%s, which you may delete",
             dest->kept_count, dest->kept_count == 1 ? " or folder" : "s or folders", dest->dir,
             dest->kept_folder);
    if (dest->kept_count)
        on_message(download, SM_LEVEL_NOTICE, text);
}

sm_status sm_download_transfer(sm_download *download, sm_download_stats *stats, sm_error *error)
{
    *stats = (sm_download_stats){0};
    if (download->has_transferred)
        return sm_fail(error, SM_ERR_USAGE, "a download transfers only once");
    download->has_transferred = true;
    sm_status status = name_files(download, error);
    sm_queue_setup setup = {.options = &download->options,
                            .heads = &download->heads,
                            .may_split = !download->config.bandwidth,
                            .failures = &download->failures};
    setup.files = sm_download_files(download, &setup.file_count);
    stats->files = setup.file_count;
    if (status != SM_OK || !setup.file_count || download->stopped)
        return status;

    status = ensure_crawl(download, error);
    if (status == SM_OK)
        status = sm_queue_new(&setup, &download->queue, error);
    if (status != SM_OK)
        return status;
    status = sm_crawl_download(download->crawl, sm_queue_downloader(download->queue), error);
    sm_queue_read_stats(download->queue, stats);
    say_what_was_kept(download, sm_queue_destination(download->queue));
    sm_queue_free(download->queue);
    download->queue = NULL;
    sm_failures_sort(&download->failures);
    return status;
}
