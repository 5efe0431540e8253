/* The tokens of CSS Syntax Level 3, for style sheets and selectors. They keep their escapes. */
#ifndef SM_CSS_TOKENS_H
#define SM_CSS_TOKENS_H

#include "base/arena.h"

/* Skips comments too. False if there was no white space. */
bool sm_css_skip_space(sm_str *rest);
void sm_css_skip_comments(sm_str *rest);

/* Empty if none comes next. Digits count from the start, so the unit of "5url(" is no function. */
sm_str sm_css_take_name(sm_str *rest);

static inline bool sm_css_starts_string(sm_str text)
{
    return text.len && (text.ptr[0] == '"' || text.ptr[0] == '\'');
}

/* Gives what is between the quotes. Absent if a newline comes before the closing one. */
sm_str sm_css_take_string(sm_str *rest);

/* From after "url(" to its end, where no quote follows. Absent if it is malformed. */
sm_str sm_css_take_bare_url(sm_str *rest);

/* The result is `token` itself or lies in `arena`. */
sm_str sm_css_unescape(sm_str token, sm_arena *arena);

/* `word` is in lower case. */
bool sm_css_name_is(sm_str name, const char *word);

#endif
