#include "crawl/policy/pace.h"

#include "base/clock.h"
#include "base/str.h"
#include "config/private.h"

enum {
    FIRST_WINDOW = 4,
    FOREIGN_WINDOW = 2,
    LEAST_CAUTION = 32,
    MOST_CAUTION = 2048,
    MIN_ROUND = 8,
    LATENCY_NOISE_US = 25000,
    FIRST_BACKOFF_GAP_US = 4000,
    MAX_BACKOFF_GAP_US = 5000000,
    /* A gap so many times the troubled one is narrowed after every few answers. */
    OVERSHOOT = 4,
    OVERSHOOT_ANSWERS = 3,
    VAIN_REDUCTIONS = 6,
    VAIN_FACTOR = 3,
    MOST_CREDIT = 8,
    /* One slow request must not keep the host from all others for longer. */
    MAX_RESERVATION_US = 1000000,
    TIMER_SLACK_US = 2000,
    LONGEST_TURN_US = 200000,
    MAX_SLACK_DOUBLINGS = 7,
};

static int64_t gap_us_at(double rate)
{
    /* A longer gap would overflow, and then be none at all. */
    const double longest_us = 1e15;
    return rate > 0 ? (int64_t)SM_MIN(SM_US_PER_S / rate, longest_us) : 0;
}

void sm_pace_init(sm_pace *pace, const sm_config *config, bool foreign)
{
    bool adaptive = config->concurrency == 0;
    uint32_t max_window = adaptive ? SM_DEFAULT_CONCURRENCY : (uint32_t)config->concurrency;
    if (sm_private(config)->host_concurrency > 0)
        max_window = SM_MIN(max_window, sm_private(config)->host_concurrency);
    if (foreign)
        max_window = SM_MIN(max_window, FOREIGN_WINDOW);
    if (config->delay_s > 0)
        max_window = 1;
    *pace = (sm_pace){
        .window = adaptive ? SM_MIN(max_window, FIRST_WINDOW) : max_window,
        .max_window = max_window,
        .adaptive = adaptive,
        .caution = LEAST_CAUTION,
        .rule_gap_us = gap_us_at(config->rate),
        .delay_us = (int64_t)(config->delay_s * SM_US_PER_S),
        .last_start_us = INT64_MIN / 2,
    };
}

int64_t sm_pace_next_start_us(const sm_pace *pace, sm_room room)
{
    /* Probes come closer together than the retest before them, so a rate limit cannot pass them by
     * chance. */
    unsigned factor = room == SM_ROOM_DOUBLE || room == SM_ROOM_ALL_AT_FIRST ? 2 : 1;
    if (pace->in_flight >= (room == SM_ROOM_DOUBLE ? (pace->window + 1) / 2 : pace->window))
        return INT64_MAX;
    int64_t gap_us = SM_MAX(pace->rule_gap_us, factor * pace->backoff_gap_us);
    if (room >= SM_ROOM_ALL_AT_FIRST && pace->in_flight)
        gap_us = SM_MAX(gap_us, MAX_RESERVATION_US);
    int64_t free_us = SM_MAX(pace->paused_until_us, pace->reserved_until_us);
    return SM_MAX(pace->last_start_us + gap_us, free_us);
}

sm_pace_ticket sm_pace_start(sm_pace *pace, sm_room room, int64_t now_us)
{
    /* Timers fire late. Counting from when the request was due keeps a high rate on target. */
    int64_t due_us = pace->last_start_us + pace->rule_gap_us;
    bool barely_late = pace->rule_gap_us && now_us - due_us <= TIMER_SLACK_US;
    sm_pace_ticket ticket = {
        .epoch = pace->epoch,
        .window = pace->window,
        .backoff_gap_us = pace->backoff_gap_us,
        .room = room,
        .start_us = barely_late ? due_us : now_us,
        .previous_start_us = pace->last_start_us,
    };
    pace->last_start_us = ticket.start_us;
    pace->in_flight++;
    if (room >= SM_ROOM_ALL_AT_FIRST)
        pace->reserved_until_us = room == SM_ROOM_ALL ? INT64_MAX : now_us + MAX_RESERVATION_US;
    return ticket;
}

/* Comes before each reduction, other than those for the same burst of refusals. */
static void note_trouble(sm_pace *pace)
{
    if (pace->has_risen && pace->troubled_window)
        pace->caution = SM_MIN(2 * pace->caution, MOST_CAUTION);
    else if (pace->answers >= LEAST_CAUTION)
        pace->caution = SM_MAX(pace->caution / 2, LEAST_CAUTION);
    pace->troubled_window = pace->window;
    pace->has_risen = false;
    pace->answers = 0;
    pace->changed_us = pace->last_start_us;
    pace->round = (sm_pace_round){0};
    pace->epoch++;
}

