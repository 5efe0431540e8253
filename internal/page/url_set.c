#include "page/url_set.h"

#include <sys/random.h>

#include "base/hash.h"

enum {
    FEWEST_SLOTS = 64,
    KEPT_BYTES = 256 << 10,
};

void sm_url_set_deinit(sm_url_set *set)
{
    sm_buf_deinit(&set->urls);
    sm_buf_deinit(&set->hashes);
    sm_buf_deinit(&set->slots);
}

static size_t slot_count(const sm_url_set *set)
{
    return set->slots.len / sizeof(uint32_t);
}

/* The slot that holds `url`, or the empty one where it belongs. */
static inline uint32_t *find_slot(const sm_url_set *set, sm_str url, uint64_t hash)
{
    uint32_t *slots = (uint32_t *)set->slots.data;
    const uint64_t *hashes = (const uint64_t *)set->hashes.data;
    const sm_str *urls = (const sm_str *)set->urls.data;
    size_t mask = slot_count(set) - 1;
    size_t at = (hash * set->multiplier >> 32) & mask;
    while (slots[at] && (hashes[slots[at] - 1] != hash || !sm_str_equal(urls[slots[at] - 1], url)))
        at = (at + 1) & mask;
    return &slots[at];
}

/* Keeps three quarters of the slots empty at `expected` URLs. */
static void make_room(sm_url_set *set, size_t expected)
{
    size_t wanted = FEWEST_SLOTS;
    while (wanted < 4 * expected)
        wanted *= 2;
    sm_buf_reset(&set->slots);
    void *slots = sm_buf_push(&set->slots, wanted * sizeof(uint32_t));
    if (!slots) {
        set->failed = true;
        return;
    }
    memset(slots, 0, set->slots.len);
    const uint64_t *hashes = (const uint64_t *)set->hashes.data;
    const sm_str *urls = (const sm_str *)set->urls.data;
    for (uint32_t number = 0; number < set->count; number++)
        *find_slot(set, urls[number], hashes[number]) = number + 1;
}

static uint64_t random_odd_number(void)
{
    uint64_t number;
    if (getentropy(&number, sizeof number) != 0)
        number = (uintptr_t)&number;
    return number | 1;
}

void sm_url_set_reset(sm_url_set *set, size_t expected)
{
    if (!set->multiplier)
        set->multiplier = random_odd_number();
    sm_buf_release(&set->urls, KEPT_BYTES);
    sm_buf_release(&set->hashes, KEPT_BYTES);
    sm_buf_release(&set->slots, KEPT_BYTES);
    set->count = 0;
    set->failed = false;
    make_room(set, expected);
}

size_t sm_url_set_add_hashed(sm_url_set *set, sm_str url, uint64_t hash)
{
    if (2 * set->count >= slot_count(set))
        make_room(set, set->count);
    if (set->failed)
        return SIZE_MAX;

    uint32_t *slot = find_slot(set, url, hash);
    if (*slot)
        return *slot - 1;
    sm_buf_append(&set->urls, &url, sizeof url);
    sm_buf_append(&set->hashes, &hash, sizeof hash);
    set->failed = set->urls.failed || set->hashes.failed;
    if (set->failed)
        return SIZE_MAX;
    *slot = (uint32_t)++set->count;
    return *slot - 1;
}

size_t sm_url_set_add(sm_url_set *set, sm_str url)
{
    return sm_url_set_add_hashed(set, url, sm_hash(url));
}
