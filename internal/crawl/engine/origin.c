#include "crawl/engine/origin.h"

#include <stdlib.h>

#include "base/clock.h"

enum {
    ROBOTS_LIFE_S = 24 * 60 * 60, /* RFC 9309, 2.4 */
    ROBOTS_REST_S = 60,
    SUSPICIOUS_FAILURES = 8,
};

void sm_origins_init(sm_origins *origins)
{
    origins->table = NULL;
    pthread_mutex_init(&origins->lock, NULL);
}

static void origin_free(sm_origin *origin)
{
    sm_robots **all = (sm_robots **)(void *)origin->all_robots.data;
    for (size_t i = 0; i < origin->all_robots.len / sizeof *all; i++)
        sm_robots_free(all[i]);
    sm_buf_deinit(&origin->all_robots);
    pthread_mutex_destroy(&origin->lock);
    free(origin->wall);
    free(origin->witness);
    free(origin);
}

void sm_origins_deinit(sm_origins *origins)
{
    sm_origin *origin = origins->table;
    HASH_CLEAR(hh, origins->table);
    while (origin) {
        sm_origin *next = origin->hh.next;
        origin_free(origin);
        origin = next;
    }
    pthread_mutex_destroy(&origins->lock);
}

static sm_origin *add_origin(sm_origins *origins, sm_str text, bool identify, const char *login)
{
    sm_origin *origin = calloc(1, sizeof *origin + text.len);
    if (!origin)
        return NULL;
    origin->text = (sm_str){memcpy(origin->storage, text.ptr, text.len), text.len};
    origin->identify = identify;
    origin->login = login;
    pthread_mutex_init(&origin->lock, NULL);
    HASH_ADD_KEYPTR(hh, origins->table, origin->text.ptr, text.len, origin);
    if (origin->hh.tbl)
        return origin;
    origin_free(origin);
    return NULL;
}

static sm_origin *find_origin(sm_origins *origins, sm_str text)
{
    sm_origin *origin;
    HASH_FIND(hh, origins->table, text.ptr, text.len, origin);
    return origin;
}

sm_origin *sm_origins_find(sm_origins *origins, const sm_url *url)
{
    pthread_mutex_lock(&origins->lock);
    sm_origin *origin = find_origin(origins, sm_url_origin(url));
    pthread_mutex_unlock(&origins->lock);
    return origin;
}

sm_origin *sm_origins_add(sm_origins *origins, const sm_url *url, bool identify, const char *login)
{
    pthread_mutex_lock(&origins->lock);
    sm_origin *origin = find_origin(origins, sm_url_origin(url));
    if (!origin)
        origin = add_origin(origins, sm_url_origin(url), identify, login);
    pthread_mutex_unlock(&origins->lock);
    return origin;
}

static sm_verdict open_question(sm_origin *origin, sm_verdict question)
{
    if (origin->asking)
        return SM_VERDICT_WAIT;
    origin->asking = true;
    return question;
}

sm_verdict sm_origin_enter(sm_origin *origin, bool needs_robots, int64_t now_us,
                           const sm_robots **robots, sm_refusal *refusal)
{
    sm_verdict verdict = SM_VERDICT_GO;
    pthread_mutex_lock(&origin->lock);
    *robots = origin->robots;
    if (origin->asking) {
        verdict = SM_VERDICT_WAIT;
    } else if (origin->down_since_us) {
        verdict = open_question(origin, SM_VERDICT_ASK_WITNESS);
    } else if (needs_robots && now_us >= origin->robots_due_us) {
        verdict = open_question(origin, SM_VERDICT_ASK_ROBOTS);
    } else if (needs_robots && !origin->robots) {
        verdict = SM_VERDICT_NO_ROBOTS;
        *refusal = origin->refusal;
    } else if (origin->wall_ahead.ptr) {
        verdict = open_question(origin, SM_VERDICT_PASS_WALL);
    }
    pthread_mutex_unlock(&origin->lock);
    return verdict;
}

const sm_robots *sm_origin_robots(sm_origin *origin)
{
    pthread_mutex_lock(&origin->lock);
    const sm_robots *robots = origin->robots;
    pthread_mutex_unlock(&origin->lock);
    return robots;
}

bool sm_origin_is_asking(sm_origin *origin)
{
    pthread_mutex_lock(&origin->lock);
    bool asking = origin->asking;
    pthread_mutex_unlock(&origin->lock);
    return asking;
}

void sm_origin_drop_question(sm_origin *origin)
{
    pthread_mutex_lock(&origin->lock);
    origin->asking = false;
    pthread_mutex_unlock(&origin->lock);
}

