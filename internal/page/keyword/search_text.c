#include "page/keyword/search_text.h"

#include "base/utf8.h"
#include "parse/html/unescape.h"
#include "parse/html/visible.h"
#include "parse/html/words.h"

enum {
    KEPT_BYTES = 1 << 20
};

void sm_search_text_deinit(sm_search_text *search_text)
{
    sm_buf_deinit(&search_text->text);
    sm_buf_deinit(&search_text->unescaped);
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

void sm_search_text_add(sm_buf *out, sm_str text)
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

sm_str sm_search_text_of(sm_search_text *search_text, const sm_document *document)
{
    sm_buf_release(&search_text->text, KEPT_BYTES);
    sm_buf_release(&search_text->unescaped, KEPT_BYTES);
    sm_search_text_add(&search_text->text, document->title);
    end_line(&search_text->text);
    sm_html_unescape(document->text, SM_TEXT_DATA, &search_text->unescaped);
    for (sm_str rest = sm_buf_str(&search_text->unescaped); rest.ptr; end_line(&search_text->text))
        sm_search_text_add(&search_text->text, sm_str_cut(&rest, SM_WORD_BREAK));
    return search_text->text.failed || search_text->unescaped.failed
               ? SM_ABSENT
               : sm_buf_str(&search_text->text);
}
