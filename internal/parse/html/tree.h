/*
 * The stack of open elements of the HTML Standard's tree construction: enough to tell which
 * namespace a tag is in and where an element ends. No nodes are built, and a tag takes constant
 * time however deep it lies.
 *
 * A partial tree lacks the ancestors of its outermost element. It works as a whole one does until
 * a tag's effect depends on them, and then says that it is unsure.
 */
#ifndef SM_HTML_TREE_H
#define SM_HTML_TREE_H

#include "parse/html/tokenizer.h"

enum {
    SM_TREE_MAX_DEPTH = 4096, /* deeper elements become siblings, as in browsers */
    SM_TREE_KINDS = 2 * (SM_TAG_COUNT + 64),
};

/* Elements are named by their depth, from 1. Depth 0 is the root, and stands for none. */
typedef struct sm_open_element {
    sm_str name;
    uint16_t kind;       /* the tag or a hash of the name, and whether it is foreign */
    uint16_t outer_twin; /* the nearest ancestor of the same kind */
    uint8_t space;
    uint8_t admits; /* which start tags are HTML inside it */
    /* The nearest of each sort, this element included. */
    struct {
        uint16_t html;
        uint16_t scope;
        uint16_t special;
        uint16_t item_scope; /* special, but not address, div or p */
    } nearest;
} sm_open_element;

/* A zeroed one is ready for sm_tree_start. */
typedef struct sm_tree {
    unsigned depth;
    bool partial;
    bool unsure;
    uint16_t innermost[SM_TREE_KINDS];
    sm_open_element open[SM_TREE_MAX_DEPTH + 1];
} sm_tree;

void sm_tree_start(sm_tree *tree, bool partial);

/*
 * The first step for a start tag: closes what it closes, and sets its namespace. False if the tag
 * is to be ignored.
 */
bool sm_tree_make_way(sm_tree *tree, sm_token *token);

/* The second step, unless the element is empty. */
void sm_tree_open(sm_tree *tree, sm_str name, const sm_element *element);

/* Handles an end tag. Returns the depth of the element it named, or 0 if it was ignored. */
unsigned sm_tree_close(sm_tree *tree, const sm_token *token);

static inline bool sm_tree_is_in_html(const sm_tree *tree, sm_tag tag)
{
    return tree->innermost[2 * tag];
}

static inline bool sm_tree_is_in_foreign(const sm_tree *tree, sm_tag tag)
{
    return tree->innermost[2 * tag + 1];
}

/* SM_TAG_OTHER also for the root and for foreign elements. One just closed can still be asked. */
static inline sm_tag sm_tree_html_tag(const sm_tree *tree, unsigned depth)
{
    unsigned kind = tree->open[depth].kind;
    return kind % 2 == 0 && kind < 2 * SM_TAG_COUNT ? (sm_tag)(kind / 2) : SM_TAG_OTHER;
}

static inline sm_namespace sm_tree_namespace(const sm_tree *tree)
{
    return tree->open[tree->depth].space;
}

#endif
