#include "page/keyword/prose.h"

#include "base/utf8.h"
#include "parse/html/unescape.h"
#include "parse/html/visible.h"
#include "parse/html/words.h"

enum {
    KEPT_BYTES = 1 << 20
};

void sm_prose_deinit(sm_prose *prose)
{
    sm_buf_deinit(&prose->text);
    sm_buf_deinit(&prose->unescaped);
}

/* Each copy_ function moves the start of `rest` to `out`, and returns the new end of that. */

static char *copy_ascii(sm_str *rest, char *out, bool after_space)
{
    sm_str text = *rest;
    size_t i = 0;
    /* Without a branch on spaces, as none could be predicted. */
    for (; i < text.len && !(text.ptr[i] & 0x80); i++) {
        bool is_space = text.ptr[i] <= ' ';
        *out = is_space ? ' ' : text.ptr[i];
        out += !(is_space & after_space);
        after_space = is_space;
    }
    *rest = sm_str_drop(text, i);
    return out;
}

static char *copy_wide(sm_str *rest, char *out, bool after_space)
{
    const char *start = rest->ptr;
    sm_character_class class = sm_character_class_of(sm_utf8_next(rest));
    if (class == SM_CHARACTER_SPACE) {
        *out = ' ';
        return out + !after_space;
    }
    return class == SM_CHARACTER_INVISIBLE ? out : mempcpy(out, start, (size_t)(rest->ptr - start));
}

void sm_prose_add(sm_buf *out, sm_str text)
{
    char *end = sm_buf_reserve(out, text.len);
    if (!end)
        return;
    while (text.len) {
        bool after_space = end == out->data || (unsigned char)end[-1] <= ' ';
        end = text.ptr[0] & 0x80 ? copy_wide(&text, end, after_space)
                                 : copy_ascii(&text, end, after_space);
    }
    out->len = (size_t)(end - out->data);
}

static void end_line(sm_buf *text)
{
    if (!text->len)
        return;
    text->len -= sm_is_space(text->data[text->len - 1]);
    sm_buf_add_char(text, '\n');
}

sm_str sm_prose_of(sm_prose *prose, const sm_document *document)
{
    sm_buf_release(&prose->text, KEPT_BYTES);
    sm_buf_release(&prose->unescaped, KEPT_BYTES);
    sm_prose_add(&prose->text, document->title);
    end_line(&prose->text);
    sm_html_unescape(document->text, SM_TEXT_DATA, &prose->unescaped);
    for (sm_str rest = sm_buf_str(&prose->unescaped); rest.ptr; end_line(&prose->text))
        sm_prose_add(&prose->text, sm_str_cut(&rest, SM_WORD_BREAK));
    return prose->text.failed || prose->unescaped.failed ? SM_ABSENT : sm_buf_str(&prose->text);
}
