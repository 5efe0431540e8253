/* The tokens of CSS Syntax that selectors use. After the first problem, the text seems to end. */
#ifndef SM_CSS_CURSOR_H
#define SM_CSS_CURSOR_H

#include "parse/css/selector.h"

typedef struct sm_css_cursor {
    sm_str rest;
    sm_arena *arena;
    const char *problem;
} sm_css_cursor;

/* Notes the first problem, and that it lies at `place`. */
void sm_css_fail(sm_css_cursor *cursor, const char *place, const char *problem);

/* The byte so far ahead, or NUL. */
static inline char sm_css_peek(const sm_css_cursor *cursor, size_t ahead)
{
    return ahead < cursor->rest.len ? cursor->rest.ptr[ahead] : '\0';
}

/* Moves past `text`, in any letter case, if it comes next. */
bool sm_css_accept(sm_css_cursor *cursor, const char *text);
void sm_css_expect(sm_css_cursor *cursor, const char *text, const char *problem);

void sm_css_skip_comments(sm_css_cursor *cursor);

/* Skips comments too. False if there was no white space. */
bool sm_css_skip_space(sm_css_cursor *cursor);

/* The code point of the hexadecimal digits that follow a backslash. */
uint32_t sm_css_hex_escape(sm_css_cursor *cursor);

/* These two undo escapes, and give an absent slice if something else comes next. */
sm_str sm_css_identifier(sm_css_cursor *cursor);
sm_str sm_css_string(sm_css_cursor *cursor);

/* The An+B notation. */
void sm_css_formula(sm_css_cursor *cursor, sm_css_position *position);

#endif
