/* What follows from the edges: who links to a node, where redirects end, and the shortest ways. */
#include <stdlib.h>

#include "graph/layout.h"

enum {
    LOOK_AHEAD = 16 /* edges, so that the misses of a scattered write overlap */
};

/* One more than asked for, so that an empty graph needs no special case. */
static sm_node_id *new_ids(size_t count)
{
    return malloc((count + 1) * sizeof(sm_node_id));
}

static sm_node_id *new_unset_ids(size_t count)
{
    sm_node_id *ids = new_ids(count);
    return ids ? memset(ids, 0xFF, count * sizeof *ids) : NULL;
}

/* A counting sort. Each group is filled from its end, which leaves `first` at its beginning. */
bool sm_graph_reverse_edges(sm_graph *graph)
{
    uint32_t node_count = sm_graph_node_count(graph);
    uint64_t edge_count = sm_graph_edge_count(graph);
    uint64_t *first = graph->first_source = calloc((size_t)node_count + 1, sizeof *first);
    sm_node_id *sources = graph->sources = new_ids(edge_count);
    if (!first || !sources)
        return false;

    const sm_node_id *targets = (const sm_node_id *)graph->edges.data;
    for (uint64_t edge = 0; edge < edge_count; edge++)
        first[targets[edge]]++;
    for (sm_node_id id = 0; id < node_count; id++)
        first[id + 1] += first[id];
    for (sm_node_id id = node_count; id-- > 0;) {
        const sm_node *node = &sm_graph_nodes(graph)[id];
        for (uint64_t edge = node->first_edge + node->edge_count; edge-- > node->first_edge;) {
            if (edge >= LOOK_AHEAD)
                __builtin_prefetch(sources + first[targets[edge - LOOK_AHEAD]], 1);
            sources[--first[targets[edge]]] = id;
        }
    }
    return true;
}

/* No hop is walked more than twice. A walk that meets itself is a loop, and sets nothing. */
bool sm_graph_follow_redirects(sm_graph *graph)
{
    const sm_node *nodes = sm_graph_nodes(graph);
    uint32_t count = sm_graph_node_count(graph);
    sm_node_id *destination = graph->destination = new_unset_ids(count);
    bool *walked = calloc((size_t)count + 1, sizeof *walked);
    for (sm_node_id id = 0; destination && walked && id < count; id++) {
        sm_node_id end = id;
        for (; !walked[end] && nodes[end].redirect != SM_NO_NODE; end = nodes[end].redirect)
            walked[end] = true;
        if (nodes[end].redirect == SM_NO_NODE)
            destination[end] = end;
        sm_node_id found = destination[end];
        for (sm_node_id hop = id; found != SM_NO_NODE && hop != end; hop = nodes[hop].redirect)
            destination[hop] = found;
    }
    bool done = destination && walked;
    free(walked);
    return done;
}

typedef struct search {
    sm_graph *graph;
    sm_node_id *queue;
    size_t queued;
} search;

/* Whatever a node redirects to is reached with it, so the queue stays in order of clicks. */
static void reach(search *state, sm_node_id id, sm_node_id previous, uint32_t clicks)
{
    sm_graph *graph = state->graph;
    while (id != SM_NO_NODE && graph->clicks[id] == SM_UNREACHABLE) {
        graph->clicks[id] = clicks;
        graph->previous[id] = previous;
        state->queue[state->queued++] = id;
        previous = id;
        id = sm_graph_nodes(graph)[id].redirect;
    }
}

bool sm_graph_measure_clicks(sm_graph *graph)
{
    uint32_t count = sm_graph_node_count(graph);
    uint32_t *clicks = graph->clicks = new_unset_ids(count);
    graph->previous = new_unset_ids(count);
    search state = {.graph = graph, .queue = clicks && graph->previous ? new_ids(count) : NULL};
    if (!state.queue)
        return false;

    sm_node_list starts = sm_graph_starts(graph);
    for (size_t i = 0; i < starts.count; i++)
        reach(&state, starts.ids[i], SM_NO_NODE, 0);
    for (size_t i = 0; i < starts.count; i++)
        graph->previous[starts.ids[i]] = SM_NO_NODE;
    for (size_t next = 0; next < state.queued; next++) {
        sm_node_id id = state.queue[next];
        sm_node_list out = sm_graph_out(graph, id);
        for (size_t i = 0; i < out.count; i++) {
            if (clicks[out.ids[i]] == SM_UNREACHABLE)
                reach(&state, out.ids[i], id, clicks[id] + 1);
        }
    }
    free(state.queue);
    return true;
}
