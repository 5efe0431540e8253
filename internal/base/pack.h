/* A compact binary form for numbers and slices, the same on every machine. */
#ifndef SM_BASE_PACK_H
#define SM_BASE_PACK_H

#include "base/buf.h"

/* Reading past the end gives zeros and absent slices, and sets `failed`. */
typedef struct sm_unpacker {
    sm_str rest;
    bool failed;
} sm_unpacker;

/* Seven bits a byte, the lowest first; the top bit says that more follow. */
static inline void sm_pack_number(sm_buf *buf, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        sm_buf_add_char(buf, (char)(value | 0x80));
    sm_buf_add_char(buf, (char)value);
}

static inline void sm_pack_str(sm_buf *buf, sm_str str)
{
    sm_pack_number(buf, str.ptr ? str.len + 1 : 0);
    if (str.ptr)
        sm_buf_add(buf, str);
}

static inline sm_str sm_unpack_bytes(sm_unpacker *from, uint64_t count)
{
    if (!from->rest.ptr || count > from->rest.len) {
        from->failed = true;
        return SM_ABSENT;
    }
    sm_str bytes = sm_str_take(from->rest, count);
    from->rest = sm_str_drop(from->rest, count);
    return bytes;
}

static inline uint64_t sm_unpack_number(sm_unpacker *from)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && from->rest.len; shift += 7) {
        unsigned char byte = (unsigned char)from->rest.ptr[0];
        from->rest = sm_str_drop(from->rest, 1);
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
    from->failed = true;
    return 0;
}

static inline sm_str sm_unpack_str(sm_unpacker *from)
{
    uint64_t size = sm_unpack_number(from);
    return size ? sm_unpack_bytes(from, size - 1) : SM_ABSENT;
}

#endif
