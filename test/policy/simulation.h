/* A crawl of a made-up server by the real scheduler and policies, on a clock of its own. */
#ifndef TEST_POLICY_SIMULATION_H
#define TEST_POLICY_SIMULATION_H

#include <stdbool.h>
#include <stdint.h>

/* Any other value is an HTTP status. */
enum {
    AS_DROP = 1, /* the connection is closed */
    AS_NOTICE,   /* status 200, with a short page */
    AS_LOGIN,    /* a permanent redirect to one place */
    AS_QUEUE,    /* a temporary one */
};

/* The site is a tree in which each page links to `fanout` others. Zero turns a trait off. */
typedef struct server {
    uint32_t pages;
    uint32_t fanout;
    int64_t latency_us;
    uint64_t seed;

    uint32_t most_at_once; /* beyond either of these it answers `refusal` */
    double most_per_s;
    double burst;
    int64_t window_s;   /* if set, the rate is counted in fixed windows, and there is no burst */
    double flaky_share; /* and so it does at random */
    int refusal;
    bool refuses_slowly; /* as slowly as it serves */

    uint32_t odd_percent; /* of the leaves truly answer `odd_reply` */
    int odd_reply;

    uint32_t away_after; /* requests; then it answers `away_reply` to all */
    int64_t away_us;
    int away_reply;
} server;

typedef struct result {
    uint32_t records;
    uint32_t false_records; /* that differ from what the URL truly answers */
    uint32_t requests;
    uint32_t refused;
    uint32_t while_away;
    uint32_t outages;
    bool gave_up;
    int64_t elapsed_us;
} result;

enum {
    OUTAGE_WAIT_S = 300
};

/* A `concurrency` of 0 is the default pace. */
result simulate(const server *site, int64_t concurrency);

uint64_t next_random(uint64_t *state);

#endif
