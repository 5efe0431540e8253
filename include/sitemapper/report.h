/* Answers from stored crawls: the report, and the offline map. */
#ifndef SITEMAPPER_REPORT_H
#define SITEMAPPER_REPORT_H

#include "sitemapper/config.h"

typedef enum sm_report_format {
    SM_REPORT_TEXT,
    SM_REPORT_JSON,
    SM_REPORT_CSV, /* needs a `list` */
} sm_report_format;

/* A zeroed one gives the whole report as text on stdout. */
typedef struct sm_report_config {
    const char *output;
    sm_report_format format;
    const char *list; /* this list alone */
    const char *url;  /* a URL or path: what links there, and the shortest way there */
    /*
     * Rows in each list, or SM_UNLIMITED. With 0 a single list is whole, text is kept short, and
     * JSON has every finding and the first hundred rows of each ranking.
     */
    int64_t top;

    /* Told that the crawl is incomplete, for CSV, which has no place to say so. May be NULL. */
    void (*warn)(void *context, const char *message);
    void *warn_context;
} sm_report_config;

/* Reads `crawls` as one crawl, as sm_replay does. */
SM_API sm_status sm_report(sm_list crawls, const sm_report_config *config, sm_error *error);

/* The names that `list` takes, and NULL past the last. */
SM_API const char *sm_report_list_name(size_t index);

#define SM_DEFAULT_GROUP_ABOVE 100000

typedef struct sm_view_config {
    const char *output;  /* NULL is stdout */
    int64_t group_above; /* a larger crawl is grouped by folder; 0 for the default */
} sm_view_config;

/* Writes one HTML file that holds the map and the findings, and needs no network. */
SM_API sm_status sm_view(sm_list crawls, const sm_view_config *config, sm_error *error);

#endif
