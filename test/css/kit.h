/* Parses a page in this process, for pages that gumbo is known to survive. */
#ifndef TEST_CSS_KIT_H
#define TEST_CSS_KIT_H

#include <stdlib.h>

#include "css/match.h"

static inline void *allocate_or_abort(void *arena, size_t size)
{
    void *room = sm_arena_alloc(arena, 1, size);
    if (!room)
        abort();
    return room;
}

static inline sm_css_tree parse_page(sm_str html, sm_arena *arena)
{
    sm_name_index tags;
    sm_name_index_init(&tags, sm_tag_names, SM_TAG_COUNT);
    return sm_css_tree_parse(html, &tags, (sm_css_memory){allocate_or_abort, arena});
}

#endif
