#include "support/pack.h"

#include <brotli/encode.h>
#include <libdeflate.h>
#include <zstd.h>

enum {
    LEVEL = 3
};

static size_t pack_deflate(char step, sm_str plain, char *out, size_t room)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
    size_t len;
    if (step == 'g')
        len = libdeflate_gzip_compress(compressor, plain.ptr, plain.len, out, room);
    else if (step == 'z')
        len = libdeflate_zlib_compress(compressor, plain.ptr, plain.len, out, room);
    else
        len = libdeflate_deflate_compress(compressor, plain.ptr, plain.len, out, room);
    libdeflate_free_compressor(compressor);
    return len;
}

sm_str pack(sm_arena *arena, const char *steps, sm_str plain)
{
    for (; *steps; steps++) {
        size_t len = plain.len + plain.len / 8 + 1024;
        char *out = sm_arena_reserve(arena, len);
        if (*steps == 'b')
            BrotliEncoderCompress(LEVEL, BROTLI_DEFAULT_WINDOW, BROTLI_MODE_GENERIC, plain.len,
                                  (const uint8_t *)plain.ptr, &len, (uint8_t *)out);
        else if (*steps == 's')
            len = ZSTD_compress(out, len, plain.ptr, plain.len, LEVEL);
        else
            len = pack_deflate(*steps, plain, out, len);
        plain = sm_arena_commit(arena, len);
    }
    return plain;
}
