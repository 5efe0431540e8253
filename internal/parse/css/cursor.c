#include "parse/css/cursor.h"

#include "base/utf8.h"

void sm_css_fail(sm_css_cursor *cursor, const char *place, const char *problem)
{
    if (cursor->problem)
        return;
    cursor->problem = problem;
    cursor->rest = (sm_str){place, 0};
}

static char take(sm_css_cursor *cursor)
{
    char c = sm_css_peek(cursor, 0);
    cursor->rest = sm_str_drop(cursor->rest, 1);
    return c;
}

bool sm_css_accept(sm_css_cursor *cursor, const char *text)
{
    bool found = sm_str_starts_with_nocase(cursor->rest, sm_str_of(text));
    if (found)
        cursor->rest = sm_str_drop(cursor->rest, strlen(text));
    return found;
}

void sm_css_expect(sm_css_cursor *cursor, const char *text, const char *problem)
{
    if (!sm_css_accept(cursor, text))
        sm_css_fail(cursor, cursor->rest.ptr, problem);
}

void sm_css_skip_comments(sm_css_cursor *cursor)
{
    while (sm_css_accept(cursor, "/*")) {
        while (cursor->rest.len && !sm_css_accept(cursor, "*/"))
            take(cursor);
    }
}

bool sm_css_skip_space(sm_css_cursor *cursor)
{
    bool found = false;
    for (sm_css_skip_comments(cursor); sm_is_space(sm_css_peek(cursor, 0)); found = true) {
        take(cursor);
        sm_css_skip_comments(cursor);
    }
    return found;
}

uint32_t sm_css_hex_escape(sm_css_cursor *cursor)
{
    uint32_t value = 0;
    for (int digits = 0; digits < 6 && sm_hex_value(sm_css_peek(cursor, 0)) >= 0; digits++)
        value = value << 4 | (uint32_t)sm_hex_value(take(cursor));
    if (!sm_css_accept(cursor, "\r\n") && sm_is_space(sm_css_peek(cursor, 0)))
        take(cursor);
    bool is_surrogate = value >= 0xD800 && value <= 0xDFFF;
    return !value || is_surrogate || value > 0x10FFFF ? SM_REPLACEMENT_CHARACTER : value;
}

/* Takes characters and escapes up to `quote`, or while they can be in a name if that is NUL. */
static sm_str take_characters(sm_css_cursor *cursor, char quote)
{
    /* An escape of two bytes can stand for three. */
    char *out = sm_arena_reserve(cursor->arena, 2 * cursor->rest.len);
    if (!out) {
        sm_css_fail(cursor, cursor->rest.ptr, "out of memory");
        return SM_ABSENT;
    }
    size_t length = 0;
    for (char c; (c = sm_css_peek(cursor, 0)) && c != quote;) {
        if (!quote && !sm_is_alnum(c) && !(c & 0x80) && !strchr("-_\\", c))
            break;
        take(cursor);
        if (c != '\\')
            out[length++] = c;
        else if (sm_hex_value(sm_css_peek(cursor, 0)) >= 0)
            length += sm_utf8_encode(sm_css_hex_escape(cursor), out + length);
        else if (sm_css_peek(cursor, 0))
            out[length++] = take(cursor);
        else
            sm_css_fail(cursor, cursor->rest.ptr, "expected a character after the backslash");
    }
    return sm_arena_commit(cursor->arena, length);
}

sm_str sm_css_identifier(sm_css_cursor *cursor)
{
    bool has_dash = sm_css_peek(cursor, 0) == '-';
    char c = sm_css_peek(cursor, has_dash);
    bool begins = sm_is_alpha(c) || (c & 0x80) || c == '_' || c == '\\' || c == '-';
    return begins ? take_characters(cursor, '\0') : SM_ABSENT;
}

sm_str sm_css_string(sm_css_cursor *cursor)
{
    const char *start = cursor->rest.ptr;
    char quote = sm_css_peek(cursor, 0);
    if (quote != '"' && quote != '\'')
        return SM_ABSENT;
    take(cursor);
    sm_str text = take_characters(cursor, quote);
    if (take(cursor) != quote)
        sm_css_fail(cursor, start, "the quote is never closed");
    return text;
}

/* 1, -1, or 0 if there is no sign. */
static int take_sign(sm_css_cursor *cursor)
{
    if (sm_css_accept(cursor, "-"))
        return -1;
    return sm_css_accept(cursor, "+");
}

/* -1 if there are no digits. */
static int64_t take_number(sm_css_cursor *cursor)
{
    int64_t value = sm_is_digit(sm_css_peek(cursor, 0)) ? 0 : -1;
    while (sm_is_digit(sm_css_peek(cursor, 0))) {
        value = value * 10 + (take(cursor) - '0');
        value = SM_MIN(value, INT32_MAX);
    }
    return value;
}

void sm_css_formula(sm_css_cursor *cursor, sm_css_position *position)
{
    bool is_odd = sm_css_accept(cursor, "odd");
    if (is_odd || sm_css_accept(cursor, "even")) {
        position->step = 2;
        position->offset = is_odd;
        return;
    }

    int sign = take_sign(cursor) < 0 ? -1 : 1;
    int64_t number = take_number(cursor);
    if (sm_css_accept(cursor, "n")) {
        position->step = sign * (number < 0 ? 1 : number);
        sm_css_skip_space(cursor);
        sign = take_sign(cursor);
        sm_css_skip_space(cursor);
        number = sign ? take_number(cursor) : 0;
    }
    if (number < 0)
        sm_css_fail(cursor, cursor->rest.ptr, "expected a position such as 3, odd or 2n+1");
    position->offset = sign * number;
}