static void shrink(sm_pace *pace, uint32_t window)
{
    note_trouble(pace);
    pace->window = SM_MAX(window, 1);
}

/* A limit that lets most requests through is met after a small reduction. */
static bool is_declining_in_vain(sm_pace *pace, sm_pace_ticket ticket)
{
    sm_pace_decline *decline = &pace->decline;
    /* Replies that came after a pause say nothing about the pace. */
    int64_t spacing_us = SM_MAX(pace->backoff_gap_us, pace->latency_us / pace->window);
    int64_t due_us = pace->changed_us + 2 * pace->latency_us + 2 * (pace->answers + 1) * spacing_us;
    if (pace->answers < 3 || ticket.start_us > due_us)
        return false;
    if (decline->count++ == 0)
        *decline = (sm_pace_decline){.window = pace->window, .factor = 1, .count = 1};
    else
        decline->answers += pace->answers;
    decline->factor *= pace->window > 1 ? pace->window / (pace->window - 1.0) : 1.25;
    return decline->count >= VAIN_REDUCTIONS && decline->factor >= VAIN_FACTOR;
}

static void tolerate_refusals(sm_pace *pace)
{
    const sm_pace_decline *decline = &pace->decline;
    pace->tolerance = SM_MIN(3.0 * decline->count / decline->answers, 1.0 / 3);
    pace->credit = MOST_CREDIT;
    pace->window = decline->window;
    pace->backoff_gap_us = 0;
    pace->troubled_window = 0;
    pace->decline = (sm_pace_decline){0};
    pace->epoch++;
}

static void widen_gap(sm_pace *pace, bool is_far_off)
{
    int64_t gap_us = SM_MAX(pace->backoff_gap_us, pace->latency_us);
    /* A limit for each minute refuses at any gap until the minute is over. */
    if (!is_far_off)
        pace->troubled_gap_us = gap_us;
    gap_us = SM_MAX(is_far_off ? 2 * gap_us : gap_us + gap_us / 4, FIRST_BACKOFF_GAP_US);
    pace->backoff_gap_us = SM_MIN(gap_us, MAX_BACKOFF_GAP_US);
}

static void back_off(sm_pace *pace, sm_pace_ticket ticket, sm_feedback feedback)
{
    bool told_how_long = feedback.pause_ms > 0;
    if (pace->credit >= 1 && !told_how_long) {
        pace->credit--;
        return;
    }
    bool is_far_off = pace->answers == 0 && !pace->has_risen;
    if (ticket.epoch == pace->epoch) {
        if (is_declining_in_vain(pace, ticket) && !told_how_long) {
            tolerate_refusals(pace);
            return;
        }
        pace->tolerance -= pace->tolerance / 4;
        note_trouble(pace);
    }
    if (ticket.window == 1 && ticket.backoff_gap_us == pace->backoff_gap_us && !told_how_long &&
        feedback.reply == SM_REPLY_REFUSED)
        widen_gap(pace, is_far_off);
    pace->troubled_window = SM_MIN(pace->window, ticket.window);
    pace->window = SM_MAX(pace->troubled_window - 1, 1);
}

static int64_t narrower_gap_us(const sm_pace *pace)
{
    return pace->backoff_gap_us - pace->backoff_gap_us / 8;
}

static uint32_t answers_needed(const sm_pace *pace)
{
    if (pace->backoff_gap_us > OVERSHOOT * pace->troubled_gap_us)
        return OVERSHOOT_ANSWERS;
    if (pace->backoff_gap_us) {
        bool hurt = pace->backoff_gap_us > pace->troubled_gap_us &&
                    narrower_gap_us(pace) <= pace->troubled_gap_us;
        return hurt ? pace->caution : pace->caution / 4;
    }
    if (pace->troubled_window == 0)
        return 1;
    return pace->window + 1 == pace->troubled_window ? SM_MAX(pace->caution, 4 * pace->window)
                                                     : SM_MAX(pace->window, MIN_ROUND);
}

static void speed_up(sm_pace *pace)
{
    /* A window that is hardly used has not been shown to be bearable. */
    bool in_use = 2 * (pace->in_flight + 1) >= pace->window;
    if (++pace->answers < answers_needed(pace) || !in_use)
        return;
    if (pace->backoff_gap_us) {
        int64_t gap_us = narrower_gap_us(pace);
        pace->decline.factor *= 7.0 / 8;
        pace->backoff_gap_us = gap_us > SM_MAX(pace->latency_us, TIMER_SLACK_US) / 2 ? gap_us : 0;
    } else if (pace->window < pace->max_window) {
        pace->decline.factor *= pace->window / (pace->window + 1.0);
        pace->window++;
    } else {
        return;
    }
    pace->decline.answers += pace->answers;
    if (pace->decline.factor < 1.001)
        pace->decline.count = 0;
    pace->answers = 0;
    pace->changed_us = pace->last_start_us;
    pace->has_risen = true;
}

