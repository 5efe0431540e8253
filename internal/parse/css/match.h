/* Finds the elements that a selector matches, in time linear in both. */
#ifndef SM_CSS_MATCH_H
#define SM_CSS_MATCH_H

#include "parse/css/selector.h"
#include "parse/css/tree.h"

/* Serves any number of selectors on one tree. Ready once `tree` is set and the rest is zeroed. */
typedef struct sm_css_matcher {
    const sm_css_tree *tree;
    struct sm_css_set *spare_sets;
    struct sm_css_tally *tallies;
} sm_css_matcher;

/* A flag for each element, valid until the next call. */
const bool *sm_css_match(sm_css_matcher *matcher, const sm_css_selector *selector);

#endif
