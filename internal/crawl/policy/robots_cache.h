/* One origin's robots.txt: when to fetch it, and what holds while it cannot be had. */
#ifndef SM_POLICY_ROBOTS_CACHE_H
#define SM_POLICY_ROBOTS_CACHE_H

#include "base/buf.h"
#include "net/fetch/response.h"
#include "parse/robots/robots.h"

typedef struct sm_robots_failure {
    sm_fault fault;
    char message[256];
} sm_robots_failure;

/* A zeroed one has fetched nothing. */
typedef struct sm_robots_cache {
    const sm_robots *rules; /* NULL until it has been read */
    sm_buf all_rules;       /* of pointers; threads may still be reading replaced rules */
    bool is_being_fetched;
    int64_t read_us;
    int64_t due_us;
    unsigned failures; /* in a row */
    int64_t first_failure_us;
    sm_robots_failure failure; /* the latest */
} sm_robots_cache;

typedef enum sm_robots_state {
    SM_ROBOTS_KNOWN,
    SM_ROBOTS_DUE, /* the caller must have it fetched; later callers get SM_ROBOTS_PENDING */
    SM_ROBOTS_PENDING,
    SM_ROBOTS_UNREACHABLE, /* which forbids everything */
} sm_robots_state;

void sm_robots_cache_deinit(sm_robots_cache *cache);

sm_robots_state sm_robots_cache_consult(sm_robots_cache *cache, int64_t now_us);

/* Ends a fetch, and takes over `rules`. False when memory ran out. */
bool sm_robots_cache_store(sm_robots_cache *cache, sm_robots *rules, int64_t now_us);

/* Notes a failed request. The fetch goes on for `retries` more, and then rests for a while. */
void sm_robots_cache_fail(sm_robots_cache *cache, const sm_robots_failure *failure,
                          unsigned retries, int64_t now_us);

/* Has it fetched again if it was read after `time_us`. */
void sm_robots_cache_distrust(sm_robots_cache *cache, int64_t time_us);

#endif
