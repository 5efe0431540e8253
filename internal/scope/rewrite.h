/* The user's --rewrite rules. A zeroed list is empty. */
#ifndef SM_SCOPE_REWRITE_H
#define SM_SCOPE_REWRITE_H

#include "base/regex.h"
#include "parse/url/url.h"

typedef struct sm_rewrites {
    struct sm_rewrite *rules;
    size_t count;
    uint32_t most_groups; /* match data needs room for one more than this */
} sm_rewrites;

/* The list lives in `arena`, and needs sm_rewrites_deinit even after a failure. */
sm_status sm_rewrites_init(sm_rewrites *rewrites, sm_list sources, sm_arena *arena,
                           sm_error *error);
void sm_rewrites_deinit(sm_rewrites *rewrites);

/* Each rule sees what the one before it left. A result that is no http(s) URL changes nothing. */
void sm_rewrites_apply(const sm_rewrites *rewrites, sm_resolved *resolved, pcre2_match_data *match,
                       sm_arena *arena);

#endif
