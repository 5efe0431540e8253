/*
 * A first look at a reference, sixteen bytes at a time. It decides nothing: it tells the resolver
 * which of its steps would find nothing to do.
 */
#ifndef SM_URL_SCAN_H
#define SM_URL_SCAN_H

#include "base/block.h"

typedef struct sm_url_scan {
    size_t plain;    /* so many leading bytes stand for themselves in a path or fragment */
    size_t last_dot; /* no dot segment begins among them after this offset */
    bool has_colon;  /* false only if none of them is one */
} sm_url_scan;

/* Letters, digits and $%&'()*+,-./:;=_ */
static inline sm_block sm_url_scan_plain(sm_block bytes)
{
    return sm_block_in_range(bytes | 0x20, 'a', 'z') | sm_block_in_range(bytes, '$', ';') |
           (bytes == '=') | (bytes == '_');
}

/* Pads with NUL, in registers: a vector load would have to wait for narrower stores. */
static inline sm_block sm_url_scan_load_short(sm_str text)
{
    uint64_t first = 0;
    if (text.len > sizeof first) {
        uint64_t last = sm_word_load(text.ptr + text.len - sizeof last);
        return sm_block_of_words(sm_word_load(text.ptr), last >> 8 * (SM_BLOCK_BYTES - text.len));
    }
    for (size_t i = 0; i < text.len; i++)
        first |= (uint64_t)(unsigned char)text.ptr[i] << 8 * i;
    return sm_block_of_words(first, 0);
}

__attribute__((always_inline)) static inline sm_url_scan sm_url_scan_of(sm_str text)
{
    /* Blocks overlap by a byte, so that every pair of neighbours lies within one. */
    sm_url_scan scan = {0};
    size_t last = text.len - SM_MIN(text.len, sizeof(sm_block));
    for (size_t at = 0;; at = SM_MIN(at + sizeof(sm_block) - 1, last)) {
        sm_block bytes = text.len < SM_BLOCK_BYTES ? sm_url_scan_load_short(text)
                                                   : sm_block_load_whole(text.ptr + at);
        unsigned dots = sm_block_bits((bytes == '.') | (bytes == '%'));
        unsigned leading_dots = dots & sm_block_bits(bytes == '/') << 1;
        size_t last_dot = at + 31 - (size_t)__builtin_clz(leading_dots | 1);
        scan.last_dot = leading_dots ? last_dot : scan.last_dot;
        scan.has_colon |= sm_block_bits(bytes == ':') != 0;

        size_t run = (size_t)__builtin_ctz(~sm_block_bits(sm_url_scan_plain(bytes)));
        scan.plain = at + run;
        if (run < sizeof bytes || at == last)
            return scan;
    }
}

#endif
