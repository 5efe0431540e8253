/*
 * What the crawl knows of each scheme, host and port: its robots.txt and whether it is up.
 *
 * Either may need a request to find out. The first job to need the answer is told to ask, and the
 * others to wait; so there is one open question at most, and no thread ever blocks on it.
 */
#ifndef SM_ENGINE_ORIGIN_H
#define SM_ENGINE_ORIGIN_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/hash.h"
#include "net/fetch/response.h"
#include "parse/robots/robots.h"
#include "parse/url/url.h"

#define SM_SUSPICIOUS_REFUSALS 4

typedef enum sm_verdict {
    SM_VERDICT_GO,
    SM_VERDICT_WAIT,
    SM_VERDICT_ASK_ROBOTS,
    SM_VERDICT_ASK_IF_UP,   /* robots.txt will do */
    SM_VERDICT_ASK_WITNESS, /* only a page that worked before will do */
    SM_VERDICT_ASK_AGAIN,   /* the same page, right after it has answered */
    SM_VERDICT_PASS_WALL,   /* a resumed crawl has to earn its cookies again */
    SM_VERDICT_DOWN,
    SM_VERDICT_NO_ROBOTS, /* robots.txt cannot be had, which forbids everything */
} sm_verdict;

/* Why robots.txt cannot be had. */
typedef struct sm_refusal {
    sm_fault fault;
    char message[256];
} sm_refusal;

typedef struct sm_origin {
    /* Fixed before any other thread sees it. */
    sm_str text;
    bool identify;
    const char *login;

    atomic_bool named;      /* by the user, who may name a private address */
    atomic_bool is_home;    /* a start URL's: the crawl cannot do without it */
    atomic_bool has_landed; /* this process has led a start URL here, and seeded its sitemaps */
    atomic_bool given_up;
    atomic_bool has_wall;
    atomic_int peer; /* sm_peer */
    atomic_uint failures_in_a_row;
    atomic_uint lone_refusals; /* 429 or 503 with nothing else in flight, since the last probe */
    atomic_uint crawl_delay_ms;
    atomic_bool outage_told;
    atomic_bool has_witness;
    atomic_bool witness_is_fresh;

    /* Of another site: see foreign.h. */
    _Atomic int64_t rests_until_us;
    _Atomic(const char *) excuse;
    _Atomic int64_t long_delay_s;

    pthread_mutex_t lock; /* guards the rest */
    bool asking;
    sm_str wall_ahead;       /* a cookie wall's URL, until it has been passed */
    char *wall;              /* owns its text */
    sm_buf all_robots;       /* of pointers; threads may still be reading a replaced one */
    const sm_robots *robots; /* NULL until it has been read */
    int64_t robots_due_us;
    unsigned robots_failures;
    int64_t robots_missed_us; /* the first of those */
    sm_refusal refusal;
    char *witness; /* a page that worked */
    int64_t checked_us;
    int64_t down_since_us; /* 0 while it is up */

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

/* Gives the one that another thread added first, if any. NULL when memory ran out. */
sm_origin *sm_origins_add(sm_origins *origins, const sm_url *url, bool identify, const char *login);

/* Before a request. With SM_VERDICT_GO, `robots` is set if they were needed. */
sm_verdict sm_origin_enter(sm_origin *origin, bool needs_robots, int64_t now_us,
                           const sm_robots **robots, sm_refusal *refusal);

/* NULL if they have not been read. */
const sm_robots *sm_origin_robots(sm_origin *origin);

bool sm_origin_is_asking(sm_origin *origin);

/* Closes the open question with no answer. */
void sm_origin_drop_question(sm_origin *origin);

/* The first wall to be known is passed before any page. False when memory ran out. */
bool sm_origin_expect_wall(sm_origin *origin, sm_str url);

/* Answers SM_VERDICT_PASS_WALL. */
void sm_origin_set_wall_passed(sm_origin *origin);

/* Answers SM_VERDICT_ASK_ROBOTS, and takes over `robots`. False when memory ran out. */
bool sm_origin_set_robots(sm_origin *origin, sm_robots *robots, int64_t now_us);

/*
 * The other answer. Says how often and for how long it has failed; past `retries`, it is left alone
 * for a while.
 */
unsigned sm_origin_miss_robots(sm_origin *origin, const sm_refusal *refusal, unsigned retries,
                               int64_t now_us, int64_t *missing_us);

/*
 * `page` worked, and may later be asked whether the site is up. A start page serves only for want
 * of another, as it is the likeliest to come from a cache.
 */
void sm_origin_offer_witness(sm_origin *origin, sm_str page, bool is_start);

/* A copy of its URL. */
sm_str sm_origin_call_witness(sm_origin *origin, sm_arena *arena);

/*
 * After a failure that may be the whole site's. It is looked into before it becomes final. One
 * that may come from `behind_gateway` is not ruled out by a static robots.txt.
 */
sm_verdict sm_origin_diagnose(sm_origin *origin, int64_t failed_us, bool is_final,
                              bool behind_gateway);

/* Answers the question whether it is up. Says for how long it has been down, or -1. */
int64_t sm_origin_set_up(sm_origin *origin, bool up, int64_t now_us);

/* From now on its failures count against its pages. */
void sm_origin_give_up(sm_origin *origin);

/* A site that never answered has not gone away. */
static inline bool sm_origin_is_worth_waiting_for(sm_origin *origin)
{
    return origin->has_witness && !origin->given_up;
}

#endif
