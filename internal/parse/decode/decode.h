/*
 * Content codings: gzip, deflate, brotli and zstd, alone or stacked. `codings` is the value of
 * Content-Encoding, in which an unknown label means none. Output past `limit` is SM_ERR_LIMIT;
 * damaged, mislabelled or cut-off input is SM_ERR_FORMAT. Messages suit a page's record.
 * An empty body is empty under any label.
 */
#ifndef SM_DECODE_DECODE_H
#define SM_DECODE_DECODE_H

#include "sitemapper/core.h"

#define SM_ACCEPT_ENCODING "gzip, deflate, br, zstd"
#define SM_MAX_GZIP_LAYERS 3

/* The failure for a body past `limit`. */
sm_status sm_decode_fail_limit(sm_error *error, size_t limit);

/* For whole bodies, which is fastest. One per thread. */
typedef struct sm_decoder sm_decoder;

/* NULL when memory ran out. */
sm_decoder *sm_decoder_new(void);
void sm_decoder_free(sm_decoder *decoder);

/* `out` is `body` itself or lasts until the next call. */
sm_status sm_decode(sm_decoder *decoder, sm_str codings, sm_str body, size_t limit, sm_str *out,
                    sm_error *error);

/* Ends the life of the last `out` early, so that a large one's memory is given back at once. */
void sm_decoder_release(sm_decoder *decoder);

/* For bodies that are used as they arrive. */
typedef struct sm_decode_stream sm_decode_stream;

typedef sm_status (*sm_decode_sink)(void *context, sm_str bytes, sm_error *error);

/* A sink whose context is an sm_buf. */
sm_status sm_decode_into_buf(void *buf, sm_str bytes, sm_error *error);

/* NULL when memory ran out. */
sm_decode_stream *sm_decode_stream_new(sm_str codings, size_t limit, sm_decode_sink sink,
                                       void *context);

/*
 * The same for files that servers mislabel in both directions. Only codings other than gzip go by
 * the label. Beneath those, up to SM_MAX_GZIP_LAYERS are told by their first two bytes.
 */
sm_decode_stream *sm_decode_stream_new_sniffing(sm_str codings, size_t limit, sm_decode_sink sink,
                                                void *context);

void sm_decode_stream_free(sm_decode_stream *stream);
sm_status sm_decode_stream_feed(sm_decode_stream *stream, sm_str bytes, sm_error *error);
sm_status sm_decode_stream_finish(sm_decode_stream *stream, sm_error *error);

#endif
