/*
 * Whole bodies. The commonest kind, one gzip member, goes to libdeflate in a single call.
 * Everything else, damage included, goes through a stream, so the rules are written only there.
 */
#include "parse/decode/decode.h"

#include <endian.h>
#include <libdeflate.h>
#include <stdlib.h>

#include "base/buf.h"
#include "base/error.h"
#include "parse/decode/codec.h"

enum {
    KEEP_BYTES = 1 << 20,
    DEFLATE_MAX_RATIO = 1032,
    /* libdeflate leaves its fast loop when it comes this near the end of its output. */
    SLACK_BYTES = 512,
};

struct sm_decoder {
    struct libdeflate_decompressor *inflater;
    sm_buf output;
};

sm_decoder *sm_decoder_new(void)
{
    sm_decoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder)
        return NULL;
    decoder->inflater = libdeflate_alloc_decompressor();
    if (!decoder->inflater) {
        free(decoder);
        return NULL;
    }
    return decoder;
}

void sm_decoder_free(sm_decoder *decoder)
{
    if (!decoder)
        return;
    libdeflate_free_decompressor(decoder->inflater);
    sm_buf_deinit(&decoder->output);
    free(decoder);
}

void sm_decoder_release(sm_decoder *decoder)
{
    sm_buf_release(&decoder->output, KEEP_BYTES);
}

/* SM_ERR_FORMAT leaves the judgement to a stream. */
static sm_status gunzip_at_once(sm_decoder *decoder, sm_str body, size_t limit)
{
    uint32_t trailer;
    if (body.len < sizeof trailer)
        return SM_ERR_FORMAT;
    memcpy(&trailer, body.ptr + body.len - sizeof trailer, sizeof trailer);
    size_t claimed = le32toh(trailer);
    if (claimed / DEFLATE_MAX_RATIO > body.len)
        return SM_ERR_FORMAT;

    size_t capacity = SM_MIN(claimed + SLACK_BYTES, limit);
    char *room = sm_buf_reserve(&decoder->output, capacity);
    if (!room)
        return SM_ERR_FORMAT;
    size_t used;
    enum libdeflate_result result = libdeflate_gzip_decompress_ex(
        decoder->inflater, body.ptr, body.len, room, capacity, &used, &decoder->output.len);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE && claimed > limit)
        return SM_ERR_LIMIT;
    return result == LIBDEFLATE_SUCCESS && used == body.len ? SM_OK : SM_ERR_FORMAT;
}

sm_status sm_decode_into_buf(void *buf, sm_str bytes, sm_error *error)
{
    sm_buf *out = buf;
    sm_buf_add(out, bytes);
    return out->failed ? sm_fail_memory(error) : SM_OK;
}

static sm_status decode_by_stream(sm_buf *out, sm_str codings, sm_str body, size_t limit,
                                  sm_error *error)
{
    sm_buf_reset(out);
    sm_decode_stream *stream = sm_decode_stream_new(codings, limit, sm_decode_into_buf, out);
    if (!stream)
        return sm_fail_memory(error);
    sm_status status = sm_decode_stream_feed(stream, body, error);
    if (status == SM_OK)
        status = sm_decode_stream_finish(stream, error);
    sm_decode_stream_free(stream);
    return status;
}

sm_status sm_decode(sm_decoder *decoder, sm_str codings, sm_str body, size_t limit, sm_str *out,
                    sm_error *error)
{
    sm_decoder_release(decoder);
    if (sm_codings_parse(codings).count == 0 && body.len <= limit) {
        *out = body;
        return SM_OK;
    }

    sm_status status =
        sm_codings_are_just_gzip(codings) ? gunzip_at_once(decoder, body, limit) : SM_ERR_FORMAT;
    if (status == SM_ERR_LIMIT)
        sm_decode_fail_limit(error, limit);
    else if (status != SM_OK)
        status = decode_by_stream(&decoder->output, codings, body, limit, error);
    if (status != SM_OK)
        sm_decoder_release(decoder);
    *out = sm_buf_str(&decoder->output);
    return status;
}
