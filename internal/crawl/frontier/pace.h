/*
 * How hard one host may be asked: a window of requests in flight, and a gap between their starts.
 *
 * The window works like TCP's. It doubles each round trip until the first sign of trouble, halves
 * on trouble, and then creeps back, slowest near the size that caused it. A host that refuses even
 * one request at a time gets a gap instead, which successes wear away.
 */
#ifndef SM_FRONTIER_PACE_H
#define SM_FRONTIER_PACE_H

#include "sitemapper/frontier.h"

/* The latencies of the latest replies. */
typedef struct sm_pace_round {
    int64_t total_us;
    uint32_t count;
    uint32_t slow_count;
} sm_pace_round;

typedef struct sm_pace {
    uint32_t in_flight;
    uint32_t window;
    uint32_t max_window;
    uint32_t troubled_window; /* 0 before the first trouble */
    uint32_t successes;       /* since the window last changed */
    uint32_t epoch;           /* counts reductions: older requests say nothing new */
    uint32_t pardons;         /* refusals still to be overlooked */
    bool adaptive;            /* also heeds timeouts and latency */

    int64_t rule_gap_us; /* from --rate and Crawl-delay */
    int64_t backoff_gap_us;
    int64_t delay_us;
    int64_t last_start_us;
    int64_t paused_until_us;

    int64_t turn_start_us; /* see sm_turn_wish */
    int64_t turn_end_us;
    unsigned missed_turns; /* in a row */

    int64_t base_latency_us;    /* the best round's mean; 0 before the first */
    int64_t crowded_latency_us; /* the last round's mean, if it shrank the window */
    sm_pace_round round;
} sm_pace;

/* What sm_pace_settle must know of a request's start. */
typedef struct sm_pace_ticket {
    uint32_t epoch;
    uint32_t window; /* which may have grown by the time the reply tells of its effect */
    int64_t start_us;
    int64_t previous_start_us;
} sm_pace_ticket;

/*
 * Processes that share a crawl take turns at a host whose pace has a rule. In its turn a process
 * starts requests as if it were alone, and the next turn begins a gap after the end.
 */
typedef struct sm_turn_wish {
    int64_t length_us;
    int64_t gap_us;
} sm_turn_wish;

void sm_pace_init(sm_pace *pace, const sm_config *config, bool foreign);

/*
 * When the next request may start; INT64_MAX until one settles. A `wary` one was refused before,
 * and waits for twice the room so that it is not refused again.
 */
int64_t sm_pace_next_start_us(const sm_pace *pace, bool wary);

sm_pace_ticket sm_pace_start(sm_pace *pace, int64_t now_us);
void sm_pace_settle(sm_pace *pace, sm_pace_ticket ticket, const sm_outcome *outcome,
                    int64_t now_us);

/* Never shortens a pause. */
void sm_pace_pause(sm_pace *pace, int64_t until_us);

static inline bool sm_pace_lacks_turn(const sm_pace *pace, int64_t now_us)
{
    return (pace->rule_gap_us || pace->delay_us) && now_us > pace->turn_end_us;
}

/* The turn to ask for, with so many requests waiting. */
sm_turn_wish sm_pace_wish(sm_pace *pace, uint64_t waiting);

#endif
