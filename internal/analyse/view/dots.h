/*
 * The dots of a map. Up to a limit, each crawled URL is one, but for working assets. Beyond it the
 * highest ranked and the most linked broken ones stay, and the rest share one dot for each folder.
 *
 * A map has an entry for each dot and then, as far as there is room, for other URLs: those that
 * were not crawled, and grouped pages that lead to a page with a dot or that it links to.
 */
#ifndef SM_VIEW_DOTS_H
#define SM_VIEW_DOTS_H

#include "analyse/facts/facts.h"

#define SM_NO_DOT UINT32_MAX

typedef struct sm_dot {
    sm_str url;       /* of the page or the folder */
    sm_node_id first; /* its node, or the first of them */
    uint32_t grouped; /* pages that share it; 0 for a page's own */
} sm_dot;

typedef struct sm_dots {
    sm_dot *items; /* in order of URL */
    uint32_t count;
    uint32_t *dot_of;   /* by node; SM_NO_DOT if it was not crawled */
    sm_node_id *next;   /* by node: the next in its dot, or SM_NO_NODE */
    uint32_t *entry_of; /* by node; SM_NO_DOT if it has no entry of its own */
    sm_node_id *others; /* the entries after those of the dots */
    uint32_t other_count;
    uint32_t other_room;
    bool is_grouped;
    sm_buf
        room; /* holds `items`, and has space for every node, which a grouped map never touches */
} sm_dots;

/* The graph must have its ranks. Deinitialise `dots` also after a failure. */
sm_status sm_dots_init(sm_dots *dots, const sm_facts *facts, uint64_t group_above, sm_error *error);
void sm_dots_deinit(sm_dots *dots);

#endif
