/* The built-in output formats. Each is a writer, so it serves a live crawl and a replay alike. */
#ifndef SITEMAPPER_FORMAT_H
#define SITEMAPPER_FORMAT_H

#include "sitemapper/options.h"
#include "sitemapper/store.h"

/* A zeroed value writes JSON lines to stdout. Strings and lists must outlive the writer. */
typedef struct sm_format_options {
    const char *format; /* NULL goes by the output's extension, else jsonl */
    const char *output; /* NULL or "-" is stdout */
    sm_list sources;    /* the files and stored crawls being read, which no output may replace */

    /* The stored crawls to export. Their index gives csv and sqlite clicks and PageRank. */
    sm_list crawls;

    /* jsonl, csv, links, urls, sitemap and natto: patterns for the URLs of the pages to write */
    sm_list include;
    sm_list exclude;

    /* urls */
    bool failed;               /* list the failing URLs in place of the working ones */
    const char *failed_output; /* a second file, for the failing ones */

    /* sitemap */
    const char *sitemap_base; /* the URL of the folder where the parts will be published */

    /* natto */
    bool compact;

    /* Graphs */
    bool collapse_redirects;
    bool drop_navigation;
    bool content_links;
    bool external;
    int64_t group_folders;    /* one node per folder, so many levels down; 0 for one per page */
    int64_t top;              /* keep so many nodes, by PageRank; 0 for all */
    const char *edges_output; /* nodes: a second file, for the table of edges */

    /* couchdb */
    bool empty_database;
    const char *cacert; /* certificate authorities to trust besides the system's */

    /* Is told of pages left out, and of further files. May be NULL; calls never overlap. */
    void (*warn)(void *context, const char *message);
    void *warn_context;
    sm_progress progress;
} sm_format_options;

/* The group that fills an sm_format_options. */
SM_API const sm_option_group sm_output_options;

typedef struct sm_format_info {
    const char *name;
    const char *extensions; /* those that select it, with dots, separated by spaces */
    const char *summary;
} sm_format_info;

/* The formats in turn, then NULL. */
SM_API const sm_format_info *sm_format_at(size_t index);

/*
 * An unknown format, or an option that it has no use for, is SM_ERR_USAGE. The output is not
 * touched before the writer's `start`. An existing FILE is replaced when the writer finishes, if
 * sm_stats_succeeded; otherwise what was written stays in FILE.partial.
 */
SM_API sm_status sm_format_writer_new(const sm_format_options *options, sm_writer *out,
                                      sm_error *error);

/*
 * Writes `options->crawls` as sm_replay would to that writer, but a graph comes from their index.
 * `stats`, which may be NULL, is as for sm_replay.
 */
SM_API sm_status sm_export(const sm_format_options *options, sm_stats *stats, sm_error *error);

#endif
