/* What parsing and matching share. */
#ifndef SM_REDIRECTS_SYNTAX_H
#define SM_REDIRECTS_SYNTAX_H

#include "base/str.h"

/* Removes the next field from `line`. Empty at the end, and at a comment. */
static inline sm_str sm_redirect_field(sm_str *line)
{
    *line = sm_str_trim(*line);
    return sm_str_remove_before(line, sm_str_starts_with(*line, SM_STR("#")) ? "#" : SM_SPACES);
}

/* Byte order, but for the letter case of percent-escapes. */
static inline int sm_compare_paths(sm_str a, sm_str b)
{
    for (size_t i = 0, escape_end = 0; i < a.len && i < b.len; i++) {
        int order =
            i < escape_end ? sm_to_lower(a.ptr[i]) - sm_to_lower(b.ptr[i]) : a.ptr[i] - b.ptr[i];
        if (order)
            return order;
        if (a.ptr[i] == '%')
            escape_end = i + 3;
    }
    return (a.len > b.len) - (a.len < b.len);
}

#endif
