/* The encodings of the web, by label. */
#ifndef SM_HTML_ENCODING_H
#define SM_HTML_ENCODING_H

#include "base/str.h"

typedef enum sm_encoding_kind {
    SM_ENCODING_UTF8,
    SM_ENCODING_SINGLE_BYTE,
    SM_ENCODING_MULTI_BYTE, /* no byte of markup's punctuation occurs inside a character */
    SM_ENCODING_OPAQUE,     /* markup cannot be found before the whole body is decoded */
} sm_encoding_kind;

typedef struct sm_encoding {
    const char *name;
    sm_encoding_kind kind;
    const char *decoder; /* iconv's name for the nearest match, if it has one */
    const char *encoder; /* likewise, where queries need more than a table of bytes or UTF-8 */
    const char *labels;
} sm_encoding;

/* NULL for an unknown label. */
const sm_encoding *sm_encoding_for_label(sm_str label);

#endif
