#include "crawl/core/origin.h"

#include <stdlib.h>

void sm_origins_init(sm_origins *origins)
{
    origins->table = NULL;
    pthread_mutex_init(&origins->lock, NULL);
}

static void origin_free(sm_origin *origin)
{
    sm_robots_cache_deinit(&origin->robots);
    sm_health_free(origin->health);
    pthread_mutex_destroy(&origin->lock);
    free(origin->cookies.unvisited);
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
    SM_LOCK_SCOPE(&origins->lock);
    return find_origin(origins, sm_url_origin(url));
}

sm_origin *sm_origins_add(sm_origins *origins, const sm_url *url, bool identify, const char *login)
{
    SM_LOCK_SCOPE(&origins->lock);
    sm_origin *origin = find_origin(origins, sm_url_origin(url));
    if (!origin)
        origin = add_origin(origins, sm_url_origin(url), identify, login);
    return origin;
}

sm_health *sm_origin_lock_health(sm_origin *origin)
{
    sm_origin_lock(origin);
    sm_health *health = origin->health = origin->health ? origin->health : sm_health_new();
    if (!health)
        sm_origin_unlock(origin);
    return health;
}

bool sm_origin_has_good_page(sm_origin *origin)
{
    SM_LOCK_SCOPE(&origin->lock);
    return origin->health && sm_health_has_good_page(origin->health);
}

bool sm_origin_recall_good_page(sm_origin *origin, sm_str url, const sm_evidence *evidence)
{
    sm_health *health = sm_origin_lock_health(origin);
    if (!health)
        return false;
    sm_health_recall(health, evidence, url);
    sm_origin_unlock(origin);
    return true;
}

const sm_robots *sm_origin_robots(sm_origin *origin)
{
    SM_LOCK_SCOPE(&origin->lock);
    return origin->robots.rules;
}

bool sm_origin_recall_cookie_source(sm_origin *origin, sm_str url)
{
    sm_cookie_source *source = &origin->cookies;
    SM_LOCK_SCOPE(&origin->lock);
    if (!source->is_known) {
        source->unvisited = strndup(url.ptr, url.len);
        source->is_known = source->unvisited;
    }
    return source->is_known;
}
