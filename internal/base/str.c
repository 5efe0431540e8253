#include "base/str.h"

#include <stdlib.h>

int sm_str_compare(sm_str a, sm_str b)
{
    size_t common = SM_MIN(a.len, b.len);
    int order = common ? memcmp(a.ptr, b.ptr, common) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

static int compare_items(const void *a, const void *b)
{
    return sm_str_compare(*(const sm_str *)a, *(const sm_str *)b);
}

void sm_strs_sort(sm_str *items, size_t count)
{
    if (count)
        qsort(items, count, sizeof *items, compare_items);
}

bool sm_str_contains(sm_str str, sm_str part)
{
    return part.len == 0 || (str.len && memmem(str.ptr, str.len, part.ptr, part.len));
}

bool sm_str_is_one_of(sm_str word, const char *words)
{
    for (sm_str rest = sm_str_of(words); rest.len;) {
        if (sm_str_equal_nocase(word, sm_str_cut(&rest, ' ')))
            return true;
    }
    return false;
}

size_t sm_str_span(sm_str text, const char *others)
{
    size_t len = 0;
    while (len < text.len && text.ptr[len] &&
           (sm_is_alnum(text.ptr[len]) || strchr(others, text.ptr[len])))
        len++;
    return len;
}

bool sm_str_is_ascii(sm_str text)
{
    uint64_t seen = 0;
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= text.len; at += sizeof word) {
        memcpy(&word, text.ptr + at, sizeof word);
        seen |= word;
    }
    for (; at < text.len; at++)
        seen |= (unsigned char)text.ptr[at];
    return !(seen & UINT64_C(0x8080808080808080));
}

sm_str sm_str_before(sm_str text, const char *stops)
{
    size_t len = 0;
    while (len < text.len && !(text.ptr[len] && strchr(stops, text.ptr[len])))
        len++;
    return sm_str_take(text, len);
}

sm_str sm_str_remove_before(sm_str *rest, const char *stops)
{
    sm_str piece = sm_str_before(*rest, stops);
    *rest = sm_str_drop(*rest, piece.len);
    return piece;
}

sm_str sm_str_trim_start(sm_str str)
{
    while (str.len && sm_is_space(str.ptr[0]))
        str = sm_str_drop(str, 1);
    return str;
}

sm_str sm_str_trim(sm_str str)
{
    str = sm_str_trim_start(str);
    while (str.len && sm_is_space(str.ptr[str.len - 1]))
        str.len--;
    return str;
}

sm_str sm_str_cut(sm_str *rest, char separator)
{
    sm_str piece = *rest;
    const char *found = piece.len ? memchr(piece.ptr, separator, piece.len) : NULL;
    if (!found) {
        *rest = SM_ABSENT;
        return piece;
    }
    *rest = sm_str_between(found + 1, piece.ptr + piece.len);
    return sm_str_between(piece.ptr, found);
}

sm_str sm_str_cut_line(sm_str *rest)
{
    size_t len = 0;
    while (len < rest->len && rest->ptr[len] != '\n' && rest->ptr[len] != '\r')
        len++;
    sm_str line = sm_str_take(*rest, len);
    bool crlf = sm_str_starts_with(sm_str_drop(*rest, len), SM_STR("\r\n"));
    *rest = sm_str_drop(*rest, len + (crlf ? 2 : 1));
    return line;
}

sm_str sm_str_extension(sm_str path)
{
    for (size_t i = path.len; i > 0 && path.ptr[i - 1] != '/'; i--) {
        if (path.ptr[i - 1] == '.')
            return sm_str_drop(path, i - 1);
    }
    return SM_ABSENT;
}

bool sm_str_to_u64(sm_str str, uint64_t *out)
{
    uint64_t value = 0;
    for (size_t i = 0; i < str.len; i++) {
        if (!sm_is_digit(str.ptr[i]) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, str.ptr[i] - '0', &value))
            return false;
    }
    *out = value;
    return str.len > 0;
}
