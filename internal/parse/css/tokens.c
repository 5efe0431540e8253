/* Section numbers are those of CSS Syntax Level 3. */
#include "parse/css/tokens.h"

#include "base/utf8.h"

static bool is_newline(char c)
{
    return c == '\n' || c == '\r' || c == '\f';
}

/* NUL counts as U+FFFD (3.3). */
static bool is_name_byte(char c)
{
    return sm_is_alnum(c) || c == '-' || c == '_' || (c & 0x80) || !c;
}

static bool starts_escape(sm_str text)
{
    return text.len && text.ptr[0] == '\\' && (text.len == 1 || !is_newline(text.ptr[1]));
}

static uint32_t take_hex_escape(sm_str *rest)
{
    uint32_t value = 0;
    for (int digits = 0; digits < 6 && rest->len && sm_hex_value(rest->ptr[0]) >= 0; digits++) {
        value = value << 4 | (uint32_t)sm_hex_value(rest->ptr[0]);
        *rest = sm_str_drop(*rest, 1);
    }
    if (!sm_str_skip(rest, SM_STR("\r\n")) && rest->len && sm_is_space(rest->ptr[0]))
        *rest = sm_str_drop(*rest, 1);
    bool is_surrogate = value >= 0xD800 && value <= 0xDFFF;
    return !value || is_surrogate || value > 0x10FFFF ? SM_REPLACEMENT_CHARACTER : value;
}

/*
 * Removes one byte, or a backslash and what it escapes (4.3.7). Writes up to four bytes to `out`
 * and says how many. An escaped newline, which only a string may have, gives none.
 */
static size_t take_character(sm_str *rest, char *out)
{
    bool is_escaped = sm_str_skip(rest, SM_STR("\\"));
    if (!rest->len || (is_escaped && sm_str_skip(rest, SM_STR("\r\n"))))
        return 0;
    *out = rest->ptr[0];
    if (is_escaped && sm_hex_value(*out) >= 0)
        return sm_utf8_encode(take_hex_escape(rest), out);
    *rest = sm_str_drop(*rest, 1);
    return *out ? !is_newline(*out) : sm_utf8_encode(SM_REPLACEMENT_CHARACTER, out);
}

static void skip_character(sm_str *rest)
{
    char unused[4];
    if (rest->ptr[0] == '\\')
        take_character(rest, unused);
    else
        *rest = sm_str_drop(*rest, 1);
}

void sm_css_skip_comments(sm_str *rest)
{
    while (sm_str_skip(rest, SM_STR("/*"))) {
        const char *end = memmem(rest->ptr, rest->len, "*/", 2);
        *rest = sm_str_drop(*rest, end ? (size_t)(end + 2 - rest->ptr) : rest->len);
    }
}

bool sm_css_skip_space(sm_str *rest)
{
    bool found = false;
    for (sm_css_skip_comments(rest); rest->len && sm_is_space(rest->ptr[0]); found = true) {
        *rest = sm_str_trim_start(*rest);
        sm_css_skip_comments(rest);
    }
    return found;
}

sm_str sm_css_unescape(sm_str token, sm_arena *arena)
{
    if (!token.len || (!memchr(token.ptr, '\\', token.len) && !memchr(token.ptr, '\0', token.len)))
        return token;
    char *out = sm_arena_reserve(arena, 3 * token.len);
    size_t size = 0;
    while (out && token.len)
        size += take_character(&token, out + size);
    return out ? sm_arena_commit(arena, size) : SM_ABSENT;
}

bool sm_css_name_is(sm_str name, const char *word)
{
    for (char c[4]; name.len && *word; word++) {
        if (take_character(&name, c) != 1 || sm_to_lower(c[0]) != *word)
            return false;
    }
    return !name.len && !*word;
}

sm_str sm_css_take_name(sm_str *rest)
{
    const char *start = rest->ptr;
    while (rest->len && (is_name_byte(rest->ptr[0]) || starts_escape(*rest)))
        skip_character(rest);
    return sm_str_between(start, rest->ptr);
}

/* 4.3.5. */
sm_str sm_css_take_string(sm_str *rest)
{
    char quote = rest->ptr[0];
    *rest = sm_str_drop(*rest, 1);
    const char *start = rest->ptr;
    for (; rest->len && rest->ptr[0] != quote; skip_character(rest)) {
        if (is_newline(rest->ptr[0]))
            return SM_ABSENT;
    }
    sm_str text = sm_str_between(start, rest->ptr);
    *rest = sm_str_drop(*rest, 1);
    return text;
}

static bool continues_bare_url(sm_str rest)
{
    unsigned char c = (unsigned char)rest.ptr[0];
    if (c == '\\')
        return starts_escape(rest);
    return !c || (c > ' ' && c != 0x7F && c != '(' && c != ')' && !sm_css_starts_string(rest));
}

/* 4.3.6 and 4.3.14. */
sm_str sm_css_take_bare_url(sm_str *rest)
{
    const char *start = rest->ptr;
    while (rest->len && continues_bare_url(*rest))
        skip_character(rest);
    sm_str text = sm_str_between(start, rest->ptr);
    for (*rest = sm_str_trim_start(*rest); rest->len && rest->ptr[0] != ')'; skip_character(rest))
        text = SM_ABSENT;
    *rest = sm_str_drop(*rest, 1);
    return text;
}
