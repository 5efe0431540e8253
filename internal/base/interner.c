#include "base/interner.h"

#include <stdlib.h>

#include "base/hash.h"

enum {
    FIRST_SLOT_COUNT = 256,
    ENTRY_UNIT = 8, /* the unit of `places`, so that 32 bits can address 32 GB of text */
    BATCH = 64,
};

typedef struct entry {
    uint32_t id;
    uint32_t len;
    char text[];
} entry;

/* Open addressing with linear probing, at most half full. */
typedef struct sm_interner_slot {
    uint32_t hash;
    uint32_t place; /* counted from 1; 0 in an empty slot */
} slot;

void sm_interner_deinit(sm_interner *interner)
{
    free(interner->slots);
    sm_buf_deinit(&interner->entries);
    sm_buf_deinit(&interner->places);
    *interner = (sm_interner){0};
}

static const entry *entry_at(const sm_interner *interner, uint32_t place)
{
    return (const entry *)(interner->entries.data + (size_t)(place - 1) * ENTRY_UNIT);
}

static sm_str text_of(const entry *found)
{
    return (sm_str){found->text, found->len};
}

/* The first slot from `index` on that is empty or has this hash. */
static slot *candidate(const sm_interner *interner, size_t index, uint32_t hash)
{
    for (;; index++) {
        slot *at = &interner->slots[index & (interner->slot_count - 1)];
        if (!at->place || at->hash == hash)
            return at;
    }
}

/* The slot that has `text`, or the empty one where it belongs. */
static slot *probe(const sm_interner *interner, sm_str text, uint32_t hash)
{
    slot *at = candidate(interner, hash, hash);
    while (at->place && !sm_str_equal(text_of(entry_at(interner, at->place)), text))
        at = candidate(interner, (size_t)(at - interner->slots) + 1, hash);
    return at;
}

/* Makes sure that a batch of new strings would fit. */
static bool make_room(sm_interner *interner)
{
    if ((size_t)interner->count + BATCH <= interner->slot_count / 2)
        return true;
    size_t slot_count = SM_MAX(interner->slot_count * 2, (size_t)FIRST_SLOT_COUNT);
    slot *slots = calloc(slot_count, sizeof *slots);
    if (!slots) {
        interner->failed = true;
        return false;
    }
    for (size_t i = 0; i < interner->slot_count; i++) {
        if (!interner->slots[i].place)
            continue;
        size_t index = interner->slots[i].hash & (slot_count - 1);
        while (slots[index].place)
            index = (index + 1) & (slot_count - 1);
        slots[index] = interner->slots[i];
    }
    free(interner->slots);
    interner->slots = slots;
    interner->slot_count = slot_count;
    return true;
}

static uint32_t insert(sm_interner *interner, slot *empty, sm_str text, uint32_t hash)
{
    size_t place = interner->entries.len / ENTRY_UNIT + 1;
    size_t size = (sizeof(entry) + text.len + ENTRY_UNIT - 1) / ENTRY_UNIT * ENTRY_UNIT;
    bool fits = place < UINT32_MAX && text.len < UINT32_MAX;
    entry *fresh = fits ? sm_buf_push(&interner->entries, size) : NULL;
    uint32_t *noted = fresh ? sm_buf_push(&interner->places, sizeof *noted) : NULL;
    if (!noted) {
        interner->failed = true;
        return SM_NOT_INTERNED;
    }
    fresh->id = interner->count++;
    fresh->len = (uint32_t)text.len;
    memcpy(fresh->text, text.ptr, text.len);
    *noted = (uint32_t)place;
    *empty = (slot){hash, *noted};
    return fresh->id;
}

static uint32_t add_hashed(sm_interner *interner, sm_str text, uint32_t hash)
{
    if (!text.ptr)
        return SM_NOT_INTERNED;
    slot *at = probe(interner, text, hash);
    return at->place ? entry_at(interner, at->place)->id : insert(interner, at, text, hash);
}

uint32_t sm_interner_add(sm_interner *interner, sm_str text)
{
    if (!text.ptr || !make_room(interner))
        return SM_NOT_INTERNED;
    return add_hashed(interner, text, (uint32_t)sm_hash(text));
}

/* Three passes, so that cache misses overlap: prefetch the slots, prefetch the entries, add. */
static void add_batch(sm_interner *interner, const sm_str *texts, size_t count, uint32_t *ids)
{
    uint32_t hashes[BATCH];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = (uint32_t)sm_hash(texts[i]);
        __builtin_prefetch(&interner->slots[hashes[i] & (interner->slot_count - 1)]);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t place = candidate(interner, hashes[i], hashes[i])->place;
        if (place) {
            const entry *likely = entry_at(interner, place);
            __builtin_prefetch(likely);
            __builtin_prefetch(likely->text + texts[i].len);
        }
    }
    for (size_t i = 0; i < count; i++)
        ids[i] = add_hashed(interner, texts[i], hashes[i]);
}

void sm_interner_add_all(sm_interner *interner, const sm_str *texts, size_t count, uint32_t *ids)
{
    size_t done = 0;
    while (done < count && make_room(interner)) {
        size_t batch = SM_MIN(count - done, (size_t)BATCH);
        add_batch(interner, texts + done, batch, ids + done);
        done += batch;
    }
    while (done < count)
        ids[done++] = SM_NOT_INTERNED;
}

uint32_t sm_interner_find(const sm_interner *interner, sm_str text)
{
    if (!text.ptr || !interner->count)
        return SM_NOT_INTERNED;
    uint32_t place = probe(interner, text, (uint32_t)sm_hash(text))->place;
    return place ? entry_at(interner, place)->id : SM_NOT_INTERNED;
}

sm_str sm_interner_text(const sm_interner *interner, uint32_t id)
{
    if (id == SM_NOT_INTERNED)
        return SM_ABSENT;
    return text_of(entry_at(interner, ((const uint32_t *)interner->places.data)[id]));
}
