/* Decodes a body through a stream, for the tests and the fuzzer. */
#ifndef TEST_DECODE_STREAMING_H
#define TEST_DECODE_STREAMING_H

#include "base/buf.h"
#include "parse/decode/decode.h"

static inline sm_status decode_in_pieces(const char *codings, sm_str body, size_t limit,
                                         size_t step, sm_buf *out)
{
    sm_decode_stream *stream =
        sm_decode_stream_new(sm_str_of(codings), limit, sm_decode_into_buf, out);
    sm_status status = SM_OK;
    for (; body.len && status == SM_OK; body = sm_str_drop(body, step))
        status = sm_decode_stream_feed(stream, sm_str_take(body, step), NULL);
    if (status == SM_OK)
        status = sm_decode_stream_finish(stream, NULL);
    sm_decode_stream_free(stream);
    return status;
}

#endif
