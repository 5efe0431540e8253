/*
 * Sixty-four bytes at a time, as masks in which bit N stands for byte N. Logic over masks is
 * written once, as an inline function that takes an sm_isa, and SM_FOR_EACH_ISA compiles it for
 * each set of instructions. Every function here reads all 64 bytes.
 */
#ifndef SM_BASE_MASK_H
#define SM_BASE_MASK_H

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "base/block.h"

enum {
    SM_MASK_BYTES = 64
};

/* Each includes those before it. */
typedef enum sm_isa {
    SM_ISA_BASELINE, /* sm_block: SSE2, NEON, or whatever the compiler makes of it */
    SM_ISA_AVX2,
    SM_ISA_AVX512,
} sm_isa;

/* The last that this processor has. */
sm_isa sm_best_isa(void);

/* For each mask of eight bits, the places of its set bits as bytes, from the lowest. */
extern const uint64_t sm_mask_places[256];

#ifdef __x86_64__

#define SM_AVX2   __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define SM_AVX512 __attribute__((target("avx2,bmi,bmi2,popcnt,avx512bw,avx512vbmi2")))

/* Defines `void name(sm_isa, type *)`, which runs the version of `body` for that sm_isa. */
#define SM_FOR_EACH_ISA(name, body, type)                                                          \
    SM_AVX512 __attribute__((flatten)) static void name##_avx512(type *argument)                   \
    {                                                                                              \
        body(SM_ISA_AVX512, argument);                                                             \
    }                                                                                              \
    SM_AVX2 __attribute__((flatten)) static void name##_avx2(type *argument)                       \
    {                                                                                              \
        body(SM_ISA_AVX2, argument);                                                               \
    }                                                                                              \
    static void name(sm_isa isa, type *argument)                                                   \
    {                                                                                              \
        if (isa == SM_ISA_AVX512)                                                                  \
            name##_avx512(argument);                                                               \
        else if (isa == SM_ISA_AVX2)                                                               \
            name##_avx2(argument);                                                                 \
        else                                                                                       \
            body(SM_ISA_BASELINE, argument);                                                       \
    }

#define SM_RETURN_IF_WIDER(isa, function, ...)                                                     \
    if ((isa) != SM_ISA_BASELINE)                                                                  \
    return (isa) == SM_ISA_AVX512 ? function##_avx512(__VA_ARGS__) : function##_avx2(__VA_ARGS__)

SM_AVX512 static inline uint64_t sm_mask_range_avx512(const char *at, uint8_t first, uint8_t last)
{
    __m512i bytes = _mm512_loadu_si512(at);
    if (first == last)
        return _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8((char)first));
    return _mm512_cmple_epu8_mask(_mm512_sub_epi8(bytes, _mm512_set1_epi8((char)first)),
                                  _mm512_set1_epi8((char)(last - first)));
}

SM_AVX2 static inline uint64_t sm_mask_range_avx2(const char *at, uint8_t first, uint8_t last)
{
    typedef uint8_t half __attribute__((vector_size(32), aligned(1), may_alias));
    const half *halves = (const half *)at;
    uint8_t span = last - first;
    uint32_t low = (uint32_t)_mm256_movemask_epi8((__m256i)(halves[0] - first <= span));
    uint32_t high = (uint32_t)_mm256_movemask_epi8((__m256i)(halves[1] - first <= span));
    return (uint64_t)high << 32 | low;
}

SM_AVX512 static inline char *sm_mask_copy_avx512(char *out, const char *at, uint64_t mask)
{
    _mm512_storeu_si512(out, _mm512_maskz_compress_epi8(mask, _mm512_loadu_si512(at)));
    return out + __builtin_popcountll(mask);
}

SM_AVX2 static inline char *sm_mask_copy_avx2(char *out, const char *at, uint64_t mask)
{
#pragma GCC unroll 8
    for (int i = 0; i < SM_MASK_BYTES; i += 8) {
        uint8_t bits = (uint8_t)(mask >> i);
        __m128i places = _mm_loadu_si64(&sm_mask_places[bits]);
        _mm_storeu_si64(out, _mm_shuffle_epi8(_mm_loadu_si64(at + i), places));
        out += __builtin_popcount(bits);
    }
    return out;
}

#else

#define SM_FOR_EACH_ISA(name, body, type)                                                          \
    static void name(sm_isa isa, type *argument)                                                   \
    {                                                                                              \
        body(isa, argument);                                                                       \
    }

#define SM_RETURN_IF_WIDER(isa, function, ...) (void)(isa)

#endif

/* The bytes from `first` to `last`. */
SM_ALWAYS_INLINE uint64_t sm_mask_range(sm_isa isa, const char *at, uint8_t first, uint8_t last)
{
    SM_RETURN_IF_WIDER(isa, sm_mask_range, at, first, last);
    return sm_blocks_bits(sm_block_in_range(sm_block_load_whole(at), (char)first, (char)last),
                          sm_block_in_range(sm_block_load_whole(at + 16), (char)first, (char)last),
                          sm_block_in_range(sm_block_load_whole(at + 32), (char)first, (char)last),
                          sm_block_in_range(sm_block_load_whole(at + 48), (char)first, (char)last));
}

SM_ALWAYS_INLINE uint64_t sm_mask_equal(sm_isa isa, const char *at, uint8_t byte)
{
    return sm_mask_range(isa, at, byte, byte);
}

/* Copies the bytes in `mask` to `out`, which has room for 64, and returns their end. */
SM_ALWAYS_INLINE char *sm_mask_copy(sm_isa isa, char *out, const char *at, uint64_t mask)
{
    SM_RETURN_IF_WIDER(isa, sm_mask_copy, out, at, mask);
#ifdef __AARCH64EL__
    for (int i = 0; i < SM_MASK_BYTES; i += 8) {
        uint8_t bits = (uint8_t)(mask >> i);
        uint8x8_t places = vcreate_u8(sm_mask_places[bits]);
        vst1_u8((uint8_t *)out, vtbl1_u8(vld1_u8((const uint8_t *)at + i), places));
        out += __builtin_popcount(bits);
    }
#else
    for (; mask; mask &= mask - 1)
        *out++ = at[__builtin_ctzll(mask)];
#endif
    return out;
}

/*
 * The first of the `stops` after each of the `starts`. In the sum, a start makes a carry that runs
 * up to the next stop. `carry` takes it from one mask to the next.
 */
SM_ALWAYS_INLINE uint64_t sm_mask_next(uint64_t starts, uint64_t stops, bool *carry)
{
    uint64_t sum;
    bool overflows = __builtin_add_overflow(~stops | starts, starts, &sum);
    *carry = __builtin_add_overflow(sum, (uint64_t)*carry, &sum) | overflows;
    return sum & stops;
}

#endif
