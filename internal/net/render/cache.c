#include "net/render/cache.h"

#include <stdlib.h>
#include <utlist.h>

static size_t size_of(const sm_resource_entry *entry)
{
    return sizeof *entry + entry->key.len + entry->outcome.capacity;
}

static void destroy(sm_resource_cache *cache, sm_resource_entry *entry)
{
    if (entry->key.ptr && cache->by_key)
        HASH_DEL(cache->by_key, entry);
    sm_arena_deinit(&entry->arena);
    sm_buf_deinit(&entry->outcome);
    free(entry);
}

static void evict(sm_resource_cache *cache, sm_resource_entry *entry)
{
    DL_DELETE(cache->kept, entry);
    cache->bytes -= size_of(entry);
    destroy(cache, entry);
}

void sm_resource_cache_deinit(sm_resource_cache *cache)
{
    while (cache->kept)
        evict(cache, cache->kept);
    for (sm_resource_entry *entry; (entry = cache->pending);) {
        cache->pending = entry->next;
        destroy(cache, entry);
    }
}

sm_resource_entry *sm_resource_cache_find(sm_resource_cache *cache, sm_str key, int64_t now_us)
{
    sm_resource_entry *entry;
    HASH_FIND(hh, cache->by_key, key.ptr, key.len, entry);
    if (!entry || entry->is_pending)
        return entry;
    if (now_us >= entry->expires_us) {
        evict(cache, entry);
        return NULL;
    }
    DL_DELETE(cache->kept, entry);
    DL_APPEND(cache->kept, entry);
    return entry;
}

sm_resource_entry *sm_resource_cache_add(sm_resource_cache *cache, sm_str key)
{
    sm_resource_entry *entry = calloc(1, sizeof *entry + key.len);
    if (!entry)
        return NULL;
    if (key.ptr) {
        entry->key = (sm_str){memcpy(entry + 1, key.ptr, key.len), key.len};
        HASH_ADD_KEYPTR(hh, cache->by_key, entry->key.ptr, key.len, entry);
        if (!entry->hh.tbl) {
            free(entry);
            return NULL;
        }
    }
    entry->is_pending = true;
    DL_APPEND(cache->pending, entry);
    return entry;
}

void sm_resource_cache_settle(sm_resource_cache *cache, sm_resource_entry *entry)
{
    DL_DELETE(cache->pending, entry);
    entry->is_pending = false;
    if (!entry->key.ptr || !entry->expires_us || size_of(entry) > cache->max_bytes) {
        destroy(cache, entry);
        return;
    }
    sm_arena_deinit(&entry->arena);
    while (cache->kept && cache->bytes + size_of(entry) > cache->max_bytes)
        evict(cache, cache->kept);
    DL_APPEND(cache->kept, entry);
    cache->bytes += size_of(entry);
}
