/*
 * gumbo's tree, laid out as an array in document order. gumbo may abort or take quadratic time, so
 * only a process that can be lost should parse pages from elsewhere.
 */
#ifndef SM_CSS_TREE_H
#define SM_CSS_TREE_H

#include <gumbo.h>

#include "html/names.h"

/* Memory that is given back all at once. `allocate` aligns for pointers, and never returns NULL. */
typedef struct sm_css_memory {
    void *(*allocate)(void *context, size_t size);
    void *context;
} sm_css_memory;

/* Elements are named by their index. Index 0 is the document, and stands for none. */
typedef struct sm_css_element {
    const GumboElement *source;
    sm_str name; /* in any letter case */
    sm_str text; /* white space collapsed and trimmed; a script's or style's as written */
    uint32_t parent;
    uint32_t previous; /* sibling */
    sm_tag tag;
    bool is_empty;
} sm_css_element;

typedef struct sm_css_tree {
    sm_css_element *elements;
    uint32_t count; /* with the document */
    bool has_quirks;
    sm_css_memory memory;
} sm_css_tree;

/* `html` is UTF-8 with no byte order mark, and must outlive the tree. `tags` has sm_tag_names. */
sm_css_tree sm_css_tree_parse(sm_str html, const sm_name_index *tags, sm_css_memory memory);

/* Absent if there is none. As in selectors, `href` does not name SVG's xlink:href. */
sm_str sm_css_attribute(const sm_css_element *element, sm_str name);

/* The same by the name as pages write it, with any prefix. */
sm_str sm_css_qualified_attribute(const sm_css_element *element, sm_str name);

/* Zeroed. */
static inline void *sm_css_allocate(const sm_css_tree *tree, size_t count, size_t size)
{
    return memset(tree->memory.allocate(tree->memory.context, count * size), 0, count * size);
}

#endif
