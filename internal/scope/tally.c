#include "scope/tally.h"

#include <stdlib.h>

/* A slot has the key's upper half above its number. The key's lower half picks the bucket. */
enum {
    SLOTS_PER_BUCKET = 8
};

bool sm_tally_init(sm_tally *tally, size_t capacity)
{
    *tally = (sm_tally){calloc(capacity, sizeof *tally->slots), capacity / SLOTS_PER_BUCKET};
    return tally->slots;
}

void sm_tally_deinit(sm_tally *tally)
{
    free((void *)tally->slots);
}

/* The key's slot and number, or else the slot to take over and zero. */
static _Atomic uint64_t *find(const sm_tally *tally, uint64_t key, uint32_t *value)
{
    _Atomic uint64_t *bucket = tally->slots + (key & (tally->bucket_count - 1)) * SLOTS_PER_BUCKET;
    size_t victim = 0;
    uint32_t smallest = UINT32_MAX;
    for (size_t i = 0; i < SLOTS_PER_BUCKET; i++) {
        /* Each key looks in an order of its own, so that equal numbers take turns to go. */
        size_t at = (i + (key >> 32)) % SLOTS_PER_BUCKET;
        uint64_t slot = atomic_load_explicit(&bucket[at], memory_order_relaxed);
        *value = (uint32_t)slot;
        if (slot >> 32 == key >> 32)
            return &bucket[at];
        if (*value < smallest) {
            smallest = *value;
            victim = at;
        }
    }
    *value = 0;
    return &bucket[victim];
}

static void store(_Atomic uint64_t *slot, uint64_t key, uint32_t value)
{
    atomic_store_explicit(slot, key >> 32 << 32 | value, memory_order_relaxed);
}

uint32_t sm_tally_get(const sm_tally *tally, uint64_t key)
{
    uint32_t value;
    find(tally, key, &value);
    return value;
}

void sm_tally_set(sm_tally *tally, uint64_t key, uint32_t value)
{
    uint32_t replaced;
    store(find(tally, key, &replaced), key, value);
}

uint32_t sm_tally_add(sm_tally *tally, uint64_t key, uint32_t amount)
{
    uint32_t before;
    _Atomic uint64_t *slot = find(tally, key, &before);
    store(slot, key, before + SM_MIN(amount, UINT32_MAX - before));
    return before;
}
