#include "parse/url/percent.h"

#include "parse/url/url.h"

/* Each set holds the next narrower one. */
enum {
    FROM_PATH = SM_PERCENT_PATH | SM_PERCENT_USERINFO,
    FROM_QUERY = SM_PERCENT_QUERY | SM_PERCENT_HTTP_QUERY | FROM_PATH,
};

static const unsigned char sets_of_printable[0x7F] = {
    [' '] = FROM_QUERY | SM_PERCENT_FRAGMENT,
    ['"'] = FROM_QUERY | SM_PERCENT_FRAGMENT,
    ['<'] = FROM_QUERY | SM_PERCENT_FRAGMENT,
    ['>'] = FROM_QUERY | SM_PERCENT_FRAGMENT,
    ['#'] = FROM_QUERY,
    ['\''] = SM_PERCENT_HTTP_QUERY,
    ['`'] = FROM_PATH | SM_PERCENT_FRAGMENT,
    ['?'] = FROM_PATH,
    ['^'] = FROM_PATH,
    ['{'] = FROM_PATH,
    ['}'] = FROM_PATH,
    ['/'] = SM_PERCENT_USERINFO,
    [':'] = SM_PERCENT_USERINFO,
    [';'] = SM_PERCENT_USERINFO,
    ['='] = SM_PERCENT_USERINFO,
    ['@'] = SM_PERCENT_USERINFO,
    ['['] = SM_PERCENT_USERINFO,
    ['\\'] = SM_PERCENT_USERINFO,
    [']'] = SM_PERCENT_USERINFO,
    ['|'] = SM_PERCENT_USERINFO,
};

char *sm_percent_escape(char *out, char byte)
{
    static const char hex[] = "0123456789ABCDEF";
    *out++ = '%';
    *out++ = hex[(unsigned char)byte >> 4];
    *out++ = hex[byte & 0xF];
    return out;
}

void sm_percent_add_escape(sm_buf *out, char byte)
{
    char *room = sm_buf_push(out, SM_PERCENT_GROWTH);
    if (room)
        sm_percent_escape(room, byte);
}

void sm_percent_add(sm_buf *out, sm_str text, const char *kept)
{
    while (text.len) {
        size_t plain = sm_str_span(text, kept);
        sm_buf_append(out, text.ptr, plain);
        if (plain < text.len)
            sm_percent_add_escape(out, text.ptr[plain]);
        text = sm_str_drop(text, plain + 1);
    }
}

char *sm_percent_encode(char *out, sm_str text, sm_percent_set set)
{
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = (unsigned char)text.ptr[i];
        if (byte >= ' ' && byte < sizeof sets_of_printable && !(sets_of_printable[byte] & set))
            *out++ = text.ptr[i];
        else
            out = sm_percent_escape(out, text.ptr[i]);
    }
    return out;
}

void sm_url_percent_decode(sm_str text, sm_buf *out)
{
    for (size_t i = 0; i < text.len; i++) {
        char byte = text.ptr[i];
        if (byte == '%' && i + 2 < text.len) {
            int high = sm_hex_value(text.ptr[i + 1]);
            int low = sm_hex_value(text.ptr[i + 2]);
            if (high >= 0 && low >= 0) {
                byte = (char)(high << 4 | low);
                i += 2;
            }
        }
        sm_buf_add_char(out, byte);
    }
}
