/* Section numbers are those of CSS Syntax Level 3. Tokens stay escaped until they are needed. */
#include "parse/css/urls.h"

#include "base/utf8.h"
#include "parse/css/cursor.h"

static bool is_newline(char c)
{
    return c == '\n' || c == '\r' || c == '\f';
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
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

/*
 * Removes one byte, or a backslash and what it escapes (4.3.7). Writes up to four bytes to `out`
 * and says how many. An escaped newline, which only a string may have, gives none.
 */
static size_t take_character(sm_str *rest, char *out)
{
    sm_css_cursor cursor = {.rest = *rest};
    bool is_escaped = sm_css_accept(&cursor, "\\");
    char c = sm_css_peek(&cursor, 0);
    size_t size = 0;
    if (is_escaped && sm_hex_value(c) >= 0) {
        size = sm_utf8_encode(sm_css_hex_escape(&cursor), out);
    } else if (!is_escaped || !sm_css_accept(&cursor, "\r\n")) {
        if (!c && cursor.rest.len)
            size = sm_utf8_encode(SM_REPLACEMENT_CHARACTER, out);
        else if (c && !is_newline(c))
            out[size++] = c;
        cursor.rest = sm_str_drop(cursor.rest, 1);
    }
    *rest = cursor.rest;
    return size;
}

static void skip_character(sm_str *rest)
{
    char unused[4];
    if (rest->ptr[0] == '\\')
        take_character(rest, unused);
    else
        *rest = sm_str_drop(*rest, 1);
}

static void skip_space(sm_str *rest)
{
    while (rest->len && sm_is_space(rest->ptr[0]))
        *rest = sm_str_drop(*rest, 1);
}

static sm_str unescape(sm_str token, sm_arena *arena)
{
    if (!memchr(token.ptr, '\\', token.len) && !memchr(token.ptr, '\0', token.len))
        return token;
    char *out = sm_arena_reserve(arena, 3 * token.len);
    size_t size = 0;
    while (out && token.len)
        size += take_character(&token, out + size);
    return out ? sm_arena_commit(arena, size) : SM_ABSENT;
}

/* `word` is in lower case. */
static bool name_is(sm_str name, const char *word)
{
    for (char c[4]; name.len && *word; word++) {
        if (take_character(&name, c) != 1 || sm_to_lower(c[0]) != *word)
            return false;
    }
    return !name.len && !*word;
}

/* Digits count from the start, so that the unit of "5url(" is no function. */
static sm_str take_name(sm_str *rest)
{
    const char *start = rest->ptr;
    while (rest->len && (is_name_byte(rest->ptr[0]) || starts_escape(*rest)))
        skip_character(rest);
    return sm_str_between(start, rest->ptr);
}

/* 4.3.5. Absent if a newline comes before the closing quote. */
static sm_str take_string(sm_str *rest)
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
    return !c || (c > ' ' && c != 0x7F && c != '(' && c != ')' && !is_quote((char)c));
}

/* 4.3.6 and 4.3.14. Absent if it is malformed. */
static sm_str take_bare_url(sm_str *rest)
{
    const char *start = rest->ptr;
    while (rest->len && continues_bare_url(*rest))
        skip_character(rest);
    sm_str text = sm_str_between(start, rest->ptr);
    for (skip_space(rest); rest->len && rest->ptr[0] != ')'; skip_character(rest))
        text = SM_ABSENT;
    *rest = sm_str_drop(*rest, 1);
    return text;
}

/* After `name` and its parenthesis. Gives the argument of url(). */
static sm_str enter_function(sm_css_urls *scan, sm_str name)
{
    if (!name_is(name, "url")) {
        scan->depth++;
        if (name_is(name, "image-set") || name_is(name, "-webkit-image-set"))
            scan->image_set_depth = scan->depth;
        return SM_ABSENT;
    }
    skip_space(&scan->rest);
    if (!scan->rest.len || !is_quote(scan->rest.ptr[0]))
        return take_bare_url(&scan->rest);
    scan->depth++;
    return take_string(&scan->rest);
}

static void enter_at_rule(sm_css_urls *scan, sm_str name)
{
    if (!name.len || scan->depth || scan->in_prelude)
        return;
    scan->in_prelude = true;
    scan->after_import = name_is(name, "import");
    scan->in_font_face = name_is(name, "font-face");
}

/* A declaration, a prelude or a block ends any parenthesis left open, to limit the damage. */
static void take_delimiter(sm_css_urls *scan)
{
    char c = scan->rest.ptr[0];
    scan->rest = sm_str_drop(scan->rest, sm_str_starts_with(scan->rest, SM_STR("<!--")) ? 4 : 1);
    if (c == '@') {
        enter_at_rule(scan, take_name(&scan->rest));
    } else if (c == '#') {
        take_name(&scan->rest);
    } else if (c == '(') {
        scan->depth++;
    } else if (c == ')' && scan->depth) {
        if (scan->depth-- == scan->image_set_depth)
            scan->image_set_depth = 0;
    } else if (c == ';' || c == '{' || c == '}') {
        scan->depth = scan->image_set_depth = 0;
        scan->in_prelude = false;
        scan->in_font_face &= c != '}';
    }
}

/* Moves past one token, and gives it if it is a URL. */
static sm_str take_token(sm_css_urls *scan, bool is_import)
{
    sm_str *rest = &scan->rest;
    if (is_quote(rest->ptr[0])) {
        sm_str text = take_string(rest);
        bool is_image = scan->depth && scan->depth == scan->image_set_depth;
        return is_import || is_image ? text : SM_ABSENT;
    }
    sm_str name = take_name(rest);
    if (!name.len) {
        take_delimiter(scan);
    } else if (sm_str_starts_with(*rest, SM_STR("("))) {
        *rest = sm_str_drop(*rest, 1);
        return enter_function(scan, name);
    }
    return SM_ABSENT;
}

static void skip_space_and_comments(sm_str *rest)
{
    for (skip_space(rest); sm_str_starts_with(*rest, SM_STR("/*")); skip_space(rest)) {
        const char *end = memmem(rest->ptr + 2, rest->len - 2, "*/", 2);
        *rest = sm_str_drop(*rest, end ? (size_t)(end + 2 - rest->ptr) : rest->len);
    }
}

static uint32_t count_lines(const char *from, const char *to)
{
    uint32_t count = 0;
    for (; (from = memchr(from, '\n', (size_t)(to - from))); from++)
        count++;
    return count;
}

bool sm_css_next_url(sm_css_urls *scan, sm_arena *arena, sm_css_url *url)
{
    const char *start = scan->rest.ptr;
    for (skip_space_and_comments(&scan->rest); scan->rest.len && !arena->failed;
         skip_space_and_comments(&scan->rest)) {
        bool is_import = scan->after_import;
        scan->after_import = false;
        sm_str token = take_token(scan, is_import);
        if (!token.len || (scan->in_prelude && !is_import))
            continue;
        url->text = unescape(token, arena);
        if (!url->text.len)
            continue;
        url->expects = scan->in_font_face ? SM_RESOURCE_MEDIA : SM_RESOURCE_IMAGE;
        if (is_import)
            url->expects = SM_RESOURCE_STYLE;
        url->line = scan->line + count_lines(start, token.ptr);
        scan->line = url->line + count_lines(token.ptr, scan->rest.ptr);
        return true;
    }
    return false;
}
