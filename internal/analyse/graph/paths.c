/* What follows from the edges: who links to a node, where redirects end, and the shortest paths. */
#include <stdlib.h>

#include "analyse/graph/layout.h"

enum {
    PASS_EDGES = 1 << 26,
};

static sm_node_id *unset(sm_node_id *ids, size_t count)
{
    return memset(ids, 0xFF, count * sizeof *ids);
}

/* Fills `first_source` and `content_in_counts`. */
static void count_sources(sm_graph *graph)
{
    uint32_t node_count = sm_graph_node_count(graph);
    uint64_t *counts = graph->first_source;
    for (sm_node_id id = 0; id < node_count; id++) {
        sm_targets out = sm_graph_out(graph, id);
        const uint8_t *first = out.next;
        /* One word holds both counts, so that an edge costs one cache miss. */
        for (sm_node_id target, i = 0; sm_targets_next(&out, &target); i++)
            counts[target] += 1 + ((uint64_t)sm_edge_bit(first, i) << 32);
    }
    uint64_t first = 0;
    for (sm_node_id id = 0; id <= node_count; id++) {
        uint64_t both = counts[id];
        graph->content_in_counts[id] = (uint32_t)(both >> 32);
        graph->first_source[id] = first;
        first += (uint32_t)both;
    }
}

/* For `count` targets from `first` on. Each has a cursor: the place of its next source. */
static void place_sources(sm_graph *graph, sm_node_id first, uint32_t count, uint64_t *cursors)
{
    uint32_t node_count = sm_graph_node_count(graph);
    for (sm_node_id id = 0; id < node_count; id++) {
        sm_targets out = sm_graph_out(graph, id);
        for (sm_node_id target; sm_targets_next(&out, &target);) {
            if (target - first < count)
                graph->sources[cursors[target - first]++] = id;
        }
    }
}

/*
 * The second step of a counting sort. Scattered writes to gigabytes of a mapped file would have the
 * system store each block many times, so a pass takes only as many targets as fill PASS_EDGES.
 */
static bool reverse_edges(sm_graph *graph)
{
    uint32_t node_count = sm_graph_node_count(graph);
    for (uint32_t first = 0, count; first < node_count; first += count) {
        const uint64_t *firsts = graph->first_source + first;
        count = 1;
        while (first + count < node_count && firsts[count] - firsts[0] < PASS_EDGES)
            count++;
        uint64_t *cursors = malloc(count * sizeof *cursors);
        if (!cursors)
            return false;
        place_sources(graph, first, count, memcpy(cursors, firsts, count * sizeof *cursors));
        free(cursors);
    }
    return true;
}

/* No hop is walked more than twice. A walk that meets itself is a loop, and sets nothing. */
static bool follow_redirects(sm_graph *graph)
{
    const sm_node *nodes = sm_graph_nodes(graph);
    uint32_t count = sm_graph_node_count(graph);
    sm_node_id *destination = unset(graph->destination, count);
    bool *walked = calloc((size_t)count + 1, sizeof *walked);
    for (sm_node_id id = 0; walked && id < count; id++) {
        sm_node_id end = id;
        for (; !walked[end] && nodes[end].redirect != SM_NO_NODE; end = nodes[end].redirect)
            walked[end] = true;
        if (nodes[end].redirect == SM_NO_NODE)
            destination[end] = end;
        sm_node_id found = destination[end];
        for (sm_node_id hop = id; found != SM_NO_NODE && hop != end; hop = nodes[hop].redirect)
            destination[hop] = found;
    }
    bool done = walked != NULL;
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

static bool measure_clicks(sm_graph *graph)
{
    uint32_t count = sm_graph_node_count(graph);
    uint32_t *clicks = unset(graph->clicks, count);
    unset(graph->previous, count);
    search state = {.graph = graph, .queue = malloc(((size_t)count + 1) * sizeof *state.queue)};
    if (!state.queue)
        return false;

    sm_node_list starts = sm_graph_starts(graph);
    for (size_t i = 0; i < starts.count; i++)
        reach(&state, starts.ids[i], SM_NO_NODE, 0);
    for (size_t i = 0; i < starts.count; i++)
        graph->previous[starts.ids[i]] = SM_NO_NODE;
    for (size_t next = 0; next < state.queued; next++) {
        sm_node_id id = state.queue[next];
        sm_targets out = sm_graph_out(graph, id);
        for (sm_node_id target; sm_targets_next(&out, &target);) {
            if (clicks[target] == SM_UNREACHABLE)
                reach(&state, target, id, clicks[id] + 1);
        }
    }
    free(state.queue);
    return true;
}

bool sm_graph_find_paths(sm_graph *graph)
{
    count_sources(graph);
    return follow_redirects(graph) && measure_clicks(graph) && reverse_edges(graph);
}
