/*
 * The visited set: flat tables with linear probing, one per stripe, each under its own lock.
 *
 * A slot is an id in which two bits are replaced by the mark, so a zeroed slot is free. A
 * table grows by a quarter when it is four fifths full, which is 20 to 25 bytes for each id. The
 * stripes start at staggered sizes and grow one at a time, so the whole stays near the middle of
 * that range and never holds more than one table twice. Slots lie in the order of their hashes,
 * which makes growing a sequential copy, on disk too.
 */
#include "sitemapper/visited.h"

#include <stdalign.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/str.h"
#include "base/thread.h"
#include "crawl/visited/backing.h"

enum {
    STRIPE_COUNT = 64,
    FIRST_SLOT_COUNT = 3 * STRIPE_COUNT,
    CACHE_LINE_BYTES = 64,
};

#define MARK_BITS UINT64_C(3)

typedef struct slot {
    uint64_t high;
    uint64_t low; /* its MARK_BITS hold the mark */
} slot;

typedef struct stripe {
    alignas(CACHE_LINE_BYTES) pthread_mutex_t lock; /* guards the rest */
    sm_mapping region;
    size_t count;
    size_t next_capacity; /* not rounded to pages, which would undo the staggering */
} stripe;

typedef struct visited_set {
    stripe stripes[STRIPE_COUNT];
    uint64_t seed;                /* keeps a site from choosing URLs that crowd one spot */
    pthread_mutex_t backing_lock; /* taken after a stripe's lock */
    sm_backing backing;
} visited_set;

static sm_mark mark_of(slot entry)
{
    return (sm_mark)(entry.low & MARK_BITS);
}

static slot without_mark(slot entry)
{
    return (slot){entry.high, entry.low & ~MARK_BITS};
}

static slot key_of(const sm_id *id)
{
    slot key;
    memcpy(&key, id->bytes, sizeof key);
    return without_mark(key);
}

static uint64_t hash_of(const visited_set *set, slot key)
{
    return XXH3_64bits_withSeed(&key, sizeof key, set->seed);
}

static size_t capacity_of(sm_mapping table)
{
    return table.size / sizeof(slot);
}

/* The slot that holds `key`, or the free one where it belongs. */
static slot *find(sm_mapping table, slot key, uint64_t hash)
{
    slot *slots = table.bytes;
    /* The hash's low bits have chosen the stripe. */
    size_t i = (size_t)((hash >> 32) * capacity_of(table) >> 32);
    while (mark_of(slots[i]) != SM_MARK_UNSEEN) {
        if (slots[i].high == key.high && without_mark(slots[i]).low == key.low)
            break;
        if (++i == capacity_of(table))
            i = 0;
    }
    return &slots[i];
}

static void move_table(visited_set *set, stripe *part, sm_mapping region)
{
    const slot *old = part->region.bytes;
    sm_backing_read_ahead(&set->backing, part->region);
    for (size_t i = 0; i < capacity_of(part->region); i++) {
        slot key = without_mark(old[i]);
        if (mark_of(old[i]) != SM_MARK_UNSEEN)
            *find(region, key, hash_of(set, key)) = old[i];
    }
    sm_backing_unmap(&set->backing, part->region);
    part->region = region;
}

static sm_status grow(visited_set *set, stripe *part, sm_error *error)
{
    while (part->next_capacity <= capacity_of(part->region))
        part->next_capacity += part->next_capacity / 4;

    SM_LOCK_SCOPE(&set->backing_lock);
    sm_mapping region;
    sm_status status =
        sm_backing_map(&set->backing, part->next_capacity * sizeof(slot), &region, error);
    if (status == SM_OK)
        move_table(set, part, region);
    return status;
}

static sm_status raise_locked(visited_set *set, stripe *part, sm_visit *visit, uint64_t hash,
                              sm_error *error)
{
    slot key = key_of(&visit->id);
    slot *place = part->region.bytes ? find(part->region, key, hash) : NULL;
    visit->before = place ? mark_of(*place) : SM_MARK_UNSEEN;
    if (visit->mark <= visit->before)
        return SM_OK; /* with no store, which on disk would dirty a page */

    if (!place ||
        (visit->before == SM_MARK_UNSEEN && part->count >= capacity_of(part->region) / 5 * 4)) {
        sm_status status = grow(set, part, error);
        if (status != SM_OK)
            return status;
        place = find(part->region, key, hash);
    }
    part->count += visit->before == SM_MARK_UNSEEN;
    *place = (slot){key.high, key.low | visit->mark};
    return SM_OK;
}

static sm_status raise_all(void *self, sm_visit *visits, size_t count, sm_error *error)
{
    visited_set *set = self;
    sm_status status = SM_OK;
    for (size_t i = 0; i < count && status == SM_OK; i++) {
        uint64_t hash = hash_of(set, key_of(&visits[i].id));
        stripe *part = &set->stripes[hash % STRIPE_COUNT];
        SM_LOCK_SCOPE(&part->lock);
        status = raise_locked(set, part, &visits[i], hash, error);
    }
    return status;
}

static void destroy(void *self)
{
    visited_set *set = self;
    for (size_t i = 0; i < STRIPE_COUNT; i++) {
        sm_backing_unmap(&set->backing, set->stripes[i].region);
        pthread_mutex_destroy(&set->stripes[i].lock);
    }
    pthread_mutex_destroy(&set->backing_lock);
    sm_backing_deinit(&set->backing);
    free(set);
}

static sm_status create(const char *dir, sm_visited *out, sm_error *error)
{
    static const sm_visited_ops ops = {.raise = raise_all, .destroy = destroy};

    visited_set *set = aligned_alloc(alignof(visited_set), sizeof *set);
    if (!set)
        return sm_fail_memory(error);
    *set = (visited_set){.seed = (uintptr_t)set ^ (uint64_t)sm_now_us()};
    sm_status status = sm_backing_init(&set->backing, dir, error);
    if (status != SM_OK) {
        free(set);
        return status;
    }

    pthread_mutex_init(&set->backing_lock, NULL);
    for (size_t i = 0; i < STRIPE_COUNT; i++) {
        pthread_mutex_init(&set->stripes[i].lock, NULL);
        set->stripes[i].next_capacity = FIRST_SLOT_COUNT + FIRST_SLOT_COUNT / 4 * i / STRIPE_COUNT;
    }
    *out = (sm_visited){&ops, set};
    return SM_OK;
}

sm_status sm_visited_in_memory(sm_visited *out, sm_error *error)
{
    return create(NULL, out, error);
}

sm_status sm_visited_on_disk(const char *dir, sm_visited *out, sm_error *error)
{
    return create(dir ? dir : sm_file_temp_dir(), out, error);
}
