/* Between UTF-8 and one of the web's encodings, through iconv. A zeroed one is ready for use. */
#ifndef SM_HTML_CONVERTER_H
#define SM_HTML_CONVERTER_H

#include "base/charset.h"
#include "parse/html/encoding.h"

typedef struct sm_converter {
    const sm_encoding *encoding;
    iconv_t decoder; /* NULL unless open */
    iconv_t encoder;
    uint16_t upper_half[128]; /* of a single-byte encoding */
} sm_converter;

void sm_converter_deinit(sm_converter *converter);

/* Costs nothing if the encoding is the same as before. SM_ERR_FORMAT if iconv lacks it. */
sm_status sm_converter_select(sm_converter *converter, const sm_encoding *encoding);

/* Appends UTF-8, with U+FFFD for what the encoding does not allow. */
void sm_converter_decode(sm_converter *converter, sm_str bytes, sm_buf *out);

/* Appends the bytes of a URL's query, as sm_query_encoder asks. */
void sm_converter_encode_query(sm_converter *converter, sm_str utf8, sm_buf *out);

#endif
