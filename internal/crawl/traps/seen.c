#include "crawl/traps/seen.h"

#include <stdlib.h>
#include <string.h>

enum {
    SLOTS = 16,
    FIRST_BUCKET_COUNT = 64,
};

/* The newest member comes first, and zeros fill the rest. A member's low bits choose its bucket. */
typedef struct sm_seen_bucket {
    uint32_t slots[SLOTS];
} bucket;

void sm_seen_deinit(sm_seen *seen)
{
    free(seen->buckets);
}

static uint32_t member_of(uint64_t hash)
{
    return (uint32_t)hash ? (uint32_t)hash : 1;
}

static bucket *bucket_of(const sm_seen *seen, uint32_t member)
{
    return &seen->buckets[member & (seen->bucket_count - 1)];
}

static void push(sm_seen *seen, uint32_t member)
{
    uint32_t *slots = bucket_of(seen, member)->slots;
    memmove(slots + 1, slots, (SLOTS - 1) * sizeof *slots);
    slots[0] = member;
}

static void grow(sm_seen *seen)
{
    sm_seen larger = *seen;
    larger.bucket_count = seen->buckets ? 2 * seen->bucket_count : FIRST_BUCKET_COUNT;
    size_t bytes = larger.bucket_count * sizeof(bucket);
    larger.buckets = bytes <= seen->limit_bytes ? aligned_alloc(sizeof(bucket), bytes) : NULL;
    if (!larger.buckets)
        return;
    memset(larger.buckets, 0, bytes);
    for (size_t i = 0; seen->buckets && i < seen->bucket_count; i++) {
        for (size_t slot = SLOTS; slot-- > 0;) {
            if (seen->buckets[i].slots[slot])
                push(&larger, seen->buckets[i].slots[slot]);
        }
    }
    free(seen->buckets);
    *seen = larger;
}

bool sm_seen_has(const sm_seen *seen, uint64_t hash)
{
    if (!seen->buckets)
        return false;
    uint32_t member = member_of(hash);
    const uint32_t *slots = bucket_of(seen, member)->slots;
    unsigned found = 0;
    for (size_t i = 0; i < SLOTS; i++)
        found |= slots[i] == member;
    return found;
}

bool sm_seen_add(sm_seen *seen, uint64_t hash)
{
    if (sm_seen_has(seen, hash))
        return false;
    uint32_t member = member_of(hash);
    if (!seen->buckets || bucket_of(seen, member)->slots[SLOTS - 1])
        grow(seen);
    if (seen->buckets)
        push(seen, member);
    return true;
}

bool sm_seen_count(sm_seen *seen, uint64_t hash, uint64_t limit)
{
    for (uint64_t count = 1; count <= limit; count++) {
        if (sm_seen_add(seen, sm_hash_pair(hash, count)))
            return true;
    }
    return false;
}
