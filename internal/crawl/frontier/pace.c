#include "crawl/frontier/pace.h"

#include "base/clock.h"
#include "base/str.h"

enum {
    FIRST_WINDOW = 4,
    FOREIGN_WINDOW = 2,
    CAUTION_FACTOR = 8,
    MIN_ROUND = 8,
    PARDONS = 32,
    LATENCY_NOISE_US = 25000,
    FIRST_BACKOFF_GAP_US = 10000,
    MAX_BACKOFF_GAP_US = 2000000,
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
    if (config->host_concurrency > 0)
        max_window = SM_MIN(max_window, config->host_concurrency);
    if (foreign)
        max_window = SM_MIN(max_window, FOREIGN_WINDOW);
    if (config->delay_s > 0)
        max_window = 1;
    *pace = (sm_pace){
        .window = adaptive ? SM_MIN(max_window, FIRST_WINDOW) : max_window,
        .max_window = max_window,
        .adaptive = adaptive,
        .rule_gap_us = gap_us_at(config->rate),
        .delay_us = (int64_t)(config->delay_s * SM_US_PER_S),
        .last_start_us = INT64_MIN / 2,
    };
}

int64_t sm_pace_next_start_us(const sm_pace *pace, bool wary)
{
    uint32_t window = wary ? (pace->window + 1) / 2 : pace->window;
    if (pace->in_flight >= window)
        return INT64_MAX;
    int64_t backoff_gap_us = wary ? 2 * pace->backoff_gap_us : pace->backoff_gap_us;
    int64_t start_us = pace->last_start_us + SM_MAX(pace->rule_gap_us, backoff_gap_us);
    return SM_MAX(start_us, pace->paused_until_us);
}

sm_pace_ticket sm_pace_start(sm_pace *pace, int64_t now_us)
{
    /* Timers fire late. Counting from when the request was due keeps a high rate on target. */
    int64_t due_us = pace->last_start_us + pace->rule_gap_us;
    bool barely_late = pace->rule_gap_us && now_us - due_us <= TIMER_SLACK_US;
    sm_pace_ticket ticket = {
        .epoch = pace->epoch,
        .window = pace->window,
        .start_us = barely_late ? due_us : now_us,
        .previous_start_us = pace->last_start_us,
    };
    pace->last_start_us = ticket.start_us;
    pace->in_flight++;
    return ticket;
}

static void shrink(sm_pace *pace, uint32_t window)
{
    pace->troubled_window = pace->window;
    pace->window = SM_MAX(window, 1);
    pace->successes = 0;
    pace->round = (sm_pace_round){0};
    pace->epoch++;
}

static void back_off(sm_pace *pace, bool told_how_long)
{
    if (pace->pardons && !told_how_long) {
        pace->pardons--;
        return;
    }
    if (pace->window == 1 && !told_how_long) {
        int64_t gap_us = SM_MAX(pace->backoff_gap_us * 3 / 2, FIRST_BACKOFF_GAP_US);
        pace->backoff_gap_us = SM_MIN(gap_us, MAX_BACKOFF_GAP_US);
    }
    shrink(pace, pace->window / 2);
}

static uint32_t successes_needed(const sm_pace *pace)
{
    if (pace->troubled_window == 0)
        return 1;
    bool near_trouble =
        pace->window + 1 >= pace->troubled_window && pace->window <= pace->troubled_window;
    return near_trouble ? CAUTION_FACTOR * pace->window : pace->window;
}

static void speed_up(sm_pace *pace)
{
    if (pace->backoff_gap_us) {
        int64_t gap_us = pace->backoff_gap_us - pace->backoff_gap_us / 16;
        pace->backoff_gap_us = gap_us > TIMER_SLACK_US ? gap_us : 0;
        return;
    }
    /* A window that is hardly used has not been shown to be bearable. */
    bool in_use = 2 * (pace->in_flight + 1) >= pace->window;
    if (in_use && pace->window < pace->max_window && ++pace->successes >= successes_needed(pace)) {
        pace->window++;
        pace->successes = 0;
    }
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

static void learn(sm_pace *pace, sm_pace_ticket ticket, const sm_outcome *outcome)
{
    if (outcome->reply == SM_REPLY_ANSWERED) {
        speed_up(pace);
        if (pace->adaptive)
            watch_latency(pace, ticket.window, outcome->latency_us);
    } else if (outcome->reply == SM_REPLY_THROTTLED) {
        back_off(pace, outcome->pause_ms > 0);
    } else if (outcome->reply == SM_REPLY_TIMED_OUT && pace->adaptive) {
        shrink(pace, pace->window / 2);
    }
}

/* The refusals came from broken pages. More will follow, and must not slow the crawl again. */
static void start_afresh(sm_pace *pace)
{
    pace->backoff_gap_us = 0;
    pace->troubled_window = 0;
    pace->pardons = PARDONS;
}

void sm_pace_pause(sm_pace *pace, int64_t until_us)
{
    pace->paused_until_us = SM_MAX(pace->paused_until_us, until_us);
}

void sm_pace_settle(sm_pace *pace, sm_pace_ticket ticket, const sm_outcome *outcome, int64_t now_us)
{
    pace->in_flight--;
    int64_t pause_us = outcome->pause_ms * SM_US_PER_MS;
    if (outcome->reply != SM_REPLY_UNSENT)
        pause_us = SM_MAX(pause_us, pace->delay_us);
    else if (pace->last_start_us == ticket.start_us)
        pace->last_start_us = ticket.previous_start_us;
    if (pause_us)
        sm_pace_pause(pace, now_us + pause_us);

    if (outcome->reply == SM_REPLY_AT_EASE)
        start_afresh(pace);
    else if (ticket.epoch == pace->epoch)
        learn(pace, ticket, outcome);
}

sm_turn_wish sm_pace_wish(sm_pace *pace, uint64_t waiting)
{
    bool missed = pace->last_start_us < pace->turn_start_us - TIMER_SLACK_US;
    if (pace->turn_end_us)
        pace->missed_turns = missed ? SM_MIN(pace->missed_turns + 1, MAX_SLACK_DOUBLINGS) : 0;

    int64_t gap_us = SM_MAX(pace->rule_gap_us, pace->delay_us);
    uint64_t gaps = SM_MIN(SM_MAX(waiting, 1) - 1, (uint64_t)(LONGEST_TURN_US / gap_us));
    if (!pace->delay_us)
        gaps = SM_MIN(gaps, pace->window);
    int64_t slack_us = SM_MAX(2 * TIMER_SLACK_US, gap_us / 100) << pace->missed_turns;
    return (sm_turn_wish){(int64_t)gaps * gap_us + slack_us, gap_us};
}
