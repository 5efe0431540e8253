/* How a graph lies in memory, for the files of this part alone. */
#ifndef SM_GRAPH_LAYOUT_H
#define SM_GRAPH_LAYOUT_H

#include "analyse/graph/graph.h"
#include "base/url_table.h"

struct sm_graph {
    sm_url_table nodes; /* of sm_node */
    sm_interner texts;
    sm_buf edges;  /* for each node, a bit for each edge in the content, then the packed targets */
    sm_buf starts; /* sm_node_id */
    sm_buf links;  /* sm_str: the targets of the page being added */
    sm_buf link_ids;    /* sm_node_id: the same, numbered */
    sm_buf content_ids; /* sm_node_id: those that it links to again in the content */
    uint64_t edge_count;
    bool has_ranks;
    sm_stats stats;

    /* Worked out at the end, and indexed by node. They all lie in `derived`. */
    sm_buf derived;
    uint64_t *first_source; /* into `sources`; one more than there are nodes */
    sm_node_id *sources;    /* of every edge, grouped by target */
    uint32_t *content_in_counts;
    sm_node_id *destination;
    uint32_t *clicks;
    sm_node_id *previous;
    double *ranks;
};

static inline sm_node *sm_graph_nodes(const sm_graph *graph)
{
    return (sm_node *)graph->nodes.rows.data;
}

/* The bits run backwards from the first byte of a node's targets. */
static inline bool sm_edge_bit(const uint8_t *targets, uint32_t index)
{
    return *(targets - 1 - index / 8) >> index % 8 & 1;
}

/* The steps that finish a graph. False when memory ran out. */
bool sm_graph_make_derived(sm_graph *graph);
bool sm_graph_find_paths(sm_graph *graph);

#endif
