/* One whole crawl through the library, of a site on 127.0.0.1 with a neighbour on 127.0.0.2. */
#ifndef SM_TEST_TRIAL_H
#define SM_TEST_TRIAL_H

#include <criterion/criterion.h>

#include "sitemapper/crawl.h"
#include "support/website.h"

/* Every target that no earlier route names is a page without links. */
#define OTHERS_EXIST                                                                               \
    {                                                                                              \
        "*", .body = "<p>A page</p>"                                                               \
    }

typedef struct trial {
    website site;
    website other;
    sm_config config; /* for the test to adjust before the run */
    sm_buf start_url;
    const char *start_urls[1];
    sm_crawl *crawl;

    sm_status status;
    sm_error error;
    sm_stats stats;
    sm_buf records; /* JSON lines */
    sm_buf skips;
    sm_buf messages;
} trial;

trial *trial_new(const route *routes, const route *other_routes);
void trial_free(trial *self);

/* The two halves of trial_run, for a test that adds a writer or expects the crawl to fail. */
void trial_prepare(trial *self, const char *start_target);
void trial_finish(trial *self);

/* Crawls from `start_target`, and expects the crawl to end well. */
void trial_run(trial *self, const char *start_target);

/* `targets`, between spaces and in any order, are all the site's requests but for /robots.txt. */
void expect_asked(const trial *self, const char *targets);

/* `target` has one record, which holds `json`. That spells " as ', and may use {site}. */
void expect_record(const trial *self, const char *target, const char *json);
void expect_skipped(const trial *self, const char *target, const char *reason);
void expect_message(const trial *self, const char *part);

/* A whole test: crawling `routes` from the first one's target asks for `targets` and no more. */
void expect_crawl(const route *routes, const char *targets);

#endif
