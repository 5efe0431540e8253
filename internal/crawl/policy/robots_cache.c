#include "crawl/policy/robots_cache.h"

#include "base/clock.h"

enum {
    LIFE_S = 24 * 60 * 60, /* RFC 9309, 2.4 */
    REST_S = 60,
};

void sm_robots_cache_deinit(sm_robots_cache *cache)
{
    sm_robots **all = (sm_robots **)(void *)cache->all_rules.data;
    for (size_t i = 0; i < cache->all_rules.len / sizeof *all; i++)
        sm_robots_free(all[i]);
    sm_buf_deinit(&cache->all_rules);
}

sm_robots_state sm_robots_cache_consult(sm_robots_cache *cache, int64_t now_us)
{
    if (cache->is_being_fetched)
        return SM_ROBOTS_PENDING;
    if (now_us < cache->due_us)
        return cache->rules ? SM_ROBOTS_KNOWN : SM_ROBOTS_UNREACHABLE;
    cache->is_being_fetched = true;
    return SM_ROBOTS_DUE;
}

bool sm_robots_cache_store(sm_robots_cache *cache, sm_robots *rules, int64_t now_us)
{
    sm_buf_append(&cache->all_rules, &rules, sizeof rules);
    if (cache->all_rules.failed) {
        sm_robots_free(rules);
        return false;
    }
    cache->rules = rules;
    cache->read_us = now_us;
    cache->due_us = now_us + LIFE_S * SM_US_PER_S;
    cache->failures = 0;
    cache->is_being_fetched = false;
    return true;
}

void sm_robots_cache_fail(sm_robots_cache *cache, const sm_robots_failure *failure,
                          unsigned retries, int64_t now_us)
{
    if (cache->failures++ == 0)
        cache->first_failure_us = now_us;
    cache->failure = *failure;
    cache->is_being_fetched = cache->failures <= retries;
    cache->due_us = now_us + REST_S * SM_US_PER_S;
}

void sm_robots_cache_distrust(sm_robots_cache *cache, int64_t time_us)
{
    if (cache->read_us > time_us)
        cache->due_us = 0;
}
