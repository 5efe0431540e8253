/*
 * The stack of open elements of the HTML Standard's tree construction: enough to tell which
 * namespace a tag is in and where an element ends. No nodes are built. An open element is one word,
 * its state, and the innermost state alone decides what most tags do.
 */
#ifndef SM_HTML_TREE_H
#define SM_HTML_TREE_H

#include "parse/html/tokenizer.h"
#include "sitemapper/page.h"

enum {
    SM_TREE_MAX_DEPTH = 512, /* deeper elements become siblings, as in Chromium */
    SM_TREE_FULL_DEPTH = SM_TREE_MAX_DEPTH - 3, /* a cell can bring two implied parents */
};

/* The fields of a state. */
enum {
    SM_STATE_TAG = 0xFF,
    SM_STATE_SPACE_SHIFT = 8,
    SM_STATE_SPACE = 3 << SM_STATE_SPACE_SHIFT,
    /* Bits 10 to 21 are private to tree.c. */
    SM_STATE_WATCHED = 1 << 22, /* the end tag has no shortcut; the caller may set it too */

    /* Elements inherit these. */
    SM_IN_TEMPLATE = 1 << 23, /* which is no part of the document */
    SM_IN_CODE = 1 << 24,     /* an SVG script or style */
    SM_IN_SECTION = 1 << 25,  /* an article, section or main */
    SM_IN_NOSCRIPT = 1 << 26,
    SM_IN_TOOLTIP = 1 << 27, /* an SVG title or desc */
    SM_STATE_REGION_SHIFT = 28,
    SM_STATE_REGION = 7 << SM_STATE_REGION_SHIFT,

    /* What is recorded of where text stands. An element that changes it is watched. */
    SM_STATE_SETTING = SM_IN_NOSCRIPT | SM_IN_TOOLTIP | SM_STATE_REGION,
};

/* A child's state is `(parent & keep) | set`. */
typedef struct sm_tree_effect {
    uint32_t keep;
    uint32_t set;
} sm_tree_effect;

/*
 * What an HTML tag does when `(state & mask) == want` for the innermost state: it changes the depth
 * by `step` and nothing else. Outside that condition the functions below have to handle it.
 */
typedef struct sm_tree_shortcut {
    uint32_t mask;
    uint32_t want;
    sm_tree_effect effect;
    int8_t step;
    bool closes_same_tag; /* it first closes an innermost element of the same tag, as <li> does */
} sm_tree_shortcut;

/* Elements are named by their depth, from 1. Depth 0 is the root, and stands for none. */
typedef struct sm_tree {
    unsigned depth;
    unsigned deep_searches; /* of the stack, so far */
    uint32_t states[SM_TREE_MAX_DEPTH + 1];
    uint64_t name_hashes[SM_TREE_MAX_DEPTH + 1]; /* of elements with SM_TAG_OTHER */
    sm_str names[SM_TREE_MAX_DEPTH + 1];         /* of those that sm_tree_open opened */
    sm_tree_effect effects[SM_TAG_COUNT];
} sm_tree;

void sm_tree_init(sm_tree *tree);

static inline void sm_tree_start(sm_tree *tree)
{
    tree->depth = 0;
    tree->deep_searches = 0;
}

/*
 * The first step for a start tag: closes what it closes, and sets its namespace. False if the tag
 * is to be ignored.
 */
bool sm_tree_prepare(sm_tree *tree, sm_token *token);

/* The second step, unless the element is empty. */
void sm_tree_open(sm_tree *tree, sm_str name, const sm_element *element);

/* Handles an end tag. Returns the depth of the element it named, or 0 if it was ignored. */
unsigned sm_tree_close(sm_tree *tree, const sm_token *token);

/*
 * Whether a start or end tag is of an SVG shape or group. Icons have many, and in well-formed SVG
 * they change nothing for what follows, so their shortcut leaves them out of the tree.
 */
bool sm_tree_can_omit(const sm_tree *tree, sm_tag tag);

/* False if the tag has none. Shortcuts hold up to SM_TREE_FULL_DEPTH. */
bool sm_tree_find_shortcut(const sm_tree *tree, sm_tag tag, bool is_end, sm_tree_shortcut *out);

/* The depth of the innermost such element, or 0. */
unsigned sm_tree_find_html(const sm_tree *tree, sm_tag tag);

static inline bool sm_tree_is_in_html(const sm_tree *tree, sm_tag tag)
{
    return sm_tree_find_html(tree, tag);
}

static inline uint32_t sm_tree_state(const sm_tree *tree)
{
    return tree->states[tree->depth];
}

static inline sm_region sm_state_region(uint32_t state)
{
    return (sm_region)((state & SM_STATE_REGION) >> SM_STATE_REGION_SHIFT);
}

/* SM_TAG_OTHER also for the root and for foreign elements. One just closed can still be asked. */
static inline sm_tag sm_tree_html_tag(const sm_tree *tree, unsigned depth)
{
    uint32_t state = tree->states[depth];
    return state & SM_STATE_SPACE ? SM_TAG_OTHER : (sm_tag)(state & SM_STATE_TAG);
}

static inline sm_namespace sm_tree_namespace(const sm_tree *tree)
{
    return (sm_namespace)((sm_tree_state(tree) & SM_STATE_SPACE) >> SM_STATE_SPACE_SHIFT);
}

#endif
