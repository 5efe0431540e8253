/*
 * How hard one host may be asked: a window of requests in flight, and a gap between their starts.
 *
 * The window doubles each round trip while replies are good, as TCP's does. Each refusal takes one
 * off, which leaves what the server accepted; a host that refuses even one request at a time gets a
 * gap. The pace returns to a troubled level only after a run of good replies, which doubles
 * each time that trouble recurs. Refusals that go on however far the pace falls are not caused by
 * load, and their share is overlooked from then on.
 */
#ifndef SM_POLICY_PACE_H
#define SM_POLICY_PACE_H

#include "sitemapper/config.h"

typedef enum sm_reply {
    SM_REPLY_UNSENT,
    SM_REPLY_ANSWERED,
    SM_REPLY_REFUSED,           /* for the load */
    SM_REPLY_REFUSED_OR_BROKEN, /* some URLs fail like this at any pace */
    SM_REPLY_CLEARED,           /* a probe showed them broken, so the gap can go */
    SM_REPLY_TIMED_OUT,
    SM_REPLY_FAILED, /* for a cause that is not known */
} sm_reply;

/* What one request says about its host. */
typedef struct sm_feedback {
    sm_reply reply;
    uint32_t latency_us;
    uint32_t pause_ms; /* send nothing for so long */
} sm_feedback;

/* How much room a request wants. */
typedef enum sm_room {
    SM_ROOM_USUAL,
    SM_ROOM_DOUBLE,       /* it has been refused more than once */
    SM_ROOM_ALL_AT_FIRST, /* nothing else is in flight, unless it takes long */
    SM_ROOM_ALL,          /* nothing else starts until it is over */
} sm_room;

/* The latencies of the latest replies. */
typedef struct sm_pace_round {
    int64_t total_us;
    uint32_t count;
    uint32_t slow_count;
} sm_pace_round;

/* Reductions that came with good replies in between, and that rises have not undone. */
typedef struct sm_pace_decline {
    uint32_t window; /* before the first */
    double factor;   /* of all together */
    uint32_t count;
    uint32_t answers;
} sm_pace_decline;

typedef struct sm_pace {
    uint32_t in_flight;
    uint32_t window;
    uint32_t max_window;
    bool adaptive; /* also reacts to timeouts and latency */

    int64_t rule_gap_us; /* from --rate and Crawl-delay */
    int64_t backoff_gap_us;
    int64_t delay_us;
    int64_t last_start_us;
    int64_t paused_until_us;
    int64_t reserved_until_us; /* for a request that wants all the room */

    uint32_t epoch;           /* counts reductions: older requests say nothing new */
    uint32_t answers;         /* since the pace last changed */
    uint32_t troubled_window; /* the level at the last trouble; 0 before any */
    int64_t troubled_gap_us;
    uint32_t caution;   /* the answers needed before going back to that level */
    int64_t changed_us; /* about when the pace last changed */
    bool has_risen;     /* since the last reduction */
    sm_pace_decline decline;
    double tolerance; /* refusals overlooked for each answer */
    double credit;    /* refusals that may be overlooked now */

    int64_t latency_us;         /* of the latest answer */
    int64_t base_latency_us;    /* the best round's mean; 0 before the first */
    int64_t crowded_latency_us; /* the last round's mean, if it shrank the window */
    sm_pace_round round;

    int64_t turn_start_us; /* see sm_turn_demand */
    int64_t turn_end_us;
    unsigned missed_turns; /* in a row */
} sm_pace;

/* What sm_pace_settle must know of a request's start. */
typedef struct sm_pace_ticket {
    uint32_t epoch;
    uint32_t window; /* which may have grown by the time the reply tells of its effect */
    int64_t backoff_gap_us;
    sm_room room;
    int64_t start_us;
    int64_t previous_start_us;
} sm_pace_ticket;

/*
 * Processes that share a crawl take turns at a host whose pace has a rule. In its turn a process
 * starts requests as if it were alone, and the next turn begins a gap after the end.
 */
typedef struct sm_turn_demand {
    int64_t length_us;
    int64_t gap_us;
} sm_turn_demand;

void sm_pace_init(sm_pace *pace, const sm_config *config, bool foreign);

/* When the next request may start; INT64_MAX until one settles. */
int64_t sm_pace_next_start_us(const sm_pace *pace, sm_room room);

sm_pace_ticket sm_pace_start(sm_pace *pace, sm_room room, int64_t now_us);
void sm_pace_settle(sm_pace *pace, sm_pace_ticket ticket, sm_feedback feedback, int64_t now_us);

/* For a request that has settled, when more has been learnt about its reply. */
void sm_pace_amend(sm_pace *pace, sm_pace_ticket ticket, sm_feedback feedback, int64_t now_us);

/* Never shortens a pause. */
void sm_pace_pause(sm_pace *pace, int64_t until_us);

static inline bool sm_pace_lacks_turn(const sm_pace *pace, int64_t now_us)
{
    return (pace->rule_gap_us || pace->delay_us) && now_us > pace->turn_end_us;
}

/* The turn to ask for, with so many requests waiting. */
sm_turn_demand sm_pace_demand(sm_pace *pace, uint64_t waiting);

#endif
