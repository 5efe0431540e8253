#include "page/main_text.h"

#include "base/hash.h"
#include "parse/html/words.h"

enum {
    KEPT_BYTES = 4 << 20,
    SHINGLE_BYTES = 16, /* about three words */
    BIN_BITS = 6,
    BINS = 1 << BIN_BITS,
    SAMPLING = 4, /* one shingle in so many counts, chosen by its hash */
    COUNT_BITS = 24,
    MAX_PROBES = 8,
    BATCH_SHINGLES = 512,
};

_Static_assert(SM_SKETCH_DIGITS == 2 * BINS, "a bin is one byte");

void sm_main_text_deinit(sm_main_text *text)
{
    sm_buf_deinit(&text->characters);
    sm_buf_deinit(&text->shingles);
}

static void write_hex(char *out, uint64_t value, size_t digits)
{
    for (; digits; value >>= 4)
        out[--digits] = "0123456789abcdef"[value & 15];
}

bool sm_main_text_measure(sm_main_text *text, const sm_document *document, sm_page *page)
{
    sm_isa isa = sm_best_isa();
    size_t words = 0;
    sm_buf_release(&text->characters, KEPT_BYTES);
    for (size_t i = 0; i < document->span_count; i++) {
        if (sm_span_is_main_text(&document->spans[i]))
            words += sm_words_add(isa, document->spans[i].text, &text->characters);
    }
    write_hex(text->hash, sm_hash(sm_buf_str(&text->characters)), sizeof text->hash - 1);
    page->content_hash = (sm_str){text->hash, sizeof text->hash - 1};
    page->words = (uint32_t)SM_MIN(words, (size_t)UINT32_MAX);
    return !text->characters.failed;
}

/* Sketches are stored and compared, so these constants never change. */
static uint64_t mix(uint64_t first, uint64_t second)
{
    uint64_t hash = first * UINT64_C(0x9E3779B97F4A7C15) + second;
    return (hash ^ hash >> 32) * UINT64_C(0xD6E8FEB86659FD93);
}

/*
 * Counts a shingle, and returns its slot: the top of its hash, and below that how often it has
 * occurred. `mask` is one less than the number of slots.
 */
static uint64_t count_shingle(uint64_t *slots, size_t mask, uint64_t hash)
{
    uint64_t top = hash >> COUNT_BITS;
    for (size_t i = 0; i < MAX_PROBES; i++) {
        uint64_t *slot = &slots[(top + i) & mask];
        /* One test for an empty slot and the shingle's own, as only their sum is predictable. */
        if (SM_MIN(*slot, *slot >> COUNT_BITS ^ top) == 0)
            return *slot = (*slot | top << COUNT_BITS) + 1;
    }
    return top << COUNT_BITS | 1;
}

/* Keeps the hashes of the shingles that count, without a branch, as none could be predicted. */
static size_t sample_shingles(const char *first, size_t count, uint64_t *hashes)
{
    size_t kept = 0;
    for (const char *at = first; at < first + count; at++) {
        uint64_t hash = hashes[kept] = mix(sm_word_load(at), sm_word_load(at + 8));
        kept += hash <= UINT64_MAX / SAMPLING;
    }
    return kept;
}

/*
 * One-permutation MinHash (Li, Owen and Zhang, 2012), in which each repeat of a shingle is an item
 * of its own. The top bits of an item's hash choose its bin, and a bin keeps its least hash. That
 * is stored as a byte from 1 to 255; 0 is an empty bin.
 */
bool sm_main_text_sketch(sm_main_text *text, sm_page *page)
{
    sm_str characters = sm_buf_str(&text->characters);
    size_t slot_count = 64;
    while (slot_count < 2 * characters.len / SAMPLING)
        slot_count *= 2;
    sm_buf_release(&text->shingles, KEPT_BYTES);
    uint64_t *slots = sm_buf_push(&text->shingles, slot_count * sizeof *slots);
    if (!slots)
        return false;
    memset(slots, 0, text->shingles.len);

    uint64_t least[BINS];
    memset(least, 0xFF, sizeof least);
    for (sm_str rest = characters; rest.len >= SHINGLE_BYTES;) {
        uint64_t hashes[BATCH_SHINGLES];
        size_t count = SM_MIN(rest.len - SHINGLE_BYTES + 1, SM_COUNT(hashes));
        size_t kept = sample_shingles(rest.ptr, count, hashes);
        for (size_t i = 0; i < kept; i++) {
            uint64_t hash = mix(count_shingle(slots, slot_count - 1, hashes[i]), 0);
            uint64_t *bin = &least[hash >> (64 - BIN_BITS)];
            *bin = SM_MIN(*bin, hash);
        }
        rest = sm_str_drop(rest, count);
    }
    for (size_t i = 0; i < BINS; i++)
        write_hex(&text->sketch[2 * i], least[i] == UINT64_MAX ? 0 : 1 + least[i] % 255, 2);
    page->sketch = (sm_str){text->sketch, SM_SKETCH_DIGITS};
    return true;
}
