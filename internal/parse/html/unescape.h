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

/*
 * Removes a character reference from `rest`, which starts with '&', or only the '&' if it starts
 * none. Gives the one or two code points that it means; an unused second is 0.
 */
void sm_html_reference(sm_str *rest, sm_text_kind kind, uint32_t code_points[2]);

/* Appends valid UTF-8, with references replaced, line ends as LF and no NUL. */
void sm_html_unescape(sm_str source, sm_text_kind kind, sm_buf *out);

#endif
