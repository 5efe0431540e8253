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

/* The bytes that lie from `first` to `last` once `ignored_bits` are set in them. */
typedef struct sm_byte_set {
    uint8_t first;
    uint8_t last;
    uint8_t ignored_bits;
} sm_byte_set;

/* Compares a vector of unsigned bytes, of any size. */
#define SM_IN_BYTE_SET(bytes, set)                                                                 \
    ((set).first == (set).last                                                                     \
         ? ((bytes) | (set).ignored_bits) == (set).first                                           \
         : ((bytes) | (set).ignored_bits) - (set).first <= (uint8_t)((set).last - (set).first))

/* For each mask of eight bits, the places of its set bits as bytes, from the lowest. */
extern const uint64_t sm_mask_places[256];

#ifdef __x86_64__

#define SM_AVX2   __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define SM_AVX512 __attribute__((target("avx2,bmi,bmi2,popcnt,avx512bw,avx512vbmi2")))

/* Defines `void name(sm_isa, type *)`, which runs the version of `body` for that sm_isa. */
#define SM_FOR_EACH_ISA(name, body, type)                                                          \
    SM_AVX512 __attribute__((flatten)) static void name##_avx512(__typeof__(type) *argument)       \
    {                                                                                              \
        body(SM_ISA_AVX512, argument);                                                             \
    }                                                                                              \
    SM_AVX2 __attribute__((flatten)) static void name##_avx2(__typeof__(type) *argument)           \
    {                                                                                              \
        body(SM_ISA_AVX2, argument);                                                               \
    }                                                                                              \
    static void name(sm_isa isa, __typeof__(type) *argument)                                       \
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

SM_AVX512 static inline uint64_t sm_mask_match_avx512(const char *at, sm_byte_set set)
{
    __m512i bytes = _mm512_loadu_si512(at) | _mm512_set1_epi8((char)set.ignored_bits);
    if (set.first == set.last)
        return _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8((char)set.first));
    return _mm512_cmple_epu8_mask(_mm512_sub_epi8(bytes, _mm512_set1_epi8((char)set.first)),
                                  _mm512_set1_epi8((char)(set.last - set.first)));
}

SM_AVX2 static inline uint64_t sm_mask_match_avx2(const char *at, sm_byte_set set)
{
    typedef uint8_t half __attribute__((vector_size(32), aligned(1), may_alias));
    const half *halves = (const half *)at;
    uint32_t low = (uint32_t)_mm256_movemask_epi8((__m256i)SM_IN_BYTE_SET(halves[0], set));
    uint32_t high = (uint32_t)_mm256_movemask_epi8((__m256i)SM_IN_BYTE_SET(halves[1], set));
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

/* For a mask of at most 32 bits. */
SM_AVX512 static inline void sm_mask_offsets_avx512(uint16_t *out, uint64_t mask, uint16_t base)
{
    __m512i all = _mm512_set_epi64(0x3F3E3D3C3B3A3938, 0x3736353433323130, 0x2F2E2D2C2B2A2928,
                                   0x2726252423222120, 0x1F1E1D1C1B1A1918, 0x1716151413121110,
                                   0x0F0E0D0C0B0A0908, 0x0706050403020100);
    __m256i places = _mm512_castsi512_si256(_mm512_maskz_compress_epi8(mask, all));
    _mm512_storeu_si512(
        out, _mm512_add_epi16(_mm512_cvtepu8_epi16(places), _mm512_set1_epi16((short)base)));
}

#else

#define SM_FOR_EACH_ISA(name, body, type)                                                          \
    static void name(sm_isa isa, __typeof__(type) *argument)                                       \
    {                                                                                              \
        body(isa, argument);                                                                       \
    }

#define SM_RETURN_IF_WIDER(isa, function, ...) (void)(isa)

#endif

SM_ALWAYS_INLINE uint64_t sm_mask_match(sm_isa isa, const char *at, sm_byte_set set)
{
    SM_RETURN_IF_WIDER(isa, sm_mask_match, at, set);
    typedef uint8_t quarter __attribute__((vector_size(16), aligned(1), may_alias));
    const quarter *quarters = (const quarter *)at;
    return sm_blocks_bits(SM_IN_BYTE_SET(quarters[0], set), SM_IN_BYTE_SET(quarters[1], set),
                          SM_IN_BYTE_SET(quarters[2], set), SM_IN_BYTE_SET(quarters[3], set));
}

SM_ALWAYS_INLINE uint64_t sm_mask_range(sm_isa isa, const char *at, uint8_t first, uint8_t last)
{
    return sm_mask_match(isa, at, (sm_byte_set){first, last, 0});
}

/* A letter in either case. */
SM_ALWAYS_INLINE uint64_t sm_mask_letter(sm_isa isa, const char *at, uint8_t lower_case)
{
    return sm_mask_match(isa, at, (sm_byte_set){lower_case, lower_case, 0x20});
}

SM_ALWAYS_INLINE uint64_t sm_mask_equal(sm_isa isa, const char *at, uint8_t byte)
{
    return sm_mask_range(isa, at, byte, byte);
}

/* The first `count` bits, or all. */
SM_ALWAYS_INLINE uint64_t sm_mask_first(size_t count)
{
    return count < SM_MASK_BYTES ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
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

/* Writes `base` + N for each bit N to `out`, which has room for 64, and returns their end. */
SM_ALWAYS_INLINE uint16_t *sm_mask_offsets(sm_isa isa, uint16_t *out, uint64_t mask, uint16_t base)
{
    uint16_t *end = out + __builtin_popcountll(mask);
#ifdef __x86_64__
    if (isa == SM_ISA_AVX512 && end - out <= 32) {
        sm_mask_offsets_avx512(out, mask, base);
        return end;
    }
#endif
    (void)isa;
    /* Eight at a time, since a loop that ends at the last bit could not be predicted. */
    do {
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++, mask &= mask - 1)
            *out++ = (uint16_t)(base + __builtin_ctzll(mask | UINT64_C(1) << 63));
    } while (mask);
    return end;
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
