/* Slices, and the ASCII rules that web standards use whatever the locale. */
#ifndef SM_BASE_STR_H
#define SM_BASE_STR_H

#include <string.h>

#include "sitemapper/core.h"

#define SM_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SM_MIN(a, b)    ((a) < (b) ? (a) : (b))
#define SM_MAX(a, b)    ((a) > (b) ? (a) : (b))

/* Declares a local variable that the type's deinit function frees when its block is left. */
#define SM_SCOPED(type) __attribute__((cleanup(type##_deinit))) type

/* A string literal as a slice. SM_STR_INIT is the form for static tables. */
#define SM_STR_INIT(literal)                                                                       \
    {                                                                                              \
        "" literal, sizeof(literal) - 1                                                            \
    }
#define SM_STR(literal) ((sm_str)SM_STR_INIT(literal))
#define SM_ABSENT       ((sm_str){NULL, 0})

static inline bool sm_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool sm_is_alpha(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool sm_is_alnum(char c)
{
    return sm_is_alpha(c) || sm_is_digit(c);
}

#define SM_SPACES " \t\n\f\r"

static inline bool sm_is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\f' || c == '\r';
}

static inline char sm_to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
}

/* The value of a hexadecimal digit, or -1. */
static inline int sm_hex_value(char c)
{
    if (sm_is_digit(c))
        return c - '0';
    c = sm_to_lower(c);
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

/* NULL gives an absent slice. */
static inline sm_str sm_str_of(const char *text)
{
    return (sm_str){text, text ? strlen(text) : 0};
}

static inline sm_str sm_str_between(const char *begin, const char *end)
{
    return (sm_str){begin, (size_t)(end - begin)};
}

/* At most the first `count` bytes. */
static inline sm_str sm_str_take(sm_str str, size_t count)
{
    return (sm_str){str.ptr, SM_MIN(count, str.len)};
}

/* What follows the first `count` bytes, if anything. */
static inline sm_str sm_str_drop(sm_str str, size_t count)
{
    count = SM_MIN(count, str.len);
    return count ? (sm_str){str.ptr + count, str.len - count} : str;
}

static inline bool sm_str_equal(sm_str a, sm_str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool sm_str_starts_with(sm_str str, sm_str prefix)
{
    return sm_str_equal(sm_str_take(str, prefix.len), prefix);
}

static inline bool sm_str_ends_with(sm_str str, sm_str suffix)
{
    return str.len >= suffix.len && sm_str_equal(sm_str_drop(str, str.len - suffix.len), suffix);
}

/* Removes `prefix` from `rest` if it is there, and says whether it was. */
static inline bool sm_str_skip(sm_str *rest, sm_str prefix)
{
    bool found = sm_str_starts_with(*rest, prefix);
    *rest = sm_str_drop(*rest, found ? prefix.len : 0);
    return found;
}

static inline sm_str sm_without_final_slash(sm_str str)
{
    return sm_str_take(str, str.len - sm_str_ends_with(str, SM_STR("/")));
}

static inline bool sm_str_equal_nocase(sm_str a, sm_str b)
{
    if (a.len != b.len)
        return false;
    for (size_t i = 0; i < a.len; i++) {
        if (sm_to_lower(a.ptr[i]) != sm_to_lower(b.ptr[i]))
            return false;
    }
    return true;
}

static inline bool sm_str_starts_with_nocase(sm_str str, sm_str prefix)
{
    return sm_str_equal_nocase(sm_str_take(str, prefix.len), prefix);
}

/* Byte order, as strcmp gives it. */
int sm_str_compare(sm_str a, sm_str b);

void sm_strs_sort(sm_str *items, size_t count);

bool sm_str_contains(sm_str str, sm_str part);

/* Whether `word`, in any letter case, is among `words`, which single spaces separate. */
bool sm_str_is_one_of(sm_str word, const char *words);

/* How many leading bytes are ASCII letters, digits or among `others`. */
size_t sm_str_span(sm_str text, const char *others);

/* Whether the text is not empty, and has only such bytes. */
static inline bool sm_str_is_word(sm_str text, const char *others)
{
    return text.len && sm_str_span(text, others) == text.len;
}

bool sm_str_is_ascii(sm_str text);

sm_str sm_str_trim_start(sm_str str);
sm_str sm_str_trim(sm_str str);

/* What precedes the first byte that is among `stops`, or all. */
sm_str sm_str_before(sm_str text, const char *stops);

/* Removes that from `rest`, and returns it. */
sm_str sm_str_remove_before(sm_str *rest, const char *stops);

/* Returns what precedes `separator` and leaves the rest; `rest` is absent after the last piece. */
sm_str sm_str_cut(sm_str *rest, char separator);

/* Removes a line from `rest`, and returns it without its LF, CRLF or CR. */
sm_str sm_str_cut_line(sm_str *rest);

/* From the last dot of a path's last name on; absent if it has none. */
sm_str sm_str_extension(sm_str path);

/* Accepts digits alone, and no overflow. */
bool sm_str_to_u64(sm_str str, uint64_t *out);

#endif
