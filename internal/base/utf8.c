#include "base/utf8.h"

#include <unistr.h>

uint32_t sm_utf8_next(sm_str *rest)
{
    const unsigned char *bytes = (const unsigned char *)rest->ptr;
    unsigned lead = bytes[0];
    if (lead < 0xC2 || lead > 0xF4) {
        *rest = sm_str_drop(*rest, 1);
        return lead < 0x80 ? lead : SM_REPLACEMENT_CHARACTER;
    }

    size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    /* The second byte's range rules out overlong forms, surrogates and values past U+10FFFF. */
    unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    uint32_t code_point = lead & (0x7FU >> size);
    size_t used = 1;
    while (used < size && used < rest->len && bytes[used] >= low && bytes[used] <= high) {
        code_point = code_point << 6 | (bytes[used++] & 0x3FU);
        low = 0x80;
        high = 0xBF;
    }
    *rest = sm_str_drop(*rest, used);
    return used == size ? code_point : SM_REPLACEMENT_CHARACTER;
}

sm_str sm_utf8_take(sm_str text, size_t size)
{
    while (size && size < text.len && (text.ptr[size] & 0xC0) == 0x80)
        size--;
    return sm_str_take(text, size);
}

bool sm_utf8_is_valid(sm_str text)
{
    return !u8_check((const uint8_t *)text.ptr, text.len);
}

size_t sm_utf8_encode(uint32_t code_point, char *out)
{
    static const unsigned char lead_bits[] = {0, 0x00, 0xC0, 0xE0, 0xF0};
    size_t size = 1U + (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    for (size_t i = size - 1; i > 0; i--) {
        out[i] = (char)(0x80 | (code_point & 0x3F));
        code_point >>= 6;
    }
    out[0] = (char)(lead_bits[size] | code_point);
    return size;
}

void sm_utf8_add(sm_buf *buf, uint32_t code_point)
{
    char bytes[4];
    sm_buf_append(buf, bytes, sm_utf8_encode(code_point, bytes));
}

bool sm_is_terminal_control(uint32_t code_point)
{
    bool control = code_point < 0x20 || (code_point >= 0x7F && code_point <= 0x9F);
    bool reorders = (code_point >= 0x202A && code_point <= 0x202E) ||
                    (code_point >= 0x2066 && code_point <= 0x2069);
    return control || reorders;
}

bool sm_utf8_next_is_printable(sm_str *rest)
{
    bool is_genuine = sm_str_starts_with(*rest, SM_STR("\uFFFD"));
    uint32_t code_point = sm_utf8_next(rest);
    return is_genuine ||
           (code_point != SM_REPLACEMENT_CHARACTER && !sm_is_terminal_control(code_point));
}

void sm_utf8_mask_controls(char *text, size_t len)
{
    for (sm_str rest = {text, len}; rest.len;) {
        char *start = text + (len - rest.len);
        if (!sm_utf8_next_is_printable(&rest))
            memset(start, '?', (size_t)(rest.ptr - start));
    }
}

void sm_utf8_add_masked(sm_buf *buf, sm_str text)
{
    size_t start = buf->len;
    sm_buf_add(buf, text);
    if (buf->len > start)
        sm_utf8_mask_controls(buf->data + start, buf->len - start);
}
