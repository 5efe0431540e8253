/*
 * Mirroring files. A download has a manifest, which spidering or a file fills, and then transfers
 * what it lists.
 */
#ifndef SITEMAPPER_DOWNLOAD_H
#define SITEMAPPER_DOWNLOAD_H

#include "sitemapper/crawl.h"

typedef struct sm_download sm_download;

typedef struct sm_download_options {
    const char *to;
    bool full_path;    /* paths start at the site's root rather than the start folder */
    bool keep_host;    /* the same, in a folder named for the host */
    sm_list strip;     /* leading folders to leave out of paths */
    bool html;         /* take pages too, but for directory listings */
    bool linked_files; /* take linked files outside the start folder, on any site */
    bool replace;      /* local files that sitemapper did not write */
    bool skip_sizes;   /* spare a request for each file whose type a directory listing shows */

    int64_t files;       /* under way at once */
    int64_t connections; /* to each server */
    int64_t split;       /* ranges of one file at once */
} sm_download_options;

typedef struct sm_download_file {
    const char *url;
    const char *path; /* under `to`; free of control characters */
    uint64_t size;    /* 0 also where it is not known */
    bool provisional; /* its URL gives no name, and the server is yet to be asked for one */
    bool unchanged;   /* see sm_download_compare */
} sm_download_file;

typedef struct sm_download_failure {
    const char *url;
    const char *reason;
} sm_download_failure;

typedef struct sm_download_stats {
    uint64_t files; /* in the manifest */
    uint64_t transferred;
    uint64_t unchanged;
    uint64_t failed;
    uint64_t bytes;          /* of the files that need a transfer, as far as known */
    uint64_t bytes_done;     /* the part of that on disk, from earlier runs too */
    uint64_t bytes_received; /* in this run */
    uint64_t elapsed_ms;
} sm_download_stats;

/* As sm_observer. `spidering` and `transferring` each come five times a second in their phase. */
typedef struct sm_download_observer {
    void *context;
    void (*message)(void *context, sm_level level, const char *text);
    void (*spidering)(void *context, const sm_stats *stats);
    void (*transferring)(void *context, const sm_download_stats *stats);
} sm_download_observer;

SM_API void sm_download_options_init(sm_download_options *options);

/* What `config` and `options` point to must outlive the download. Touches nothing yet. */
SM_API sm_status sm_download_new(const sm_config *config, const sm_download_options *options,
                                 sm_download_observer observer, sm_download **out, sm_error *error);
SM_API void sm_download_free(sm_download *download);

/* Fills the manifest from the config's start URLs. Once, before any transfer. */
SM_API sm_status sm_download_spider(sm_download *download, sm_stats *stats, sm_error *error);

/* In aria2c's input format; "-" is a standard stream. A failed read leaves the manifest alone. */
SM_API sm_status sm_download_read_manifest(sm_download *download, const char *path,
                                           sm_error *error);
SM_API sm_status sm_download_write_manifest(const sm_download *download, const char *path,
                                            sm_error *error);

/* Valid until the manifest changes, which a comparison or a transfer may do. */
SM_API const sm_download_file *sm_download_files(const sm_download *download, size_t *count);

/*
 * For a preview. Asks the servers what it must to settle provisional paths and to set `unchanged`
 * for the files that `to` already has. Writes nothing.
 */
SM_API sm_status sm_download_compare(sm_download *download, sm_error *error);

/*
 * Transfers the manifest, once. Files that fail and sm_download_stop are not errors. Credentials
 * go to the sites of the start URLs; with none of those, the manifest must have only one site.
 */
SM_API sm_status sm_download_transfer(sm_download *download, sm_download_stats *stats,
                                      sm_error *error);

/* Of spidering and transfers, by URL. Valid until either runs. */
SM_API const sm_download_failure *sm_download_failures(const sm_download *download, size_t *count);

/* Safe in a signal handler and from any thread. */
SM_API void sm_download_stop(sm_download *download);

#endif
