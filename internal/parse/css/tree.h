/*
 * gumbo's tree, laid out as an array in document order. gumbo may abort or take quadratic time, so
 * only a process that can be lost should parse pages from elsewhere.
 */
#ifndef SM_CSS_TREE_H
#define SM_CSS_TREE_H

#include <gumbo.h>

#include "parse/css/outline.h"

/* Memory that is given back all at once. `allocate` aligns for pointers, and never returns NULL. */
typedef struct sm_css_memory {
    void *(*allocate)(void *context, size_t size);
    void *context;
} sm_css_memory;

/* Elements are named by their index. Index 0 is the document, and stands for none. */
typedef struct sm_css_element {
    const GumboNode *node;
    sm_str name;           /* in any letter case */
    sm_str attributes;     /* as written, for sm_tokenizer_attribute */
    size_t offset;         /* of its start tag in the page, if that has attributes */
    size_t targets_before; /* likewise; see sm_markup_tag */
    sm_region region;      /* likewise */
    uint32_t parent;
    uint32_t previous; /* sibling */
    sm_tag tag;
    sm_namespace space;
    bool is_empty;
    bool is_hidden;       /* an ancestor hides its text */
    bool is_preformatted; /* it is a pre, or lies in one */
} sm_css_element;

typedef struct sm_css_tree {
    sm_css_element *elements;
    uint32_t count;           /* with the document */
    uint64_t attribute_bytes; /* more than the page has, where the parser has copied elements */
    bool has_quirks;
    sm_outline *outline;
    sm_css_memory memory;
} sm_css_tree;

/* The part that may abort or take long. It takes no memory but from `memory`. */
const GumboOutput *sm_css_run_gumbo(const sm_outline *outline, sm_css_memory memory);

sm_css_tree sm_css_tree_of(const GumboOutput *output, sm_outline *outline, sm_css_memory memory);

/* Unescapes a slice of the page for the life of the tree, unless `outline->unescaped` fails. */
sm_str sm_css_meaning(const sm_css_tree *tree, sm_str raw, sm_text_kind kind);

/* Absent if there is none. The name may be in any letter case. */
sm_str sm_css_attribute(const sm_css_tree *tree, const sm_css_element *element, sm_str name);

/* Zeroed. */
static inline void *sm_css_allocate(const sm_css_tree *tree, size_t count, size_t size)
{
    return memset(tree->memory.allocate(tree->memory.context, count * size), 0, count * size);
}

#endif
