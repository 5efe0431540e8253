/* A walk over an element of gumbo's in document order, which needs no stack. */
#ifndef SM_CSS_WALK_H
#define SM_CSS_WALK_H

#include <gumbo.h>

/* It meets each element on entering and on leaving, and text once. */
typedef struct sm_css_walk {
    const GumboNode *root;
    const GumboNode *node;
    bool is_leaving;
} sm_css_walk;

static inline sm_css_walk sm_css_walk_from(const GumboNode *root)
{
    return (sm_css_walk){.root = root, .node = root};
}

static inline bool sm_css_is_element(const GumboNode *node)
{
    return node->type == GUMBO_NODE_ELEMENT || node->type == GUMBO_NODE_TEMPLATE;
}

/* False once the root has been left. A template's content is no part of the document. */
static inline bool sm_css_advance(sm_css_walk *at)
{
    const GumboNode *node = at->node;
    if (sm_css_is_element(node) && !at->is_leaving) {
        if (node->type == GUMBO_NODE_ELEMENT && node->v.element.children.length)
            at->node = node->v.element.children.data[0];
        else
            at->is_leaving = true;
        return true;
    }
    if (node == at->root)
        return false;
    const GumboVector *siblings = &node->parent->v.element.children;
    size_t next = node->index_within_parent + 1;
    at->is_leaving = next >= siblings->length;
    at->node = at->is_leaving ? node->parent : siblings->data[next];
    return true;
}

#endif
