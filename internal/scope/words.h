/* Reading the pieces of a URL: segments, parameters, and the words in them. */
#ifndef SM_SCOPE_WORDS_H
#define SM_SCOPE_WORDS_H

#include "parse/url/url.h"

/* Whether `word`, in any case, is in a list of lower-case words that ends with NULL. */
bool sm_word_in(sm_str word, const char *const *list);

/* Takes the next run of letters or of digits; empty at the end. Percent escapes only separate. */
sm_str sm_word_next(sm_str *rest);

bool sm_word_is_number(sm_str word);

/* The value of up to eighteen digits; 0 for anything else. */
int64_t sm_word_value(sm_str word);

size_t sm_count_char(sm_str text, char c);

/* For sm_str_cut at '/': the path without its first and final slash; absent for the root. */
static inline sm_str sm_segments_of(const sm_url *url)
{
    sm_str path = sm_str_drop(sm_url_path(url), 1);
    if (path.len == 0)
        return SM_ABSENT;
    return sm_str_take(path, path.len - (path.ptr[path.len - 1] == '/'));
}

static inline sm_str sm_last_segment(const sm_url *url)
{
    sm_str segment = SM_ABSENT;
    for (sm_str rest = sm_segments_of(url); rest.ptr;)
        segment = sm_str_cut(&rest, '/');
    return segment;
}

/* For sm_str_cut at '&': the query without its '?'; absent if there is none. */
static inline sm_str sm_parameters_of(const sm_url *url)
{
    sm_str query = sm_url_query(url);
    return query.len ? sm_str_drop(query, 1) : SM_ABSENT;
}

#endif
