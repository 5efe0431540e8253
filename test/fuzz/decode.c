/* The first byte picks the codings. Whatever a stream accepts reads the same as a whole body. */
#include <stdlib.h>

#include "decode/streaming.h"

enum {
    LIMIT_BYTES = 200000
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const labels[] = {"gzip", "deflate", "br", "zstd", "gzip, gzip", "br, zstd"};
    if (size == 0)
        return 0;
    const char *codings = labels[data[0] % SM_COUNT(labels)];
    sm_str body = {(const char *)data + 1, size - 1};

    sm_buf streamed = {0};
    sm_status stream_status =
        decode_in_pieces(codings, body, LIMIT_BYTES, 1 + size % 23, &streamed);
    sm_decoder *decoder = sm_decoder_new();
    sm_str whole;
    sm_status status = sm_decode(decoder, sm_str_of(codings), body, LIMIT_BYTES, &whole, NULL);
    if (streamed.len > LIMIT_BYTES || (status == SM_OK && whole.len > LIMIT_BYTES))
        abort();
    if (stream_status == SM_OK && (status != SM_OK || !sm_str_equal(whole, sm_buf_str(&streamed))))
        abort();
    sm_decoder_free(decoder);
    sm_buf_deinit(&streamed);
    return 0;
}
