#include "page/keyword/prose.h"

#include "base/utf8.h"
#include "parse/html/unescape.h"
#include "parse/html/visible.h"

enum {
    KEPT_BYTES = 1 << 20
};

void sm_prose_deinit(sm_prose *prose)
{
    sm_buf_deinit(&prose->text);
    sm_buf_deinit(&prose->unescaped);
}

/* Unicode's White_Space, beyond ASCII. */
static bool is_wide_space(uint32_t c)
{
    return c == 0x85 || c == 0xA0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200A) || c == 0x2028 ||
           c == 0x2029 || c == 0x202F || c == 0x205F || c == 0x3000;
}

/* The soft hyphen, and the zero-width spaces, joiners and marks of direction. */
static bool is_invisible(uint32_t c)
{
    return c == 0xAD || (c >= 0x200B && c <= 0x200F) || c == 0x2060 || c == 0xFEFF;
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
    uint32_t c = sm_utf8_next(rest);
    if (is_wide_space(c)) {
        *out = ' ';
        return out + !after_space;
    }
    return is_invisible(c) ? out : mempcpy(out, start, (size_t)(rest->ptr - start));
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
