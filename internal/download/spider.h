/*
 * Guides a crawl through the start folders and notes what it meets (spider.c). Which of that are
 * files to take is decided afterwards, when every redirect is known (harvest.c).
 */
#ifndef SM_DOWNLOAD_SPIDER_H
#define SM_DOWNLOAD_SPIDER_H

#include <pthread.h>

#include "base/hash.h"
#include "crawl/core/link_filter.h"
#include "download/mirror/failures.h"
#include "download/plan.h"
#include "parse/url/url.h"

typedef struct sm_sighting {
    sm_str url;
    sm_str redirect;
    sm_str failure;
    uint64_t size;
    uint64_t names; /* see sm_listing_hash_names */
    int status;
    bool answered;     /* or known from a listing */
    bool is_dead_page; /* a link to a page that is not there, which costs no file */
    bool is_html;
    bool has_links;
    bool is_listing;
    bool is_start;
    bool follows_start; /* by redirects */
    bool is_loop;       /* see loops.h */
    sm_skip_reason skip;
    const struct sm_sighting *found_on; /* or NULL */
    UT_hash_handle hh;
} sm_sighting;

typedef struct sm_spider {
    const sm_download_options *options;
    pthread_rwlock_t folders_lock;
    struct sm_start_folder *folders;
    pthread_mutex_t lock; /* guards the rest */
    sm_sighting *sightings;
    uint64_t outside; /* linked files that were left for lying outside the start folders */
    sm_arena arena;
} sm_spider;

void sm_spider_init(sm_spider *spider, const sm_download_options *options);
void sm_spider_deinit(sm_spider *spider);

sm_link_filter sm_spider_link_filter(sm_spider *spider);
sm_writer sm_spider_writer(sm_spider *spider);

/* How much of the URL's path is the outermost start folder around it; 0 if there is none. */
size_t sm_spider_folder_bytes(sm_spider *spider, const sm_url *url);

/* NULL if it was not met. */
sm_sighting *sm_spider_find(const sm_spider *spider, sm_str url);

/* After the crawl. Whether every start URL may be a file's, and got an HTTP error. */
bool sm_spider_was_refused_files(const sm_spider *spider);

/* After the crawl. Paths may still clash. */
sm_status sm_spider_harvest(sm_spider *spider, sm_plan *plan, sm_failures *failures,
                            sm_error *error);

#endif
