#include "base/interner.h"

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

/* Open addressing with linear probing, at most half full. Their number is a power of two. */
typedef struct slot {
    uint32_t hash;
    uint32_t place; /* counted from 1; 0 in an empty slot */
} slot;

void sm_interner_deinit(sm_interner *interner)
{
    sm_buf_deinit(&interner->slots);
    sm_buf_deinit(&interner->entries);
    sm_buf_deinit(&interner->places);
    *interner = (sm_interner){0};
}

void sm_interner_recount(sm_interner *interner)
{
    interner->count = (uint32_t)(interner->places.len / sizeof(uint32_t));
}

static size_t slot_count(const sm_interner *interner)
{
    return interner->slots.len / sizeof(slot);
}

static slot *slot_at(const sm_interner *interner, size_t index)
{
    return (slot *)interner->slots.data + (index & (slot_count(interner) - 1));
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
        slot *at = slot_at(interner, index);
        if (!at->place || at->hash == hash)
            return at;
    }
}

/* The slot that has `text`, or the empty one where it belongs. */
static slot *probe(const sm_interner *interner, sm_str text, uint32_t hash)
{
    slot *at = candidate(interner, hash, hash);
    while (at->place && !sm_str_equal(text_of(entry_at(interner, at->place)), text))
        at = candidate(interner, (size_t)(at - slot_at(interner, 0)) + 1, hash);
    return at;
}

static void fill_slots(sm_interner *interner)
{
    const uint32_t *places = (const uint32_t *)interner->places.data;
    for (uint32_t id = 0; id < interner->count; id++) {
        sm_str text = text_of(entry_at(interner, places[id]));
        uint32_t hash = (uint32_t)sm_hash(text);
        *probe(interner, text, hash) = (slot){hash, places[id]};
    }
}

/* Makes sure that a batch of new strings would fit. The table grows in place. */
static bool make_room(sm_interner *interner)
{
    if ((size_t)interner->count + BATCH <= slot_count(interner) / 2)
        return true;
    size_t size = SM_MAX(interner->slots.len * 2, FIRST_SLOT_COUNT * sizeof(slot));
    if (!sm_buf_push(&interner->slots, size - interner->slots.len)) {
        interner->failed = true;
        return false;
    }
    memset(interner->slots.data, 0, size);
    fill_slots(interner);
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
        __builtin_prefetch(slot_at(interner, hashes[i]));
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
