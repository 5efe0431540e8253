/* Parses a page in this process, for pages that gumbo is known to survive. */
#ifndef TEST_CSS_KIT_H
#define TEST_CSS_KIT_H

#include <stdlib.h>

#include "parse/css/match.h"

static inline void *allocate_or_abort(void *arena, size_t size)
{
    void *room = sm_arena_alloc(arena, 1, size);
    if (!room)
        abort();
    return room;
}

/* The tree lasts until the outline's next page. */
static inline sm_css_tree parse_with(sm_outline *outline, sm_str html, bool is_xhtml,
                                     sm_arena *arena)
{
    if (!sm_outline_make(outline, html, is_xhtml))
        abort();
    sm_css_memory memory = {allocate_or_abort, arena};
    return sm_css_tree_of(sm_css_run_gumbo(outline, memory), outline, memory);
}

/* Prunes nothing. The tree lasts until the next call. */
static inline sm_css_tree parse_page(sm_str html, sm_arena *arena)
{
    static sm_outline outline = {.filter.needs_all = true};
    sm_outline_deinit(&outline);
    sm_outline_init(&outline);
    return parse_with(&outline, html, false, arena);
}

#endif
