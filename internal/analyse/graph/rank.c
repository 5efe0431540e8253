/*
 * PageRank by Gauss-Seidel sweeps: a node's new rank serves the rest of the same sweep, which
 * about halves their number. As in igraph and networkx, a page without links passes its rank to
 * every page. The total drifts during a sweep; scaling it back to 1 removes the slowest error.
 */
#include <math.h>
#include <stdlib.h>

#include "analyse/graph/layout.h"
#include "base/error.h"

#define DAMPING   0.85
#define TOLERANCE 1e-8 /* on the sum of all changes in one sweep */

enum {
    MAX_SWEEPS = 200 /* DAMPING to this power is far below TOLERANCE */
};

typedef struct ranking {
    const sm_graph *graph;
    uint32_t node_count;
    uint32_t page_count;
    bool *ranked;
    uint32_t *degree; /* edges to ranked nodes */
    double *share;    /* what a node passes along each of them */
    double *rank;
} ranking;

static void count_degrees(ranking *state)
{
    for (sm_node_id id = 0; id < state->node_count; id++) {
        const sm_node *node = sm_graph_node(state->graph, id);
        state->ranked[id] = sm_graph_is_ranked(state->graph, id);
        state->page_count += state->ranked[id];
        state->degree[id] = node->edge_count;
        state->rank[id] = state->ranked[id];
    }
    for (sm_node_id id = 0; id < state->node_count; id++) {
        sm_node_list sources = sm_graph_in(state->graph, id);
        for (size_t i = 0; !state->ranked[id] && i < sources.count; i++)
            state->degree[sources.ids[i]]--;
    }
}

static void set_rank(ranking *state, sm_node_id id, double rank)
{
    state->rank[id] = rank;
    state->share[id] = state->degree[id] ? rank / state->degree[id] : 0;
}

/* Scales the ranks to a total of 1, and returns what every page gets without a link. */
static double normalise(ranking *state)
{
    double total = 0;
    double dead_ends = 0;
    for (sm_node_id id = 0; id < state->node_count; id++) {
        total += state->rank[id];
        dead_ends += state->degree[id] ? 0 : state->rank[id];
    }
    for (sm_node_id id = 0; id < state->node_count; id++)
        set_rank(state, id, state->rank[id] / total);
    return (1 - DAMPING + DAMPING * dead_ends / total) / state->page_count;
}

static double next_rank(const ranking *state, sm_node_id id, double base)
{
    sm_node_list sources = sm_graph_in(state->graph, id);
    double sum = 0;
    for (size_t i = 0; i < sources.count; i++)
        sum += state->share[sources.ids[i]];
    return base + DAMPING * sum;
}

static double sweep(ranking *state, double base)
{
    double change = 0;
    for (sm_node_id id = 0; id < state->node_count; id++) {
        if (!state->ranked[id])
            continue;
        double rank = next_rank(state, id, base);
        change += fabs(rank - state->rank[id]);
        set_rank(state, id, rank);
    }
    return change;
}

static void iterate(ranking *state)
{
    double base = normalise(state);
    double change = 1;
    for (int i = 0; i < MAX_SWEEPS && change > TOLERANCE; i++) {
        change = sweep(state, base);
        base = normalise(state);
    }
    /* Once more with the shares held still, so that pages with the same in-links tie exactly. */
    for (sm_node_id id = 0; id < state->node_count; id++) {
        if (state->ranked[id])
            state->rank[id] = next_rank(state, id, base);
    }
}

sm_status sm_graph_compute_ranks(sm_graph *graph, sm_error *error)
{
    if (graph->has_ranks)
        return SM_OK;
    size_t room = (size_t)sm_graph_node_count(graph) + 1;
    ranking state = {
        .graph = graph,
        .node_count = sm_graph_node_count(graph),
        .ranked = calloc(room, sizeof *state.ranked),
        .degree = calloc(room, sizeof *state.degree),
        .share = calloc(room, sizeof *state.share),
        .rank = graph->ranks,
    };
    if (state.ranked && state.degree && state.share) {
        count_degrees(&state);
        if (state.page_count)
            iterate(&state);
        graph->has_ranks = true;
    }
    free(state.ranked);
    free(state.degree);
    free(state.share);
    return graph->has_ranks ? SM_OK : sm_fail_memory(error);
}
