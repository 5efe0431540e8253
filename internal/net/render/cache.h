/* What pages ask for, from the request to the reply, which is kept if other pages can use it. */
#ifndef SM_RENDER_CACHE_H
#define SM_RENDER_CACHE_H

#include "base/hash.h"
#include "net/render/render.h"

typedef struct sm_resource_entry {
    sm_subrequest request; /* first, so that a worker's pointer leads back here */
    sm_arena arena;
    sm_str key; /* absent if the reply is for one request alone */

    /* The worker's to set, before it hands the request back. */
    int status;         /* 0 when there is no reply */
    sm_buf outcome;     /* the encoded reply, or why there is none */
    int64_t expires_us; /* 0 if it is not to be kept */

    bool is_pending;
    bool is_held_open; /* the server did not answer while a page waited */
    UT_hash_handle hh;
    struct sm_resource_entry *prev, *next;
} sm_resource_entry;

/* A zeroed one is ready once it has its limit. */
typedef struct sm_resource_cache {
    size_t max_bytes;
    size_t bytes;               /* of those kept */
    sm_resource_entry *by_key;  /* pending or kept */
    sm_resource_entry *pending; /* all that workers have yet to hand back */
    sm_resource_entry *kept;    /* the least recently used first */
} sm_resource_cache;

void sm_resource_cache_deinit(sm_resource_cache *cache);

/* A pending or fresh entry, or NULL. */
sm_resource_entry *sm_resource_cache_find(sm_resource_cache *cache, sm_str key, int64_t now_us);

/* A new pending entry, or NULL when memory ran out. */
sm_resource_entry *sm_resource_cache_add(sm_resource_cache *cache, sm_str key);

/* Keeps or frees an entry that is no longer pending. */
void sm_resource_cache_settle(sm_resource_cache *cache, sm_resource_entry *entry);

#endif
