/*
 * Watches the open elements for as long as a page is tidy: gumbo is sure to have the same ones
 * open, and has no formatting element to open again. In that state most elements do nothing to the
 * tree but add themselves. One doubtful tag ends it for the rest of the page.
 */
#ifndef SM_CSS_TIDY_H
#define SM_CSS_TIDY_H

#include "parse/html/tree.h"

enum {
    SM_TIDY_MAX_DEPTH = 256
};

typedef enum sm_tidy_verdict {
    SM_TIDY_PLAIN,   /* text could stand for its element, and the tree be otherwise the same */
    SM_TIDY_NEEDED,  /* gumbo must see the tag */
    SM_TIDY_DOUBTED, /* gumbo must see it, and every open element, and every later tag */
} sm_tidy_verdict;

/* Zeroed at the start of a page. */
typedef struct sm_tidy {
    bool is_over;
    bool is_in_body;
    bool is_in_form; /* which the tree does not track */
    unsigned form_parent;
} sm_tidy;

/* Does sm_tree_prepare, whose result goes to `counts`, and judges the start tag. */
sm_tidy_verdict sm_tidy_prepare(sm_tidy *tidy, sm_tree *tree, sm_token *token, bool *counts);

/* Does sm_tree_close, and judges the end tag. */
sm_tidy_verdict sm_tidy_close(sm_tidy *tidy, sm_tree *tree, const sm_token *token);

#endif
