#include "download/mirror/disposition.h"

#include "base/utf8.h"
#include "parse/url/url.h"

/* Removes a parameter's value from `rest`, with the ';' after it. Servers often omit the quotes. */
static void take_value(sm_str *rest, sm_buf *out)
{
    *rest = sm_str_trim(*rest);
    if (!sm_str_starts_with(*rest, SM_STR("\""))) {
        sm_buf_add(out, sm_str_cut(rest, ';'));
        return;
    }
    size_t at = 1;
    for (; at < rest->len && rest->ptr[at] != '"'; at++) {
        at += rest->ptr[at] == '\\' && at + 1 < rest->len;
        sm_buf_add_char(out, rest->ptr[at]);
    }
    *rest = sm_str_drop(*rest, at);
    sm_str_cut(rest, ';');
}

/* The header's own encoding is Latin-1, but browsers take valid UTF-8 as that. */
static sm_str last_name(sm_str bytes, bool is_latin1, sm_arena *arena)
{
    size_t start = bytes.len;
    while (start && bytes.ptr[start - 1] != '/' && bytes.ptr[start - 1] != '\\')
        start--;
    sm_str name = sm_str_trim(sm_str_drop(bytes, start));
    if (!name.len)
        return SM_ABSENT;
    if (!is_latin1 && sm_utf8_is_valid(name))
        return sm_arena_copy(arena, name);
    sm_buf utf8 = {0};
    for (size_t i = 0; i < name.len; i++)
        sm_utf8_add(&utf8, (unsigned char)name.ptr[i]);
    return sm_arena_adopt(arena, &utf8);
}

/* "charset'language'percent-encoded", as in RFC 8187. */
static sm_str read_extended(sm_str value, sm_arena *arena)
{
    sm_str charset = sm_str_cut(&value, '\'');
    sm_str_cut(&value, '\'');
    bool is_latin1 = sm_str_equal_nocase(charset, SM_STR("iso-8859-1"));
    if (!is_latin1 && !sm_str_equal_nocase(charset, SM_STR("utf-8")))
        return SM_ABSENT;
    sm_buf bytes = {0};
    sm_url_percent_decode(value, &bytes);
    return last_name(sm_arena_adopt(arena, &bytes), is_latin1, arena);
}

sm_str sm_disposition_name(sm_str header, sm_arena *arena)
{
    sm_str plain = SM_ABSENT;
    while (header.len) {
        sm_str key = sm_str_cut(&header, '=');
        const char *last_end = memrchr(key.ptr, ';', key.len);
        key = sm_str_trim(sm_str_drop(key, last_end ? (size_t)(last_end - key.ptr) + 1 : 0));
        sm_buf text = {0};
        take_value(&header, &text);
        sm_str value = sm_arena_adopt(arena, &text);

        if (!plain.ptr && sm_str_equal_nocase(key, SM_STR("filename")))
            plain = last_name(value, false, arena);
        sm_str extended =
            sm_str_equal_nocase(key, SM_STR("filename*")) ? read_extended(value, arena) : SM_ABSENT;
        if (extended.ptr)
            return extended;
    }
    return plain;
}
