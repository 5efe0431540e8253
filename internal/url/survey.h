/*
 * A first look at a reference, sixteen bytes at a time. It decides nothing: it tells the resolver
 * which of its steps would find nothing to do.
 */
#ifndef SM_URL_SURVEY_H
#define SM_URL_SURVEY_H

#include <endian.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/str.h"

typedef struct sm_survey {
    size_t plain;    /* so many leading bytes stand for themselves in a path or fragment */
    size_t last_dot; /* no dot segment begins among them after this offset */
    bool has_colon;  /* false only if none of them is one */
} sm_survey;

typedef unsigned char sm_chunk __attribute__((vector_size(16)));
typedef uint64_t sm_chunk_halves __attribute__((vector_size(16)));
typedef signed char sm_chunk_flags __attribute__((vector_size(16)));

static inline unsigned sm_chunk_bits(sm_chunk_flags flags)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)flags);
#else
    unsigned bits = 0;
    for (unsigned i = 0; i < sizeof flags; i++)
        bits |= (flags[i] & 1U) << i;
    return bits;
#endif
}

/* Letters, digits and $%&'()*+,-./:;=_ */
static inline sm_chunk_flags sm_chunk_plain(sm_chunk bytes)
{
    sm_chunk_flags letters = (sm_chunk)((bytes | 0x20) - 'a') <= 'z' - 'a';
    sm_chunk_flags digits_and_marks = (sm_chunk)(bytes - '$') <= ';' - '$';
    return letters | digits_and_marks | (bytes == '=') | (bytes == '_');
}

/* Pads with NUL, in registers: a vector load would have to wait for narrower stores. */
static inline sm_chunk sm_chunk_of_short(sm_str text)
{
    uint64_t low = 0;
    uint64_t high = 0;
    if (text.len > sizeof low) {
        memcpy(&low, text.ptr, sizeof low);
        memcpy(&high, text.ptr + text.len - sizeof high, sizeof high);
        high = htole64(le64toh(high) >> 8 * (sizeof(sm_chunk) - text.len));
    } else {
        for (size_t i = 0; i < text.len; i++)
            low |= htole64((uint64_t)(unsigned char)text.ptr[i] << 8 * i);
    }
    return (sm_chunk)(sm_chunk_halves){low, high};
}

__attribute__((always_inline)) static inline sm_survey sm_survey_of(sm_str text)
{
    /* Chunks overlap by a byte, so that every pair of neighbours lies within one. */
    sm_survey survey = {0};
    size_t last = text.len - SM_MIN(text.len, sizeof(sm_chunk));
    for (size_t at = 0;; at = SM_MIN(at + sizeof(sm_chunk) - 1, last)) {
        sm_chunk bytes;
        if (text.len < sizeof bytes)
            bytes = sm_chunk_of_short(text);
        else
            memcpy(&bytes, text.ptr + at, sizeof bytes);
        unsigned dots = sm_chunk_bits((bytes == '.') | (bytes == '%'));
        unsigned leading_dots = dots & sm_chunk_bits(bytes == '/') << 1;
        size_t last_dot = at + 31 - (size_t)__builtin_clz(leading_dots | 1);
        survey.last_dot = leading_dots ? last_dot : survey.last_dot;
        survey.has_colon |= sm_chunk_bits(bytes == ':') != 0;

        size_t run = (size_t)__builtin_ctz(~sm_chunk_bits(sm_chunk_plain(bytes)));
        survey.plain = at + run;
        if (run < sizeof bytes || at == last)
            return survey;
    }
}

#endif
