/*
 * Nine tags in ten say nothing about a page's links. Skimming passes over them unread: it finds
 * the next '<' that looks interesting, and then looks back to prove that no tag encloses it.
 */
#ifndef SM_HTML_SKIM_H
#define SM_HTML_SKIM_H

#include "base/str.h"

/* By the low five bits, which letter case leaves alone, of the three bytes after a '<'. */
typedef struct sm_skim_filter {
    uint32_t thirds[32][32];
} sm_skim_filter;

void sm_skim_filter_init(sm_skim_filter *filter);

/* The first '<' that may open a comment, CDATA, or a sought or raw element; or `end`. */
const char *sm_skim_find(const sm_skim_filter *filter, const char *at, const char *end);

/* What is known of one source, ahead of the tokenizer. */
typedef struct sm_skim_sight {
    const char *end;
    const char *apostrophe; /* the next, or `end`; out of date once the tokenizer has passed it */
} sm_skim_sight;

sm_skim_sight sm_skim_sight_of(const char *at, const char *end);

/*
 * Whether a tokenizer that is between tokens at `from` is sure to be so at `stop`, the result of
 * sm_skim_find. `from` never goes back.
 */
bool sm_skim_is_safe(sm_skim_sight *sight, const char *from, const char *stop);

#endif
