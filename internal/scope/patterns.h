/* The patterns of a repeatable option. A zeroed list is empty. */
#ifndef SM_SCOPE_PATTERNS_H
#define SM_SCOPE_PATTERNS_H

#include "base/arena.h"
#include "base/regex.h"

typedef struct sm_patterns {
    pcre2_code **codes;
    size_t count;
} sm_patterns;

/* The list lives in `arena`, and needs sm_patterns_deinit even after a failure. */
sm_status sm_patterns_init(sm_patterns *patterns, sm_list sources, uint32_t flags,
                           const char *option, sm_arena *arena, sm_error *error);
void sm_patterns_deinit(sm_patterns *patterns);

bool sm_patterns_match_any(const sm_patterns *patterns, sm_str text, pcre2_match_data *match);

#endif
