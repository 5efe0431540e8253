/* What follows from the edges: who links to a node, where redirects end, and the shortest paths. */
#include <stdlib.h>

#include "analyse/graph/layout.h"
#include "base/thread.h"

enum {
    DELAY = 16, /* edges between asking for a place and writing it, so that the misses overlap */
    MANY_EDGES = 1 << 18, /* worth a thread */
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

typedef struct placing {
    sm_graph *graph;
    sm_node_id first; /* of the targets in this pass */
    uint32_t count;
    uint64_t *cursors; /* for each half, by target */
} placing;

/* The lower half of the nodes fill each group from its beginning, and the upper from its end. */
static void place_sources(void *context, size_t worker, size_t is_upper)
{
    (void)worker;
    placing pass = *(const placing *)context;
    sm_graph *graph = pass.graph;
    uint64_t *cursors = pass.cursors + is_upper * pass.count;
    uint32_t count = sm_graph_node_count(graph);
    struct {
        sm_node_id *place;
        sm_node_id source;
    } waiting[DELAY] = {0};
    size_t edge = 0;
    for (uint32_t done = 0; done < (count + is_upper) / 2; done++) {
        sm_node_id id = is_upper ? count - 1 - done : done;
        sm_targets out = sm_graph_out(graph, id);
        for (sm_node_id target; sm_targets_next(&out, &target);) {
            target -= pass.first;
            if (target >= pass.count)
                continue;
            size_t i = edge++ % DELAY;
            if (waiting[i].place)
                *waiting[i].place = waiting[i].source;
            waiting[i].place = &graph->sources[is_upper ? --cursors[target] : cursors[target]++];
            waiting[i].source = id;
            __builtin_prefetch(waiting[i].place, 1);
        }
    }
    for (size_t i = 0; i < DELAY && waiting[i].place; i++)
        *waiting[i].place = waiting[i].source;
}

/*
 * The second step of a counting sort. Scattered writes to gigabytes of a mapped file would have the
 * system store each block many times, so a pass takes only as many targets as fill PASS_EDGES.
 */
static bool reverse_edges(sm_graph *graph, size_t workers)
{
    uint32_t count = sm_graph_node_count(graph);
    for (placing pass = {.graph = graph}; pass.first < count; pass.first += pass.count) {
        const uint64_t *firsts = graph->first_source + pass.first;
        pass.count = 1;
        while (pass.first + pass.count < count && firsts[pass.count] - firsts[0] < PASS_EDGES)
            pass.count++;
        size_t size = pass.count * sizeof *firsts;
        if (!(pass.cursors = malloc(2 * size)))
            return false;
        memcpy(mempcpy(pass.cursors, firsts, size), firsts + 1, size);
        sm_run_tasks(2, workers, place_sources, &pass);
        free(pass.cursors);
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

typedef struct finding {
    sm_graph *graph;
    bool has_paths;
} finding;

static void count_or_walk(void *context, size_t worker, size_t index)
{
    (void)worker;
    finding *self = context;
    if (index)
        count_sources(self->graph);
    else
        self->has_paths = follow_redirects(self->graph) && measure_clicks(self->graph);
}

bool sm_graph_find_paths(sm_graph *graph)
{
    finding self = {.graph = graph};
    size_t workers = graph->edge_count < MANY_EDGES ? 1 : sm_worker_count();
    sm_run_tasks(2, workers, count_or_walk, &self);
    return self.has_paths && reverse_edges(graph, workers);
}
