/* The usual words of error pages that come with status 200, in ten languages. */
#ifndef SM_PAGE_PHRASES_H
#define SM_PAGE_PHRASES_H

#include "base/regex.h"
#include "sitemapper/page.h"

typedef enum sm_phrases_kind {
    SM_PHRASES_NOT_FOUND,
    SM_PHRASES_MAINTENANCE,
} sm_phrases_kind;

/* For one thread at a time. */
typedef struct sm_phrases {
    pcre2_code *code;
    pcre2_match_data *match;
} sm_phrases;

/* sm_phrases_deinit must follow, also after a failure. */
sm_status sm_phrases_init(sm_phrases *phrases, sm_phrases_kind kind, sm_error *error);
void sm_phrases_deinit(sm_phrases *phrases);

bool sm_phrases_are_in(sm_phrases *phrases, sm_str text);

/* Whether it is short, and its title or h1 has one of them. */
bool sm_phrases_head_page(sm_phrases *phrases, const sm_page *page);

#endif
