#include "analyse/graph/graph.h"

#include <stdlib.h>

#include "analyse/graph/layout.h"
#include "base/error.h"
#include "parse/url/url.h"
#include "store/index/index.h"

/* A node counts as external until something shows otherwise. */
static const sm_node blank_node = {
    .kind = SM_NODE_EXTERNAL,
    .redirect = SM_NO_NODE,
    .canonical = SM_NO_NODE,
    .found_on = SM_NO_NODE,
    .title = SM_NO_TEXT,
    .content_type = SM_NO_TEXT,
    .error_kind = SM_NO_TEXT,
    .error_message = SM_NO_TEXT,
};

sm_status sm_graph_new(sm_graph **out, sm_error *error)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return sm_fail_memory(error);
    (*out)->nodes = SM_URL_TABLE(blank_node);
    return SM_OK;
}

void sm_graph_free(sm_graph *graph)
{
    if (!graph)
        return;
    sm_url_table_deinit(&graph->nodes);
    sm_interner_deinit(&graph->texts);
    sm_buf_deinit(&graph->edges);
    sm_buf_deinit(&graph->starts);
    sm_buf_deinit(&graph->links);
    sm_buf_deinit(&graph->link_ids);
    sm_buf_deinit(&graph->content_ids);
    sm_buf_deinit(&graph->derived);
    free(graph);
}

/* Each array has one more item than there are nodes. The sources follow. */
enum {
    DERIVED_ROW_BYTES = sizeof(uint64_t) + sizeof(double) + 4 * sizeof(uint32_t)
};

static void point_into_derived(sm_graph *graph)
{
    size_t count = (size_t)sm_graph_node_count(graph) + 1;
    graph->first_source = (uint64_t *)graph->derived.data;
    graph->ranks = (double *)(graph->first_source + count);
    graph->content_in_counts = (uint32_t *)(graph->ranks + count);
    graph->destination = graph->content_in_counts + count;
    graph->clicks = graph->destination + count;
    graph->previous = graph->clicks + count;
    graph->sources = graph->previous + count;
}

bool sm_graph_make_derived(sm_graph *graph)
{
    size_t rows = ((size_t)sm_graph_node_count(graph) + 1) * DERIVED_ROW_BYTES;
    graph->derived.len = 0;
    if (!sm_buf_push(&graph->derived, rows + graph->edge_count * sizeof(sm_node_id)))
        return false;
    memset(graph->derived.data, 0, rows);
    point_into_derived(graph);
    return true;
}

void sm_graph_list_arrays(sm_graph *graph, sm_buf **out)
{
    sm_interner *urls = &graph->nodes.urls;
    sm_buf *const arrays[] = {
        &urls->slots,       &urls->entries,        &urls->places,
        &graph->nodes.rows, &graph->texts.entries, &graph->texts.places,
        &graph->edges,      &graph->starts,        &graph->derived,
    };
    memcpy(out, arrays, sizeof arrays);
}

void sm_graph_use_scratch(sm_graph *graph, const char *dir)
{
    sm_index_use_scratch(&graph->texts.slots, dir);
}

void sm_graph_restore(sm_graph *graph, const sm_stats *stats)
{
    sm_interner_recount(&graph->nodes.urls);
    sm_interner_recount(&graph->texts);
    point_into_derived(graph);
    graph->edge_count = graph->first_source[sm_graph_node_count(graph)];
    graph->has_ranks = true;
    graph->stats = *stats;
}

const sm_stats *sm_graph_stats(const sm_graph *graph)
{
    return &graph->stats;
}

sm_node_list sm_graph_starts(const sm_graph *graph)
{
    return sm_node_list_of(&graph->starts);
}

uint32_t sm_graph_node_count(const sm_graph *graph)
{
    return sm_url_table_count(&graph->nodes);
}

const sm_node *sm_graph_node(const sm_graph *graph, sm_node_id id)
{
    return &sm_graph_nodes(graph)[id];
}

sm_str sm_graph_url(const sm_graph *graph, sm_node_id id)
{
    return sm_url_table_url(&graph->nodes, id);
}

sm_node_id sm_graph_find(const sm_graph *graph, sm_str url)
{
    return sm_url_table_find(&graph->nodes, url);
}

sm_str sm_graph_folder(const sm_graph *graph, sm_node_id id, uint64_t levels)
{
    sm_str text = sm_graph_url(graph, id);
    sm_url url;
    if (!sm_url_split(text, &url))
        return text;
    size_t slash = url.path_start;
    for (size_t i = slash + 1; levels && i < url.query_start; i++) {
        if (text.ptr[i] == '/') {
            slash = i;
            levels--;
        }
    }
    return sm_str_take(text, slash + 1);
}

sm_str sm_graph_text(const sm_graph *graph, sm_text_id id)
{
    return sm_interner_text(&graph->texts, id);
}

sm_targets sm_graph_out(const sm_graph *graph, sm_node_id id)
{
    const sm_node *node = sm_graph_node(graph, id);
    return sm_targets_at(&graph->edges, node->edge_offset, node->edge_count);
}

bool sm_graph_edge_is_content(const sm_graph *graph, sm_node_id source, uint32_t index)
{
    return sm_edge_bit(sm_graph_out(graph, source).next, index);
}

uint32_t sm_graph_content_in_count(const sm_graph *graph, sm_node_id id)
{
    return graph->content_in_counts[id];
}

sm_node_list sm_graph_in(const sm_graph *graph, sm_node_id id)
{
    uint64_t first = graph->first_source[id];
    return (sm_node_list){graph->sources + first, graph->first_source[id + 1] - first};
}

bool sm_graph_is_asset(const sm_graph *graph, sm_node_id id)
{
    const sm_node *node = sm_graph_node(graph, id);
    return node->recorded && (!node->html || sm_node_failed(node)) && !node->start &&
           !node->listed && !node->edge_count && !sm_graph_in(graph, id).count;
}

bool sm_graph_is_ranked(const sm_graph *graph, sm_node_id id)
{
    return sm_graph_node(graph, id)->kind == SM_NODE_CRAWLED && !sm_graph_is_asset(graph, id);
}

sm_node_id sm_graph_destination(const sm_graph *graph, sm_node_id id)
{
    return graph->destination[id];
}

uint32_t sm_graph_clicks(const sm_graph *graph, sm_node_id id)
{
    return graph->clicks[id];
}

sm_node_id sm_graph_previous(const sm_graph *graph, sm_node_id id)
{
    return graph->previous[id];
}

double sm_graph_rank(const sm_graph *graph, sm_node_id id)
{
    return graph->has_ranks ? graph->ranks[id] : 0;
}

const char *sm_node_kind_name(sm_node_kind kind)
{
    static const char *const names[] = {
        [SM_NODE_LINKED] = "linked",
        [SM_NODE_CRAWLED] = "crawled",
        [SM_NODE_SKIPPED] = "skipped",
        [SM_NODE_EXTERNAL] = "external",
    };
    return names[kind];
}
