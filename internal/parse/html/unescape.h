/* From the UTF-8 that a source holds to the characters that it means. */
#ifndef SM_HTML_UNESCAPE_H
#define SM_HTML_UNESCAPE_H

#include "base/buf.h"

typedef enum sm_text_kind {
    SM_TEXT_DATA,      /* has character references, and loses its NULs */
    SM_TEXT_RCDATA,    /* has character references */
    SM_TEXT_ATTRIBUTE, /* likewise, but leaves "&copy=1" alone */
    SM_TEXT_RAW,
} sm_text_kind;

/* Appends valid UTF-8, with references replaced, line ends as LF and no NUL. */
void sm_html_unescape(sm_str source, sm_text_kind kind, sm_buf *out);

#endif
