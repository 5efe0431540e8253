/*
 * Checking links. A check is a crawl that also requests assets and other sites, with a writer that
 * gives every link a verdict: configure, make the check, give its writer to a crawl, run, read the
 * problems.
 */
#ifndef SITEMAPPER_CHECK_H
#define SITEMAPPER_CHECK_H

#include "sitemapper/config.h"
#include "sitemapper/writer.h"

typedef struct sm_check sm_check;

/* A zeroed one has the defaults. Fragments and patterns to ignore are in the config. */
typedef struct sm_check_options {
    bool offline;      /* leave other sites alone */
    sm_list base_urls; /* where each folder is mounted, in order: a URL or just a path */
    sm_list maps;      /* "FROM=TO": links under FROM are checked under TO */
    sm_list accept;    /* statuses that are fine: "403", "500-599", or several with commas */
    sm_list baseline;  /* broken targets that are known, as the format "baseline" lists them */
    const char
        *redirects; /* a file of old and new URLs, whose rows are verified in place of links */

    const char *output; /* for the report; NULL writes none, and "-" is standard output */
    const char *format; /* NULL goes by the output's extension, else means text */
} sm_check_options;

typedef enum sm_problem_kind {
    SM_PROBLEM_BROKEN,
    SM_PROBLEM_UNVERIFIED,
    SM_PROBLEM_KNOWN, /* broken, and in the baseline */
    SM_PROBLEM_KIND_COUNT
} sm_problem_kind;

/* Its strings live as long as the check. */
typedef struct sm_problem {
    sm_str url; /* as linked, with the fragment if that is the trouble */
    sm_problem_kind kind;
    int status; /* where its redirects end; 0 when no reply came */
    sm_str reason;
    sm_str redirect; /* where its redirects end, if it has any */
    const struct sm_place *places;
    size_t place_count; /* 0 for a start that nothing links to */
} sm_problem;

/* One place that points to a problem. */
typedef struct sm_place {
    const char *page;
    const char *file; /* of a page in a folder, else NULL */
    const char *text;
    uint32_t line; /* 0 in a header or a sitemap */
} sm_place;

/* Of several that apply to a row, the first counts. */
typedef enum sm_redirect_verdict {
    SM_REDIRECT_BROKEN, /* it ends in an error or a loop */
    SM_REDIRECT_WRONG_TARGET,
    SM_REDIRECT_UNVERIFIED,
    SM_REDIRECT_TEMPORARY,
    SM_REDIRECT_CHAIN,
    SM_REDIRECT_NOT_INDEXABLE,
    SM_REDIRECT_OK,
} sm_redirect_verdict;

/* One row of a table of redirects. One with a fault is among the problems too. */
typedef struct sm_redirect_row {
    uint32_t line;
    sm_str url;
    sm_str expected; /* a URL, "404", "410", or absent if any page will do */
    sm_str end;      /* absent if the URL was not requested */
    int status;      /* of the end */
    int hops;
    sm_redirect_verdict verdict;
    sm_str reason;
} sm_redirect_row;

typedef struct sm_check_result {
    const sm_problem *problems; /* by kind, then URL; their places by page, then line */
    size_t problem_count;
    size_t counts[SM_PROBLEM_KIND_COUNT];
    uint64_t checked;           /* URLs with a record */
    uint64_t unchecked;         /* targets that the settings or an early end left out */
    sm_ending ending;           /* of the crawl */
    const char *why_incomplete; /* a clause; unless it is NULL, more may be broken */
    const sm_str *notes;        /* sentences on what the check missed, and the option that helps */
    size_t note_count;
    const sm_redirect_row *redirects;
    size_t redirect_count;
} sm_check_result;

SM_API const char *sm_redirect_verdict_name(sm_redirect_verdict verdict);

/* The names of the formats, then NULL. */
SM_API const char *sm_check_format_name(size_t index);

/* Makes `config` that of a check, once and before resuming. A start URL may name a folder. */
SM_API sm_status sm_check_configure(sm_config *config, const sm_check_options *options,
                                    sm_error *error);

/* `config` is the crawl's. It and `options` must outlive the check. */
SM_API sm_status sm_check_new(const sm_config *config, const sm_check_options *options,
                              sm_check **out, sm_error *error);
SM_API void sm_check_free(sm_check *check);

/* For one crawl, which the check must outlive. */
SM_API sm_writer sm_check_writer(sm_check *check);

/* NULL unless the crawl has started and ended. */
SM_API const sm_check_result *sm_check_result_of(const sm_check *check);

/* Writes the result to the output, once. An incomplete check writes no baseline: SM_ERR_LIMIT. */
SM_API sm_status sm_check_write(sm_check *check, sm_error *error);

#endif
