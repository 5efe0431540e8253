/* Running a crawl. */
#ifndef SITEMAPPER_CRAWL_H
#define SITEMAPPER_CRAWL_H

#include "sitemapper/config.h"
#include "sitemapper/frontier.h"
#include "sitemapper/stats.h"
#include "sitemapper/writer.h"

typedef struct sm_crawl sm_crawl;

typedef enum sm_level {
    SM_LEVEL_DETAIL,  /* retries, robots.txt, sitemaps */
    SM_LEVEL_NOTICE,  /* such as a host that was adopted */
    SM_LEVEL_WARNING, /* the result may lack something */
} sm_level;

/* Either callback may be NULL. They never overlap. Messages hold no control characters. */
typedef struct sm_observer {
    void *context;
    void (*message)(void *context, sm_level level, const char *text); /* from any thread */
    void (*progress)(void *context, const sm_stats *stats);           /* five times a second */
} sm_observer;

/* Checks `config`, which must outlive the crawl. Touches neither the folder nor the network. */
SM_API sm_status sm_crawl_new(const sm_config *config, sm_crawl **out, sm_error *error);
SM_API void sm_crawl_free(sm_crawl *crawl);

/* Takes over `writer`, also when it fails. On resuming, it first gets the stored pages. */
SM_API sm_status sm_crawl_add_writer(sm_crawl *crawl, sm_writer writer, sm_error *error);

/* Takes over `frontier` and uses it in place of the one that the config describes. */
SM_API void sm_crawl_set_frontier(sm_crawl *crawl, sm_frontier frontier);

SM_API void sm_crawl_observe(sm_crawl *crawl, sm_observer observer);

/*
 * Runs once, to the end. Failed pages, a spent budget and sm_crawl_stop are not errors:
 * `stats`, which may be NULL and is filled on failure too, says how the crawl ended.
 */
SM_API sm_status sm_crawl_run(sm_crawl *crawl, sm_stats *stats, sm_error *error);

/* Asks a running crawl to end soon. Safe in a signal handler and from any thread. */
SM_API void sm_crawl_stop(sm_crawl *crawl);

/* Calls to it never overlap. */
typedef void sm_page_visitor(void *context, const sm_page *page);

/* Gets a page's line of pages.jsonl, as a C string without the newline. Calls never overlap. */
typedef void sm_line_visitor(void *context, const char *line);

/* Adds a writer that passes each page to `visit`, on any thread. */
SM_API sm_status sm_crawl_add_line_visitor(sm_crawl *crawl, sm_line_visitor *visit, void *context,
                                           sm_error *error);

/* A whole crawl in one call, for a program that wants nothing but the pages. */
SM_API sm_status sm_crawl_pages(const sm_config *config, sm_page_visitor *visit, void *context,
                                sm_error *error);

#endif
