/* Analysing stored crawls: the report, and the offline map. */
#ifndef SITEMAPPER_REPORT_H
#define SITEMAPPER_REPORT_H

#include "sitemapper/config.h"
#include "sitemapper/stats.h"
#include "sitemapper/store.h"

typedef enum sm_report_format {
    SM_REPORT_TEXT,
    SM_REPORT_JSON,
    SM_REPORT_CSV, /* needs a `list` */
} sm_report_format;

typedef enum sm_severity {
    SM_SEVERITY_NONE,
    SM_SEVERITY_NOTICE,
    SM_SEVERITY_WARNING,
    SM_SEVERITY_ERROR,
} sm_severity;

SM_API const char *sm_severity_name(sm_severity severity);

/* A rule of the audit. Its findings are the list of its name. */
typedef struct sm_audit_rule {
    const char *name;
    const char *title;
    const char *meaning;
    const char *remedy;
    sm_severity severity;
} sm_audit_rule;

/* The gravest come first. False past the last. */
SM_API bool sm_report_rule(size_t index, sm_audit_rule *out);

typedef struct sm_report_result {
    sm_severity worst; /* of the findings: of `list` if that is a rule, or else of all rules */
    sm_ending ending;
} sm_report_result;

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

    /* Told what the crawl lacks, for CSV, which has no place to say so. May be NULL. */
    void (*warn)(void *context, const char *message);
    void *warn_context;

    sm_report_result *result; /* filled in, unless it is NULL */
    sm_progress progress;
} sm_report_config;

/* Reads `crawls` as one crawl, as sm_replay does. */
SM_API sm_status sm_report(sm_list crawls, const sm_report_config *config, sm_error *error);

/* The names that `list` takes, and NULL past the last. */
SM_API const char *sm_report_list_name(size_t index);

#define SM_DEFAULT_GROUP_ABOVE 100000

typedef struct sm_view_config {
    const char *output;  /* NULL is stdout */
    int64_t group_above; /* a larger crawl is grouped by folder; 0 for the default */
    sm_progress progress;
} sm_view_config;

/* Writes one HTML file that holds the map and the findings, and needs no network. */
SM_API sm_status sm_view(sm_list crawls, const sm_view_config *config, sm_error *error);

#endif