/* Latency well above the best seen, on most requests, means that they queue at the server. */
static void watch_latency(sm_pace *pace, uint32_t window_then, int64_t latency_us)
{
    sm_pace_round *round = &pace->round;
    round->total_us += latency_us;
    round->slow_count += latency_us > 2 * pace->base_latency_us + LATENCY_NOISE_US;
    if (++round->count < SM_MAX(pace->window / 2, MIN_ROUND))
        return;

    int64_t mean_us = SM_MAX(round->total_us / round->count, 1);
    bool slow = pace->base_latency_us && 2 * round->slow_count > round->count;
    /* If asking less changed nothing, load was not the cause. */
    bool simply_slower =
        slow && pace->crowded_latency_us && mean_us > pace->crowded_latency_us * 9 / 10;
    *round = (sm_pace_round){0};
    pace->crowded_latency_us = 0;
    if (!pace->base_latency_us || mean_us < pace->base_latency_us || simply_slower) {
        pace->base_latency_us = mean_us;
    } else if (slow) {
        shrink(pace, window_then * 2 / 3);
        pace->crowded_latency_us = mean_us;
    }
}

static void note_answer(sm_pace *pace, sm_pace_ticket ticket, int64_t latency_us)
{
    pace->latency_us = latency_us;
    /* Tolerance that goes unused wears away. */
    if (pace->credit < MOST_CREDIT)
        pace->credit += pace->tolerance;
    else
        pace->tolerance -= pace->tolerance / 1024;
    if (ticket.epoch != pace->epoch)
        return;
    speed_up(pace);
    if (pace->adaptive)
        watch_latency(pace, ticket.window, latency_us);
}

void sm_pace_pause(sm_pace *pace, int64_t until_us)
{
    pace->paused_until_us = SM_MAX(pace->paused_until_us, until_us);
}

void sm_pace_settle(sm_pace *pace, sm_pace_ticket ticket, sm_feedback feedback, int64_t now_us)
{
    pace->in_flight--;
    if (ticket.room == SM_ROOM_ALL ||
        (ticket.room == SM_ROOM_ALL_AT_FIRST && pace->reserved_until_us != INT64_MAX))
        pace->reserved_until_us = 0;
    if (feedback.reply != SM_REPLY_UNSENT && pace->delay_us)
        sm_pace_pause(pace, now_us + pace->delay_us);
    if (feedback.reply == SM_REPLY_UNSENT && pace->last_start_us == ticket.start_us)
        pace->last_start_us = ticket.previous_start_us;
    sm_pace_amend(pace, ticket, feedback, now_us);
}

void sm_pace_amend(sm_pace *pace, sm_pace_ticket ticket, sm_feedback feedback, int64_t now_us)
{
    if (feedback.pause_ms)
        sm_pace_pause(pace, now_us + feedback.pause_ms * SM_US_PER_MS);
    if (feedback.reply == SM_REPLY_ANSWERED)
        note_answer(pace, ticket, feedback.latency_us);
    else if (feedback.reply == SM_REPLY_REFUSED || feedback.reply == SM_REPLY_REFUSED_OR_BROKEN)
        back_off(pace, ticket, feedback);
    else if (feedback.reply == SM_REPLY_CLEARED)
        pace->backoff_gap_us = 0;
    else if (feedback.reply == SM_REPLY_TIMED_OUT && pace->adaptive && ticket.epoch == pace->epoch)
        shrink(pace, pace->window / 2);
}

sm_turn_demand sm_pace_demand(sm_pace *pace, uint64_t waiting)
{
    bool missed = pace->last_start_us < pace->turn_start_us - TIMER_SLACK_US;
    if (pace->turn_end_us)
        pace->missed_turns = missed ? SM_MIN(pace->missed_turns + 1, MAX_SLACK_DOUBLINGS) : 0;

    int64_t gap_us = SM_MAX(pace->rule_gap_us, pace->delay_us);
    uint64_t gaps = SM_MIN(SM_MAX(waiting, 1) - 1, (uint64_t)(LONGEST_TURN_US / gap_us));
    if (!pace->delay_us)
        gaps = SM_MIN(gaps, pace->window);
    int64_t slack_us = SM_MAX(2 * TIMER_SLACK_US, gap_us / 100) << pace->missed_turns;
    return (sm_turn_demand){(int64_t)gaps * gap_us + slack_us, gap_us};
}
