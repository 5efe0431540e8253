/* Finds the name that a mistyped one most likely meant. Start with just `typed` set. */
#ifndef SM_BASE_SUGGEST_H
#define SM_BASE_SUGGEST_H

#include "base/str.h"

typedef struct sm_suggestion {
    sm_str typed;
    const char *best; /* NULL while no name has come close */
    size_t distance;
} sm_suggestion;

/* `name` must outlive the suggestion. Of two that are equally close, the first stays. */
void sm_suggestion_consider(sm_suggestion *suggestion, const char *name);

#endif
