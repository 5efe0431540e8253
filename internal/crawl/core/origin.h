/* What the crawl knows of each scheme, host and port. */
#ifndef SM_CORE_ORIGIN_H
#define SM_CORE_ORIGIN_H

#include <stdatomic.h>

#include "base/hash.h"
#include "base/thread.h"
#include "crawl/policy/health.h"
#include "crawl/policy/robots_cache.h"
#include "crawl/policy/trust.h"
#include "parse/url/url.h"

/* The URL that gave the crawl its cookies. A resumed crawl, or another process, visits it first. */
typedef struct sm_cookie_source {
    bool is_known;
    char *unvisited;
    bool is_being_visited;
} sm_cookie_source;

/* Of a site whose links are only verified: see crawl/kinds/foreign.h. */
typedef struct sm_foreign_site {
    int64_t paused_until_us;
    const char *pause_reason;
    int64_t long_delay_s;
    unsigned failures_in_a_row;
} sm_foreign_site;

typedef struct sm_origin {
    /* Fixed before any other thread sees it. */
    sm_str text;
    bool identify;
    const char *login;

    atomic_bool named;      /* the user named it, so it may be a private address */
    atomic_bool is_home;    /* a start URL's: the crawl cannot do without it */
    atomic_bool has_landed; /* a start URL has ended here, and its sitemaps are queued */
    atomic_bool outage_told;
    atomic_int peer;          /* sm_peer */
    atomic_uint any_url_page; /* the signature of a page in place of robots.txt or a made-up URL */
    atomic_bool has_tried_made_up_url;
    sm_trust trust[SM_CLAIM_COUNT];
    atomic_bool has_bare_304; /* its 304s leave out headers, such as Link, that still hold */

    pthread_mutex_t lock; /* guards the rest */
    sm_robots_cache robots;
    sm_health *health; /* NULL until it is needed, as most origins of a link check never do */
    sm_cookie_source cookies;
    sm_foreign_site foreign;

    UT_hash_handle hh;
    char storage[];
} sm_origin;

typedef struct sm_origins {
    pthread_mutex_t lock;
    sm_origin *table;
} sm_origins;

void sm_origins_init(sm_origins *origins);
void sm_origins_deinit(sm_origins *origins);

sm_origin *sm_origins_find(sm_origins *origins, const sm_url *url);

/* Adds the origin, or returns it if another thread was first. NULL when memory ran out. */
sm_origin *sm_origins_add(sm_origins *origins, const sm_url *url, bool identify, const char *login);

static inline void sm_origin_lock(sm_origin *origin)
{
    pthread_mutex_lock(&origin->lock);
}

static inline void sm_origin_unlock(sm_origin *origin)
{
    pthread_mutex_unlock(&origin->lock);
}

/* Locks the origin. NULL, and not locked, when memory ran out. */
sm_health *sm_origin_lock_health(sm_origin *origin);

bool sm_origin_has_good_page(sm_origin *origin);

/* As sm_health_recall. False when memory ran out. */
bool sm_origin_recall_good_page(sm_origin *origin, sm_str url, const sm_evidence *evidence);

/* NULL if robots.txt has not been read. */
const sm_robots *sm_origin_robots(sm_origin *origin);

/* Only the first source to be known counts. False when memory ran out. */
bool sm_origin_recall_cookie_source(sm_origin *origin, sm_str url);

#endif
