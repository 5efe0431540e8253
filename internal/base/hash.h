/* The fast hash behind every table, and uthash set up to use it and never to exit. */
#ifndef SM_BASE_HASH_H
#define SM_BASE_HASH_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "sitemapper/core.h"

static inline uint64_t sm_hash(sm_str bytes)
{
    return XXH3_64bits(bytes.ptr, bytes.len);
}

/* The hash of `text` in a context, which is a small constant or another hash. */
static inline uint64_t sm_hash_in(uint64_t context, sm_str text)
{
    return XXH3_64bits_withSeed(text.ptr, text.len, context);
}

static inline uint64_t sm_hash_pair(uint64_t first, uint64_t second)
{
    return sm_hash_in(first, (sm_str){(const char *)&second, sizeof second});
}

/* After a HASH_ADD that ran out of memory, the item's `hh.tbl` is NULL. */
#define HASH_NONFATAL_OOM               1
#define HASH_FUNCTION(key, size, value) ((value) = (unsigned)XXH3_64bits(key, size))
#include <uthash.h>

#endif
