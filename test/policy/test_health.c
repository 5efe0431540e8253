/* Pace, retries and health together, over many made-up servers. */
#include <criterion/criterion.h>

#include "base/clock.h"
#include "base/str.h"
#include "policy/simulation.h"

enum {
    SEEDS = 80
};

#define PICK(state, ...)                                                                           \
    ((const int64_t[]){                                                                            \
        __VA_ARGS__})[next_random(state) % SM_COUNT(((const int64_t[]){__VA_ARGS__}))]

#define EXPECT(condition)                                                                          \
    cr_expect(condition,                                                                           \
              "seed %lu: %s; %u of %u records, %u false; %u requests, %u refused, %u while away; " \
              "%.1f s",                                                                            \
              site.seed, #condition, got.records, site.pages, got.false_records, got.requests,     \
              got.refused, got.while_away, (double)got.elapsed_us / SM_US_PER_S)

static server plain_server(uint64_t seed, uint64_t *state)
{
    *state = seed * 7919;
    next_random(state);
    return (server){.pages = 1500,
                    .fanout = (uint32_t)PICK(state, 5, 10, 100),
                    .latency_us = PICK(state, 2000, 30000, 200000),
                    .seed = seed};
}

static int64_t time_without_trouble_us(const server *site, int64_t concurrency)
{
    server plain = {site->pages, site->fanout, site->latency_us, .seed = site->seed};
    return simulate(&plain, concurrency).elapsed_us;
}

Test(health, finds_how_many_requests_a_server_takes_at_once)
{
    for (uint64_t seed = 0, state; seed < SEEDS; seed++) {
        server site = plain_server(seed, &state);
        site.most_at_once = (uint32_t)PICK(&state, 1, 2, 5, 10, 20, 40);
        site.refusal = (int)PICK(&state, 403, 429, 500, 502, 503, 508, AS_DROP);
        result got = simulate(&site, 0);
        int64_t best_us = time_without_trouble_us(&site, site.most_at_once);
        EXPECT(got.records == site.pages && got.false_records == 0);
        EXPECT(got.refused < got.requests / 20);
        EXPECT(got.elapsed_us < best_us * 3 / 2 + SM_US_PER_S / 2);
    }
}

Test(health, finds_the_rate_that_a_server_allows)
{
    for (uint64_t seed = 0, state; seed < SEEDS; seed++) {
        server site = plain_server(seed, &state);
        site.most_per_s = (double)PICK(&state, 1, 5, 20, 100);
        site.burst = (double)PICK(&state, 0, 5, 20);
        site.refusal = (int)PICK(&state, 403, 429, 503, AS_DROP);
        result got = simulate(&site, 0);
        /* With no burst, no fixed concurrency above 1 goes unrefused. */
        int64_t best_us = (int64_t)(site.pages / site.most_per_s * SM_US_PER_S);
        best_us = SM_MAX(best_us, time_without_trouble_us(&site, site.burst > 0 ? 5 : 1));
        EXPECT(got.records == site.pages && got.false_records == 0);
        EXPECT(got.refused < got.requests / 20);
        EXPECT(got.elapsed_us < best_us * 3 / 2);
    }
}

Test(health, regains_its_pace_when_a_fixed_window_opens)
{
    for (uint64_t seed = 0, state; seed < SEEDS; seed++) {
        server site = plain_server(seed, &state);
        site.most_per_s = (double)PICK(&state, 2, 10, 50);
        site.window_s = PICK(&state, 1, 10, 60);
        site.refusal = (int)PICK(&state, 403, 429, 503);
        result got = simulate(&site, 0);
        int64_t best_us = (int64_t)(site.pages / site.most_per_s * SM_US_PER_S);
        best_us = SM_MAX(best_us, time_without_trouble_us(&site, 1));
        EXPECT(got.records == site.pages && got.false_records == 0);
        EXPECT(got.elapsed_us < 2 * best_us);
    }
}

Test(health, sees_through_a_limit_that_answers_like_a_page)
{
    for (uint64_t seed = 0, state; seed < 10 * SEEDS; seed++) {
        server site = plain_server(seed, &state);
        site.pages = (uint32_t)PICK(&state, 4, 12, 40, 100, 600);
        site.latency_us = PICK(&state, 10000, 30000, 200000);
        site.most_at_once = (uint32_t)PICK(&state, 1, 2, 5, 10, 20);
        site.refusal = (int)PICK(&state, AS_NOTICE, AS_LOGIN, AS_QUEUE, 404);
        site.odd_percent = (uint32_t)PICK(&state, 0, 0, 10) * (site.pages > 12);
        site.odd_reply = 404;
        result got = simulate(&site, 0);
        EXPECT(got.records == site.pages && got.false_records == 0);
    }
}

