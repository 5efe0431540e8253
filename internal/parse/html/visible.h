/*
 * A page's visible text is its source less comments, scripts, styles, templates and the title, and
 * with one byte in place of each tag. White space and character references stay as written, so the
 * pass only copies, and each reader of the text decodes as much as it needs.
 */
#ifndef SM_HTML_VISIBLE_H
#define SM_HTML_VISIBLE_H

#include "base/str.h"

enum {
    SM_WORD_BREAK = '\v',    /* for a tag that separates words */
    SM_WORD_JOIN = '\0',     /* for other markup; it ends a reference, and SM_TEXT_DATA drops it */
    SM_VISIBLE_PADDING = 64, /* this many bytes after the text are readable */
};

static inline bool sm_visible_is_blank(char c)
{
    return c == ' ' || c == SM_WORD_JOIN || (c >= '\t' && c <= '\r');
}

static inline sm_str sm_visible_trim(sm_str text)
{
    while (text.len && sm_visible_is_blank(text.ptr[text.len - 1]))
        text.len--;
    for (; text.len && sm_visible_is_blank(text.ptr[0]); text.len--)
        text.ptr++;
    return text;
}

#endif
