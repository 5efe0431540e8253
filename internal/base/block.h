/*
 * Sixteen bytes at a time. The compiler's vector types make the comparisons portable; only
 * gathering their results into bits has SSE2 and NEON forms. Nothing is read past `end`.
 */
#ifndef SM_BASE_BLOCK_H
#define SM_BASE_BLOCK_H

#ifdef __SSE2__
#include <emmintrin.h>
#elif defined __AARCH64EL__
#include <arm_neon.h>
#endif
#include <endian.h>

#include "base/str.h"

#define SM_ALWAYS_INLINE __attribute__((always_inline)) static inline

enum {
    SM_BLOCK_BYTES = 16
};

/* Signed, so that bytes outside ASCII compare as less than any character. */
typedef signed char sm_block __attribute__((vector_size(SM_BLOCK_BYTES)));

static inline sm_block sm_block_of_words(uint64_t first, uint64_t second)
{
    typedef uint64_t halves __attribute__((vector_size(SM_BLOCK_BYTES)));
    return (sm_block)(halves){htole64(first), htole64(second)};
}

/* Eight bytes, the first in the lowest bits. */
static inline uint64_t sm_word_load(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

static inline sm_block sm_block_load_whole(const char *at)
{
    sm_block block;
    memcpy(&block, at, sizeof block);
    return block;
}

sm_block sm_block_load_tail(const char *at, const char *end);

/* Bytes from `end` on read as zero. */
static inline sm_block sm_block_load(const char *at, const char *end)
{
    if (__builtin_expect(end - at >= SM_BLOCK_BYTES, 1))
        return sm_block_load_whole(at);
    return sm_block_load_tail(at, end);
}

/* Compares like `first <= byte && byte <= last`. */
static inline sm_block sm_block_in_range(sm_block block, char first, char last)
{
    typedef unsigned char wrapping __attribute__((vector_size(SM_BLOCK_BYTES)));
    return (wrapping)block - (unsigned char)first <= (unsigned char)(last - first);
}

static inline unsigned sm_block_bits_portable(sm_block block)
{
    const uint64_t top_bits = UINT64_C(0x8080808080808080);
    const uint64_t gather = UINT64_C(0x0002040810204081);
    uint64_t low = (sm_word_load(&block) & top_bits) * gather >> 56;
    uint64_t high = (sm_word_load((const char *)&block + 8) & top_bits) * gather >> 56;
    return (unsigned)(high << 8 | low);
}

#ifdef __AARCH64EL__
/* Of each byte of a comparison, leaves the bit that it has in a sum of eight. */
static inline uint8x16_t sm_block_weights(sm_block block)
{
    return (uint8x16_t)block & (uint8x16_t)vdupq_n_u64(UINT64_C(0x8040201008040201));
}
#endif

/* Bit N is the top bit of byte N: so of a comparison, whether it held there. */
static inline unsigned sm_block_bits(sm_block block)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)block);
#elif defined __AARCH64EL__
    uint8x16_t bits = sm_block_weights(vshrq_n_s8((int8x16_t)block, 7));
    return vaddv_u8(vget_low_u8(bits)) | (unsigned)vaddv_u8(vget_high_u8(bits)) << 8;
#else
    return sm_block_bits_portable(block);
#endif
}

/* The same for four comparisons in a row. */
static inline uint64_t sm_blocks_bits(sm_block a, sm_block b, sm_block c, sm_block d)
{
#ifdef __AARCH64EL__
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(sm_block_weights(a), sm_block_weights(b)),
                                vpaddq_u8(sm_block_weights(c), sm_block_weights(d)));
    return vgetq_lane_u64((uint64x2_t)vpaddq_u8(sums, sums), 0);
#else
    return sm_block_bits(a) | (uint64_t)sm_block_bits(b) << 16 | (uint64_t)sm_block_bits(c) << 32 |
           (uint64_t)sm_block_bits(d) << 48;
#endif
}

/* The bits of a block that lie within the `left` bytes that remain of a slice. */
static inline unsigned sm_block_bits_within(unsigned bits, size_t left)
{
    return bits & ((1U << SM_MIN(left, (size_t)SM_BLOCK_BYTES)) - 1);
}

static inline sm_block sm_block_matches(const char *at, char c)
{
    return sm_block_load_whole(at) == (signed char)c;
}

/* The first `c`, or `end`. Faster than memchr over the short distances of markup. */
static inline const char *sm_block_find(const char *at, const char *end, char c)
{
    if (__builtin_expect(end - at >= 4 * SM_BLOCK_BYTES, 1)) {
        uint64_t found = sm_blocks_bits(sm_block_matches(at, c), sm_block_matches(at + 16, c),
                                        sm_block_matches(at + 32, c), sm_block_matches(at + 48, c));
        if (found)
            return at + __builtin_ctzll(found);
    }
    const char *found = memchr(at, c, (size_t)(end - at));
    return found ? found : end;
}

#endif
