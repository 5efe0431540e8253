/* What the threads of one crawl share. Each part has its own lock or is fixed while they run. */
#ifndef SM_CORE_STATE_H
#define SM_CORE_STATE_H

#include <semaphore.h>

#include "crawl/core/downloader.h"
#include "crawl/core/link_filter.h"
#include "crawl/core/loops.h"
#include "crawl/core/origin.h"
#include "crawl/core/outputs.h"
#include "crawl/frontier/frontier.h"
#include "crawl/traps/traps.h"
#include "net/fetch/network.h"
#include "net/mount/mount.h"
#include "net/render/render.h"
#include "scope/scope.h"
#include "sitemapper/crawl.h"
#include "store/folder/folder.h"

typedef struct sm_since sm_since;

typedef struct sm_start {
    const char *given; /* normalised, but not rewritten */
    sm_url url;
    sm_str page;       /* `url`, with its hash route if it has one */
    const char *login; /* from the URL itself or netrc, or NULL */
} sm_start;

typedef struct sm_counters {
    _Atomic uint64_t crawled;
    _Atomic uint64_t errors;
    _Atomic uint64_t challenges; /* the errors that are bot challenges on the crawl's own sites */
    _Atomic uint64_t skipped[SM_SKIP_REASON_COUNT];
    _Atomic uint64_t in_flight;
    _Atomic uint64_t in_flight_peak;
    _Atomic uint64_t bytes_received;
    uint64_t resumed;
} sm_counters;

struct sm_crawl {
    const sm_config *config;
    sm_config full_config; /* `config`, where one setting implies others */
    sm_arena arena;
    sm_start *starts;
    size_t start_count;
    bool has_logins;
    sm_mounts mounts;
    sm_crawl_info info;
    const sm_extracted *blank_fields; /* for a record with no document */

    sm_scope *scope;
    sm_traps *traps;
    _Atomic uint64_t *recent; /* see admit.c */
    sm_origins origins;
    sm_redirects redirects;
    sm_network network;
    sm_renderer *renderer;    /* while the workers crawl, unless nothing is to be rendered */
    atomic_int presumed_peer; /* sm_peer: see address_guard.h */
    atomic_int home_peer;     /* sm_peer: the most public address of any site the user named */

    sm_link_filter link_filter; /* zeroed if there is none, as is `downloader` */
    sm_downloader downloader;
    bool has_crawled;

    sm_frontier frontier;
    sm_frontier_host frontier_host;
    sm_visited lines; /* in a shared crawl: see sm_peers_claim_line */
    sm_folder *folder;
    sm_since *since; /* NULL without --since */
    sm_outputs outputs;
    struct sm_worker *workers;
    size_t worker_count;

    int64_t started_us;
    sm_counters counters;
    _Atomic int64_t starved_since_us; /* since when no worker has had a descriptor, or 0 */
    atomic_bool reached_site;         /* a start URL or a sitemap entry gave a page */
    atomic_uint good_pages_shared;
    atomic_bool budget_cut;
    atomic_bool has_rendered;
    atomic_bool left_unrendered;
    atomic_bool left_stale;
    atomic_bool has_read_sitemaps; /* known only with --trust-lastmod */
    atomic_bool has_told_unrendered;
    atomic_bool finished;
    atomic_bool stopping;
    sem_t attention; /* wakes the thread in sm_crawl_run */

    pthread_mutex_t lock; /* guards the rest */
    sm_observer observer;
    sm_error failure;
    sm_error start_trouble; /* what went wrong with the first start URL that failed */
};

static inline bool sm_crawl_is_shared(const sm_crawl *crawl)
{
    return crawl->frontier.ops->share;
}

/* Tells the observer. */
void sm_crawl_say(sm_crawl *crawl, sm_level level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Ends the run. The first failure is the one reported. */
void sm_crawl_fail(sm_crawl *crawl, sm_status status, const sm_error *error);

void sm_crawl_note_start_trouble(sm_crawl *crawl, sm_str url, sm_str trouble);

/* NULL when memory ran out. */
sm_origin *sm_crawl_origin(sm_crawl *crawl, sm_scope_view *scope, const sm_url *url);

void sm_crawl_read_stats(sm_crawl *crawl, sm_stats *stats);

#endif