Test(health, sees_through_such_a_limit_that_refuses_no_quicker_than_it_serves)
{
    for (uint64_t seed = 0, state; seed < 5 * SEEDS; seed++) {
        server site = plain_server(seed, &state);
        site.pages = (uint32_t)PICK(&state, 12, 40, 100, 600);
        site.most_at_once = (uint32_t)PICK(&state, 1, 2, 5, 10, 20);
        site.refusal = (int)PICK(&state, AS_NOTICE, AS_LOGIN, AS_QUEUE, 404);
        site.refuses_slowly = true;
        result got = simulate(&site, 0);
        /* So few pass for dead links, or for pages or redirects of their own. */
        EXPECT(got.false_records <= 3);
    }
}

Test(health, keeps_its_pace_when_failures_are_random)
{
    for (uint64_t seed = 0, state; seed < SEEDS; seed++) {
        server site = plain_server(seed, &state);
        site.pages = 4000;
        site.latency_us = 200000;
        site.flaky_share = (double)PICK(&state, 2, 20, 50, 100) / 1000;
        site.refusal = (int)PICK(&state, 500, 502, AS_DROP);
        result got = simulate(&site, 0);
        EXPECT(got.records == site.pages && got.false_records == 0);
        EXPECT(got.elapsed_us < time_without_trouble_us(&site, 4));
    }
}

Test(health, raises_no_false_alarm)
{
    for (uint64_t seed = 0, state; seed < SEEDS; seed++) {
        server site = plain_server(seed, &state);
        site.pages = 5000;
        site.latency_us = PICK(&state, 30000, 200000);
        site.odd_percent = (uint32_t)PICK(&state, 1, 20, 100);
        site.odd_reply = (int)PICK(&state, 401, 403, 404, AS_NOTICE, AS_LOGIN);
        result got = simulate(&site, 0);
        EXPECT(got.records == site.pages && got.false_records == 0 && got.outages == 0);
        EXPECT(got.requests < site.pages + site.pages / 50);
        EXPECT(got.elapsed_us < time_without_trouble_us(&site, 0) * 7 / 5);
    }
}

Test(health, tells_broken_pages_from_a_limit_on_the_same_site)
{
    for (uint64_t seed = 0, state; seed < SEEDS; seed++) {
        server site = plain_server(seed, &state);
        site.most_at_once = (uint32_t)PICK(&state, 5, 20);
        site.refusal = (int)PICK(&state, 403, 500, 503);
        site.odd_percent = (uint32_t)PICK(&state, 1, 10);
        site.odd_reply = (int)PICK(&state, 403, 404, 500, 503);
        result got = simulate(&site, 0);
        /* Where both answer alike, a sample can mislead. */
        bool are_alike = site.odd_reply == site.refusal;
        EXPECT(got.records == site.pages &&
               got.false_records <= (are_alike ? site.pages / 200 : 0));
        EXPECT(got.elapsed_us <
               (are_alike ? 600 : 20) * SM_US_PER_S + time_without_trouble_us(&site, 2));
    }
}

static server server_that_goes_away(uint64_t seed, uint64_t *state)
{
    server site = plain_server(seed, state);
    site.fanout = (uint32_t)PICK(state, 1, 10, 100);
    site.odd_percent = (uint32_t)PICK(state, 0, 10);
    site.odd_reply = (int)PICK(state, 403, 404);
    site.away_after = (uint32_t)PICK(state, 50, 200, 1490);
    site.away_reply = (int)PICK(state, 403, 404, 429, 502, 503, AS_DROP, AS_NOTICE, AS_LOGIN);
    return site;
}

Test(health, waits_gently_for_a_site_that_is_away)
{
    for (uint64_t seed = 0, state; seed < 2 * SEEDS; seed++) {
        server site = server_that_goes_away(seed, &state);
        site.away_us = PICK(&state, 3, 60) * SM_US_PER_S;
        result got = simulate(&site, 0);
        EXPECT(got.records == site.pages && got.false_records == 0 && !got.gave_up);
        EXPECT(got.while_away < 250);
    }
}

Test(health, records_nothing_of_a_site_that_stays_away)
{
    for (uint64_t seed = 0, state; seed < 2 * SEEDS; seed++) {
        server site = server_that_goes_away(seed, &state);
        site.away_us = 3600 * SM_US_PER_S;
        result got = simulate(&site, 0);
        EXPECT(got.gave_up && got.false_records == 0);
        EXPECT(got.while_away < 250);
    }
}
