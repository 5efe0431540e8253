#include "parse/decode/codec.h"

#define ZLIB_CONST
#include <brotli/decode.h>
#include <limits.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/str.h"

enum {
    ZLIB_GZIP_WRAPPER = 16,
    ZSTD_HTTP_WINDOW_LOG = 23, /* 8 MB, the most that RFC 9659 lets a server ask for */
};

static void *open_zlib(int window_bits)
{
    z_stream *stream = calloc(1, sizeof *stream);
    if (stream && inflateInit2(stream, window_bits) != Z_OK) {
        free(stream);
        return NULL;
    }
    return stream;
}

static bool starts_gzip(sm_str head)
{
    return sm_str_starts_with(head, SM_STR("\x1F\x8B"));
}

static void *open_gzip(sm_str head)
{
    (void)head;
    return open_zlib(MAX_WBITS + ZLIB_GZIP_WRAPPER);
}

/* Servers send `deflate` both with and without the wrapper of RFC 1950. */
static void *open_deflate(sm_str head)
{
    unsigned method = (unsigned char)head.ptr[0];
    unsigned flags = (unsigned char)head.ptr[1];
    bool is_wrapped = (method & 0x8F) == Z_DEFLATED && (method << 8 | flags) % 31 == 0;
    return open_zlib(is_wrapped ? MAX_WBITS : -MAX_WBITS);
}

static sm_codec_result step_zlib(void *state, sm_str *input, sm_codec_output *output)
{
    z_stream *stream = state;
    uInt offered = (uInt)SM_MIN(input->len, UINT_MAX);
    stream->next_in = (const Bytef *)input->ptr;
    stream->avail_in = offered;
    stream->next_out = (Bytef *)output->data;
    stream->avail_out = (uInt)output->capacity;
    int result = inflate(stream, Z_NO_FLUSH);
    *input = sm_str_drop(*input, offered - stream->avail_in);
    output->len = output->capacity - stream->avail_out;

    switch (result) {
    case Z_OK:
    case Z_BUF_ERROR:
        return SM_CODEC_GOING;
    case Z_STREAM_END:
        inflateReset(stream);
        return SM_CODEC_ENDED;
    case Z_MEM_ERROR:
        return SM_CODEC_NO_MEMORY;
    default:
        return SM_CODEC_DAMAGED;
    }
}

static void close_zlib(void *state)
{
    inflateEnd(state);
    free(state);
}

static void *open_brotli(sm_str head)
{
    (void)head;
    return BrotliDecoderCreateInstance(NULL, NULL, NULL);
}

static sm_codec_result step_brotli(void *state, sm_str *input, sm_codec_output *output)
{
    const uint8_t *next_in = (const uint8_t *)input->ptr;
    uint8_t *next_out = (uint8_t *)output->data;
    size_t unread = input->len;
    size_t room = output->capacity;
    BrotliDecoderResult result =
        BrotliDecoderDecompressStream(state, &unread, &next_in, &room, &next_out, NULL);
    *input = sm_str_drop(*input, input->len - unread);
    output->len = output->capacity - room;

    if (result != BROTLI_DECODER_RESULT_ERROR)
        return result == BROTLI_DECODER_RESULT_SUCCESS ? SM_CODEC_ENDED : SM_CODEC_GOING;
    BrotliDecoderErrorCode code = BrotliDecoderGetErrorCode(state);
    bool is_allocation = code <= BROTLI_DECODER_ERROR_ALLOC_CONTEXT_MODES &&
                         code >= BROTLI_DECODER_ERROR_ALLOC_BLOCK_TYPE_TREES;
    return is_allocation ? SM_CODEC_NO_MEMORY : SM_CODEC_DAMAGED;
}

static void close_brotli(void *state)
{
    BrotliDecoderDestroyInstance(state);
}

static bool starts_zstd(sm_str head)
{
    bool is_skippable_frame = (head.ptr[0] & 0xF0) == 0x50 && head.ptr[1] == 0x2A;
    return is_skippable_frame || sm_str_starts_with(head, SM_STR("\x28\xB5"));
}

static void *open_zstd(sm_str head)
{
    (void)head;
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (context)
        ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, ZSTD_HTTP_WINDOW_LOG);
    return context;
}

static sm_codec_result step_zstd(void *state, sm_str *input, sm_codec_output *output)
{
    ZSTD_inBuffer in = {input->ptr, input->len, 0};
    ZSTD_outBuffer out = {output->data, output->capacity, 0};
    size_t result = ZSTD_decompressStream(state, &out, &in);
    *input = sm_str_drop(*input, in.pos);
    output->len = out.pos;

    if (!ZSTD_isError(result))
        return result == 0 ? SM_CODEC_ENDED : SM_CODEC_GOING;
    bool is_allocation = ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation;
    return is_allocation ? SM_CODEC_NO_MEMORY : SM_CODEC_DAMAGED;
}

static void close_zstd(void *state)
{
    ZSTD_freeDCtx(state);
}

const sm_codec sm_codec_gzip = {
    .name = "gzip",
    .head_bytes = 2,
    .starts_member = starts_gzip,
    .open = open_gzip,
    .step = step_zlib,
    .close = close_zlib,
};
static const sm_codec deflate_codec = {
    .name = "deflate",
    .head_bytes = 2,
    .open = open_deflate,
    .step = step_zlib,
    .close = close_zlib,
};
static const sm_codec brotli_codec = {
    .name = "brotli",
    .head_bytes = 1,
    .open = open_brotli,
    .step = step_brotli,
    .close = close_brotli,
};
static const sm_codec zstd_codec = {
    .name = "zstd",
    .head_bytes = 2,
    .starts_member = starts_zstd,
    .open = open_zstd,
    .step = step_zstd,
    .close = close_zstd,
};

static const sm_codec *codec_labelled(sm_str label)
{
    static const struct {
        sm_str label;
        const sm_codec *codec;
    } known[] = {
        {SM_STR_INIT("gzip"), &sm_codec_gzip},    {SM_STR_INIT("x-gzip"), &sm_codec_gzip},
        {SM_STR_INIT("deflate"), &deflate_codec}, {SM_STR_INIT("x-deflate"), &deflate_codec},
        {SM_STR_INIT("br"), &brotli_codec},       {SM_STR_INIT("zstd"), &zstd_codec},
    };
    for (size_t i = 0; i < SM_COUNT(known); i++) {
        if (sm_str_equal_nocase(label, known[i].label))
            return known[i].codec;
    }
    return NULL;
}

sm_codings sm_codings_parse(sm_str labels)
{
    sm_codings codings = {0};
    while (labels.len) {
        const sm_codec *codec = codec_labelled(sm_str_trim(sm_str_cut(&labels, ',')));
        if (codec && codings.count == SM_MAX_CODINGS)
            codings.too_many = true;
        else if (codec)
            codings.codecs[codings.count++] = codec;
    }
    return codings;
}

bool sm_codings_are_just_gzip(sm_str labels)
{
    sm_codings codings = sm_codings_parse(labels);
    return codings.count == 1 && codings.codecs[0] == &sm_codec_gzip;
}
