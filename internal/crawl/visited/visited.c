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

#include <errno.h>
#include <fcntl.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/types.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/thread.h"
#include "sitemapper/core.h"

enum {
    STRIPE_COUNT = 64,
    FIRST_SLOT_COUNT = 3 * STRIPE_COUNT,
    CACHE_LINE_BYTES = 64,
};

#define MARK_BITS UINT64_C(3)

/*
 * The backing store of the visited set's tables: anonymous memory, or regions of one unnamed file.
 * Each table is its own mapping, so freeing one returns its memory to the system, which malloc does
 * not promise. Not thread-safe.
 */
typedef struct backing_store {
    int fd; /* -1 in memory */
    off_t end;
} backing_store;

typedef struct mapping {
    void *bytes;
    size_t size;
    off_t offset;
} mapping;

static bool is_on_disk(const backing_store *backing)
{
    return backing->fd >= 0;
}

static sm_status map_memory(mapping *region, sm_error *error)
{
    region->bytes = mmap(NULL, region->size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    return region->bytes == MAP_FAILED ? sm_fail_memory(error) : SM_OK;
}

static sm_status map_file(backing_store *backing, mapping *region, sm_error *error)
{
    /* With its blocks reserved, a full disk is an error here and not a SIGBUS later. */
    region->offset = backing->end;
    do
        errno = posix_fallocate(backing->fd, region->offset, (off_t)region->size);
    while (errno == EINTR);
    if (errno)
        return sm_fail_errno(error, "grow", "the visited set's file");

    region->bytes =
        mmap(NULL, region->size, PROT_READ | PROT_WRITE, MAP_SHARED, backing->fd, region->offset);
    if (region->bytes == MAP_FAILED)
        return sm_fail_errno(error, "map", "the visited set's file");
    backing->end += (off_t)region->size;

    /* Otherwise one slot's neighbours are read, dirtied and written back along with it. */
    madvise(region->bytes, region->size, MADV_RANDOM);
    return SM_OK;
}

/* At least `size` zeroed bytes, for random access. */
static sm_status map_region(backing_store *backing, size_t size, mapping *out, sm_error *error)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    *out = (mapping){.size = (size + page - 1) / page * page};
    return is_on_disk(backing) ? map_file(backing, out, error) : map_memory(out, error);
}

/* Tells the kernel that all of `region` is about to be read. */
static void read_ahead(const backing_store *backing, mapping region)
{
    if (is_on_disk(backing) && region.bytes)
        madvise(region.bytes, region.size, MADV_SEQUENTIAL);
}

/* Does nothing for a zeroed region. */
static void unmap_region(const backing_store *backing, mapping region)
{
    if (!region.bytes)
        return;
    munmap(region.bytes, region.size);

    /* This also spares writing its dirty pages. Where it is unsupported the file just stays big. */
    if (is_on_disk(backing))
        fallocate(backing->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, region.offset,
                  (off_t)region.size);
}

typedef struct slot {
    uint64_t high;
    uint64_t low; /* its MARK_BITS hold the mark */
} slot;

typedef struct stripe {
    alignas(CACHE_LINE_BYTES) pthread_mutex_t lock; /* guards the rest */
    mapping region;
    size_t count;
    size_t next_capacity; /* not rounded to pages, which would undo the staggering */
} stripe;

typedef struct visited_set {
    stripe stripes[STRIPE_COUNT];
    uint64_t seed;                /* keeps a site from choosing URLs that crowd one spot */
    pthread_mutex_t backing_lock; /* taken after a stripe's lock */
    backing_store backing;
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

static size_t capacity_of(mapping table)
{
    return table.size / sizeof(slot);
}

/* The slot that holds `key`, or the free one where it belongs. */
static slot *find(mapping table, slot key, uint64_t hash)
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

static void move_table(visited_set *set, stripe *part, mapping region)
{
    const slot *old = part->region.bytes;
    read_ahead(&set->backing, part->region);
    for (size_t i = 0; i < capacity_of(part->region); i++) {
        slot key = without_mark(old[i]);
        if (mark_of(old[i]) != SM_MARK_UNSEEN)
            *find(region, key, hash_of(set, key)) = old[i];
    }
    unmap_region(&set->backing, part->region);
    part->region = region;
}

static sm_status grow(visited_set *set, stripe *part, sm_error *error)
{
    while (part->next_capacity <= capacity_of(part->region))
        part->next_capacity += part->next_capacity / 4;

    SM_LOCK_SCOPE(&set->backing_lock);
    mapping region;
    sm_status status =
        map_region(&set->backing, part->next_capacity * sizeof(slot), &region, error);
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
        unmap_region(&set->backing, set->stripes[i].region);
        pthread_mutex_destroy(&set->stripes[i].lock);
    }
    pthread_mutex_destroy(&set->backing_lock);
    sm_file_close(set->backing.fd);
    free(set);
}

/* A NULL `dir` means memory. */
static sm_status create(const char *dir, sm_visited *out, sm_error *error)
{
    static const sm_visited_ops ops = {.raise = raise_all, .destroy = destroy};

    visited_set *set = aligned_alloc(alignof(visited_set), sizeof *set);
    if (!set)
        return sm_fail_memory(error);
    *set = (visited_set){.seed = (uintptr_t)set ^ (uint64_t)sm_now_us(), .backing.fd = -1};
    sm_status status = dir ? sm_file_open_scratch(dir, &set->backing.fd, error) : SM_OK;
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
