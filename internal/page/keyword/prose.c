#include "page/keyword/prose.h"

#include "base/utf8.h"
#include "parse/html/layout.h"
#include "parse/html/unescape.h"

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

static void add_text(sm_prose *prose, sm_str raw, sm_text_kind kind)
{
    if (!raw.len || prose->templates)
        return;
    if (memchr(raw.ptr, '&', raw.len)) {
        sm_buf_reset(&prose->unescaped);
        sm_html_unescape(raw, kind, &prose->unescaped);
        prose->text.failed |= prose->unescaped.failed;
        raw = sm_buf_str(&prose->unescaped);
    }
    sm_prose_add(&prose->text, raw);
}

static void end_line(sm_buf *text)
{
    if (!text->len)
        return;
    text->len -= sm_is_space(text->data[text->len - 1]);
    sm_buf_add_char(text, '\n');
}

static void read_raw_element(sm_prose *prose, const sm_token *token)
{
    sm_tag tag = token->element.tag;
    sm_str raw = sm_tokenizer_raw_text(&prose->tokenizer, tag, token->name);
    if (!sm_tag_hides_text(tag))
        add_text(prose, raw, sm_raw_text_kind(tag));
}

/* NULL for a tag whose nesting does not matter. */
static size_t *count_of_open(sm_prose *prose, sm_tag tag)
{
    if (tag == SM_TAG_TEMPLATE)
        return &prose->templates;
    return tag == SM_TAG_SVG || tag == SM_TAG_MATH ? &prose->foreign : NULL;
}

static void read_tag(sm_prose *prose, const sm_token *token, bool is_xhtml)
{
    sm_tag tag = token->element.tag;
    if (!prose->templates && sm_tag_parts_words(tag, token->name))
        end_line(&prose->text);

    size_t *open = count_of_open(prose, tag);
    if (token->kind == SM_TOKEN_END_TAG) {
        if (open && *open)
            --*open;
    } else if (!token->self_closing || !(is_xhtml || prose->foreign || open == &prose->foreign)) {
        if (open)
            ++*open;
        else if (sm_tag_names[tag].traits & SM_IS_RAW)
            read_raw_element(prose, token);
    }
}

sm_str sm_prose_read(sm_prose *prose, sm_str html, bool is_xhtml)
{
    sm_buf_release(&prose->text, KEPT_BYTES);
    sm_buf_release(&prose->unescaped, KEPT_BYTES);
    prose->templates = 0;
    prose->foreign = 0;
    sm_tokenizer_start(&prose->tokenizer, html);
    sm_token token;
    do {
        prose->tokenizer.allows_cdata = is_xhtml || prose->foreign;
        sm_tokenizer_next(&prose->tokenizer, &token);
        add_text(prose, token.text_before, SM_TEXT_DATA);
        if (token.kind == SM_TOKEN_CDATA)
            add_text(prose, token.cdata, SM_TEXT_RAW);
        else if (token.kind == SM_TOKEN_START_TAG || token.kind == SM_TOKEN_END_TAG)
            read_tag(prose, &token, is_xhtml);
    } while (token.kind != SM_TOKEN_END);
    end_line(&prose->text);
    return prose->text.failed ? SM_ABSENT : sm_buf_str(&prose->text);
}