bool sm_origin_expect_wall(sm_origin *origin, sm_str url)
{
    if (atomic_exchange(&origin->has_wall, true))
        return true;
    char *copy = sm_str_dup(url);
    pthread_mutex_lock(&origin->lock);
    origin->wall = copy;
    origin->wall_ahead = sm_str_of(copy);
    pthread_mutex_unlock(&origin->lock);
    return copy != NULL;
}

void sm_origin_set_wall_passed(sm_origin *origin)
{
    pthread_mutex_lock(&origin->lock);
    origin->wall_ahead = SM_ABSENT;
    origin->asking = false;
    pthread_mutex_unlock(&origin->lock);
}

bool sm_origin_set_robots(sm_origin *origin, sm_robots *robots, int64_t now_us)
{
    pthread_mutex_lock(&origin->lock);
    sm_buf_append(&origin->all_robots, &robots, sizeof robots);
    bool kept = !origin->all_robots.failed;
    if (kept) {
        origin->robots = robots;
        origin->robots_due_us = now_us + ROBOTS_LIFE_S * SM_US_PER_S;
        origin->robots_failures = 0;
    }
    origin->asking = false;
    pthread_mutex_unlock(&origin->lock);
    if (!kept)
        sm_robots_free(robots);
    return kept;
}

unsigned sm_origin_miss_robots(sm_origin *origin, const sm_refusal *refusal, unsigned retries,
                               int64_t now_us, int64_t *missing_us)
{
    pthread_mutex_lock(&origin->lock);
    unsigned failures = ++origin->robots_failures;
    if (failures == 1)
        origin->robots_missed_us = now_us;
    *missing_us = now_us - origin->robots_missed_us;
    origin->refusal = *refusal;
    if (failures > retries)
        origin->robots_due_us = now_us + ROBOTS_REST_S * SM_US_PER_S;
    origin->asking = false;
    pthread_mutex_unlock(&origin->lock);
    return failures;
}

void sm_origin_offer_witness(sm_origin *origin, sm_str page, bool is_start)
{
    if (origin->witness_is_fresh || (is_start && origin->has_witness))
        return;
    char *copy = sm_str_dup(page);
    if (!copy)
        return;
    pthread_mutex_lock(&origin->lock);
    free(origin->witness);
    origin->witness = copy;
    origin->witness_is_fresh = !is_start;
    origin->has_witness = true;
    pthread_mutex_unlock(&origin->lock);
}

sm_str sm_origin_call_witness(sm_origin *origin, sm_arena *arena)
{
    pthread_mutex_lock(&origin->lock);
    sm_str page = sm_arena_copy(arena, sm_str_of(origin->witness));
    origin->witness_is_fresh = false;
    origin->lone_refusals = 0;
    pthread_mutex_unlock(&origin->lock);
    return page;
}

sm_verdict sm_origin_diagnose(sm_origin *origin, int64_t failed_us, bool is_final,
                              bool behind_gateway)
{
    if (!sm_origin_is_worth_waiting_for(origin))
        return SM_VERDICT_GO;
    bool needs_witness = origin->failures_in_a_row >= SUSPICIOUS_FAILURES ||
                         origin->lone_refusals >= SM_SUSPICIOUS_REFUSALS ||
                         (is_final && behind_gateway && origin->witness_is_fresh);

    sm_verdict verdict = SM_VERDICT_GO;
    pthread_mutex_lock(&origin->lock);
    if (origin->down_since_us)
        verdict = SM_VERDICT_DOWN;
    else if (origin->checked_us < failed_us && (needs_witness || is_final))
        verdict =
            open_question(origin, needs_witness ? SM_VERDICT_ASK_WITNESS : SM_VERDICT_ASK_IF_UP);
    pthread_mutex_unlock(&origin->lock);
    return verdict;
}

int64_t sm_origin_set_up(sm_origin *origin, bool up, int64_t now_us)
{
    pthread_mutex_lock(&origin->lock);
    origin->checked_us = now_us;
    if (up)
        origin->down_since_us = 0;
    else if (!origin->down_since_us)
        origin->down_since_us = now_us;
    int64_t down_us = up ? -1 : now_us - origin->down_since_us;
    origin->asking = false;
    pthread_mutex_unlock(&origin->lock);
    return down_us;
}

void sm_origin_give_up(sm_origin *origin)
{
    pthread_mutex_lock(&origin->lock);
    origin->given_up = true;
    origin->down_since_us = 0;
    pthread_mutex_unlock(&origin->lock);
}
