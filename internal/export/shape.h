/*
 * A link graph as the graph options reshape it. Each vertex stands for one or more of the graph's
 * nodes, and vertices are numbered in the order of their URLs. Edges are not stored again: they are
 * worked out vertex by vertex.
 */
#ifndef SM_EXPORT_SHAPE_H
#define SM_EXPORT_SHAPE_H

#include "analyse/graph/graph.h"
#include "sitemapper/format.h"

typedef struct sm_vertex {
    sm_str url;
    const char *kind;
    sm_node_id node; /* SM_NO_NODE for a folder or another site as a whole */
    uint32_t urls;   /* how many it stands for */
    uint32_t clicks; /* or SM_UNREACHABLE */
    double rank;
    double importance;                     /* for --top */
    const struct sm_shape_member *members; /* `urls` of them */
} sm_vertex;

typedef struct sm_edge {
    uint32_t source;
    uint32_t target;
    uint32_t weight; /* how many links it stands for */
    bool redirect;
} sm_edge;

typedef struct sm_shape {
    sm_vertex *vertices;
    uint32_t vertex_count;

    const sm_graph *graph;
    const sm_format_options *options;
    size_t navigation_links; /* a node with so many links to it is navigation */
    struct sm_shape_member *members;
    uint32_t member_count;
    uint32_t *vertex_of; /* by node */
    sm_edge *edges;      /* of the vertex last asked about */
    uint32_t *edge_to;   /* by vertex: an index into `edges`, perhaps left from an earlier one */
} sm_shape;

/* `graph`, with its ranks, and `options` must outlive it. Call sm_shape_deinit in either case. */
sm_status sm_shape_init(sm_shape *shape, const sm_graph *graph, const sm_format_options *options,
                        sm_error *error);
void sm_shape_deinit(sm_shape *shape);

/* The edges from a vertex: distinct, and none to itself. Valid until the next call. */
const sm_edge *sm_shape_edges(sm_shape *shape, uint32_t index, size_t *count);

#endif
