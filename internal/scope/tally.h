/*
 * Numbers by 64-bit key, in fixed memory and without locks. A full table forgets its smallest
 * numbers, and racing threads may lose an update, so zero must always be the harmless answer.
 */
#ifndef SM_SCOPE_TALLY_H
#define SM_SCOPE_TALLY_H

#include <stdatomic.h>

#include "base/hash.h"
#include "base/str.h"

typedef struct sm_tally {
    _Atomic uint64_t *slots;
    size_t bucket_count;
} sm_tally;

/* `capacity` is a power of two. False when memory ran out. */
bool sm_tally_init(sm_tally *tally, size_t capacity);
void sm_tally_deinit(sm_tally *tally);

uint32_t sm_tally_get(const sm_tally *tally, uint64_t key);
void sm_tally_set(sm_tally *tally, uint64_t key, uint32_t value);

/* Returns the number as it was before. */
uint32_t sm_tally_add(sm_tally *tally, uint64_t key, uint32_t amount);

/* The key of `text` within whatever `parent` is the key of. */
static inline uint64_t sm_key(uint64_t parent, sm_str text)
{
    return XXH3_64bits_withSeed(text.ptr, text.len, parent);
}

static inline uint64_t sm_key_pair(uint64_t parent, uint64_t child)
{
    return sm_key(parent, (sm_str){(const char *)&child, sizeof child});
}

#endif
