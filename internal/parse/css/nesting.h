/*
 * Tracks whether a page is still well nested: gumbo is sure to have the same elements open as the
 * tree has, and no formatting element to reopen. While that holds, most elements can be left out
 * without changing the rest of gumbo's tree. One uncertain tag ends it for the rest of the page.
 */
#ifndef SM_CSS_NESTING_H
#define SM_CSS_NESTING_H

#include "parse/html/tree.h"

enum {
    SM_NESTING_MAX_DEPTH = 256
};

typedef enum sm_nesting_effect {
    SM_NESTING_PLAIN,     /* leaving its element out changes nothing else in the tree */
    SM_NESTING_NEEDED,    /* gumbo must see the tag */
    SM_NESTING_UNCERTAIN, /* gumbo must see it, and every open element, and every later tag */
} sm_nesting_effect;

/* Zeroed at the start of a page. */
typedef struct sm_nesting {
    bool is_over;
    bool is_in_body;
    bool is_in_form; /* which the tree does not track */
    unsigned form_parent;
} sm_nesting;

/* Does sm_tree_prepare, whose result goes to `counts`, and classifies the start tag. */
sm_nesting_effect sm_nesting_prepare(sm_nesting *nesting, sm_tree *tree, sm_token *token,
                                     bool *counts);

/* Does sm_tree_close, and classifies the end tag. */
sm_nesting_effect sm_nesting_close(sm_nesting *nesting, sm_tree *tree, const sm_token *token);

#endif
