/* Text in another character encoding, turned into UTF-8 as it arrives. */
#ifndef SM_DECODE_TRANSCODE_H
#define SM_DECODE_TRANSCODE_H

#include "parse/decode/decode.h"

typedef struct sm_transcoder sm_transcoder;

/* `encoding` is a name that iconv knows; any other is SM_ERR_FORMAT. */
sm_status sm_transcoder_new(const char *encoding, sm_decode_sink sink, void *context,
                            sm_transcoder **out, sm_error *error);
void sm_transcoder_free(sm_transcoder *transcoder);

/* Invalid input is SM_ERR_FORMAT; the text before it was delivered. */
sm_status sm_transcoder_feed(sm_transcoder *transcoder, sm_str bytes, sm_error *error);

#endif
