#include <criterion/criterion.h>

#include "crawl/policy/pace.h"

typedef sm_feedback (*server)(uint32_t load, int round);

/* Sends a full window each round, and gives the mean window of the last rounds. */
static uint32_t settled_window(int64_t concurrency, server answer)
{
    enum {
        ROUNDS = 400,
        COUNTED = 100
    };
    sm_pace pace;
    sm_pace_init(&pace, &(sm_config){.concurrency = concurrency}, false);
    uint32_t total = 0;
    for (int round = 0; round < ROUNDS; round++) {
        int64_t now_us = round * INT64_C(10000000);
        sm_pace_ticket tickets[100];
        uint32_t load = 0;
        while (sm_pace_next_start_us(&pace, SM_ROOM_USUAL) <= now_us)
            tickets[load++] = sm_pace_start(&pace, SM_ROOM_USUAL, now_us);
        sm_feedback outcome = answer(load, round);
        for (uint32_t i = 0; i < load; i++)
            sm_pace_settle(&pace, tickets[i], outcome, now_us);
        total += round >= ROUNDS - COUNTED ? load : 0;
    }
    return total / COUNTED;
}

static sm_feedback answered_in_ms(uint32_t ms)
{
    return (sm_feedback){.reply = SM_REPLY_ANSWERED, .latency_us = ms * 1000};
}

static sm_feedback keeps_up(uint32_t load, int round)
{
    return answered_in_ms(100 + (load + (uint32_t)round) % 40);
}

static sm_feedback turns_slow_whatever_the_load(uint32_t load, int round)
{
    (void)load;
    return answered_in_ms(round < 10 ? 5 : 400);
}

static sm_feedback queues_beyond_four(uint32_t load, int round)
{
    (void)round;
    return answered_in_ms(load <= 4 ? 100 : 25 * load);
}

static sm_feedback loses_its_capacity(uint32_t load, int round)
{
    return round < 100 ? answered_in_ms(100) : queues_beyond_four(load, round);
}

static sm_feedback times_out_beyond_ten(uint32_t load, int round)
{
    return load > 10 ? (sm_feedback){.reply = SM_REPLY_TIMED_OUT} : keeps_up(load, round);
}

Test(pace, settles_near_what_the_server_bears)
{
    static const struct {
        int64_t concurrency;
        server answer;
        uint32_t least, most;
    } rows[] = {
        {0, keeps_up, 50, 50},
        {0, turns_slow_whatever_the_load, 50, 50},
        {0, queues_beyond_four, 4, 12},
        {0, loses_its_capacity, 4, 12},
        {0, times_out_beyond_ten, 7, 10},
        {80, queues_beyond_four, 80, 80},
        {80, times_out_beyond_ten, 80, 80},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        uint32_t window = settled_window(rows[i].concurrency, rows[i].answer);
        cr_expect(window >= rows[i].least && window <= rows[i].most, "row %zu: %u", i, window);
    }
}

Test(pace, an_unsent_request_gives_its_turn_back)
{
    sm_pace pace;
    sm_pace_init(&pace, &(sm_config){.rate = 1}, false);
    sm_pace_ticket ticket = sm_pace_start(&pace, SM_ROOM_USUAL, 5000000);
    cr_expect_eq(sm_pace_next_start_us(&pace, SM_ROOM_USUAL), 6000000);
    sm_pace_settle(&pace, ticket, (sm_feedback){.reply = SM_REPLY_UNSENT}, 5000000);
    cr_expect_leq(sm_pace_next_start_us(&pace, SM_ROOM_USUAL), 5000000);
}

Test(pace, the_smallest_rate_is_still_a_limit)
{
    sm_pace pace;
    sm_pace_init(&pace, &(sm_config){.rate = 1e-20}, false);
    cr_expect_leq(sm_pace_next_start_us(&pace, SM_ROOM_USUAL), 5000000);
    sm_pace_start(&pace, SM_ROOM_USUAL, 5000000);
    cr_expect_gt(sm_pace_next_start_us(&pace, SM_ROOM_USUAL), INT64_C(86400000000));
}
