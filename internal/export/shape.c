#include "export/shape.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/str.h"

#define NO_VERTEX UINT32_MAX

enum {
    /* On fewer pages than this, a link is not navigation however small the site. */
    NAVIGATION_MIN_PAGES = 5
};

/* A node, and the key of the vertex that it belongs to. */
typedef struct sm_shape_member {
    sm_str key;
    sm_node_id node;
} member;

static bool is_shown(const sm_shape *shape, sm_node_id id)
{
    const sm_node *node = sm_graph_node(shape->graph, id);
    if (node->kind == SM_NODE_EXTERNAL && !shape->options->external)
        return false;
    return node->recorded ? !sm_graph_is_asset(shape->graph, id)
                          : sm_graph_in(shape->graph, id).count > 0;
}

/* The node that takes this one's place. A loop stays, as does a redirect to a node that is not
 * shown. */
static sm_node_id representative(const sm_shape *shape, sm_node_id id)
{
    sm_node_id end =
        shape->options->collapse_redirects ? sm_graph_destination(shape->graph, id) : id;
    return end != SM_NO_NODE && is_shown(shape, end) ? end : id;
}

static sm_str key_of(const sm_shape *shape, sm_node_id id)
{
    if (!shape->options->group_folders)
        return sm_graph_url(shape->graph, id);
    bool external = sm_graph_node(shape->graph, id)->kind == SM_NODE_EXTERNAL;
    return sm_graph_folder(shape->graph, id,
                           external ? 0 : (uint64_t)shape->options->group_folders);
}

static int compare_members(const void *a, const void *b)
{
    const member *first = a;
    const member *second = b;
    int order = sm_str_compare(first->key, second->key);
    return order ? order : (first->node > second->node) - (first->node < second->node);
}

static void list_members(sm_shape *shape)
{
    for (sm_node_id id = 0; id < sm_graph_node_count(shape->graph); id++) {
        if (is_shown(shape, id))
            shape->members[shape->member_count++] =
                (member){key_of(shape, representative(shape, id)), id};
    }
    qsort(shape->members, shape->member_count, sizeof *shape->members, compare_members);
}

/* A node that was not crawled has no rank, and so goes by what its links would pass on. */
static double importance_of(const sm_graph *graph, sm_node_id id)
{
    if (sm_graph_node(graph, id)->kind == SM_NODE_CRAWLED)
        return sm_graph_rank(graph, id);
    double sum = 0;
    sm_node_list sources = sm_graph_in(graph, id);
    for (size_t i = 0; i < sources.count; i++)
        sum +=
            sm_graph_rank(graph, sources.ids[i]) / sm_graph_node(graph, sources.ids[i])->edge_count;
    return sum;
}

static void join(const sm_shape *shape, sm_vertex *into, sm_node_id id)
{
    into->urls++;
    /* A collapsed redirect has already passed its rank on. */
    if (representative(shape, id) != id)
        return;
    sm_node_kind kind = sm_graph_node(shape->graph, id)->kind;
    bool grouped = shape->options->group_folders > 0;
    into->node = grouped ? SM_NO_NODE : id;
    into->kind = grouped && kind != SM_NODE_EXTERNAL ? "folder" : sm_node_kind_name(kind);
    into->clicks = SM_MIN(into->clicks, sm_graph_clicks(shape->graph, id));
    into->rank += sm_graph_rank(shape->graph, id);
    if (shape->options->top)
        into->importance += importance_of(shape->graph, id);
}

static void gather_vertices(sm_shape *shape)
{
    sm_vertex *last = NULL;
    for (uint32_t i = 0; i < shape->member_count; i++) {
        const member *next = &shape->members[i];
        if (!last || !sm_str_equal(last->url, next->key)) {
            last = &shape->vertices[shape->vertex_count++];
            *last = (sm_vertex){.url = next->key, .clicks = SM_UNREACHABLE, .members = next};
        }
        join(shape, last, next->node);
    }
}

static int compare_by_url(const void *a, const void *b)
{
    return sm_str_compare(((const sm_vertex *)a)->url, ((const sm_vertex *)b)->url);
}

static int compare_by_importance(const void *a, const void *b)
{
    double first = ((const sm_vertex *)a)->importance;
    double second = ((const sm_vertex *)b)->importance;
    return first == second ? compare_by_url(a, b) : first > second ? -1 : 1;
}

static void keep_top(sm_shape *shape)
{
    if (shape->options->top <= 0 || shape->options->top >= shape->vertex_count)
        return;
    qsort(shape->vertices, shape->vertex_count, sizeof *shape->vertices, compare_by_importance);
    shape->vertex_count = (uint32_t)shape->options->top;
    qsort(shape->vertices, shape->vertex_count, sizeof *shape->vertices, compare_by_url);
}

static void map_nodes(sm_shape *shape)
{
    for (sm_node_id id = 0; id < sm_graph_node_count(shape->graph); id++)
        shape->vertex_of[id] = NO_VERTEX;
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        for (uint32_t j = 0; j < shape->vertices[i].urls; j++)
            shape->vertex_of[shape->vertices[i].members[j].node] = i;
    }
}

/* More than half of the pages that have links. */
static size_t count_navigation_links(const sm_graph *graph)
{
    size_t pages = 0;
    for (sm_node_id id = 0; id < sm_graph_node_count(graph); id++) {
        const sm_node *node = sm_graph_node(graph, id);
        pages += node->edge_count && node->redirect == SM_NO_NODE;
    }
    return SM_MAX(pages / 2 + 1, (size_t)NAVIGATION_MIN_PAGES);
}

sm_status sm_shape_init(sm_shape *shape, const sm_graph *graph, const sm_format_options *options,
                        sm_error *error)
{
    size_t room = (size_t)sm_graph_node_count(graph) + 1;
    *shape = (sm_shape){
        .graph = graph,
        .options = options,
        .navigation_links = count_navigation_links(graph),
        .members = calloc(room, sizeof *shape->members),
        .vertices = calloc(room, sizeof *shape->vertices),
        .vertex_of = calloc(room, sizeof *shape->vertex_of),
        .edges = calloc(room, sizeof *shape->edges),
        .edge_to = calloc(room, sizeof *shape->edge_to),
    };
    if (!shape->members || !shape->vertices || !shape->vertex_of || !shape->edges ||
        !shape->edge_to)
        return sm_fail_memory(error);
    list_members(shape);
    gather_vertices(shape);
    keep_top(shape);
    map_nodes(shape);
    return SM_OK;
}

void sm_shape_deinit(sm_shape *shape)
{
    free(shape->members);
    free(shape->vertices);
    free(shape->vertex_of);
    free(shape->edges);
    free(shape->edge_to);
}

/*
 * A site with no landmarks has its menus in the content, so there too a link that most pages have
 * is navigation. The link on the shortest way from the start stays, or the graph would fall apart.
 */
static bool is_dropped(const sm_shape *shape, sm_node_id from, uint32_t index, sm_node_id to)
{
    const sm_graph *graph = shape->graph;
    bool in_content = sm_graph_edge_is_content(graph, from, index);
    if (shape->options->content_links && !in_content)
        return true;
    if (!shape->options->drop_navigation)
        return false;
    size_t alike = in_content ? sm_graph_content_in_count(graph, to) : sm_graph_in(graph, to).count;
    return alike >= shape->navigation_links && sm_graph_previous(graph, to) != from;
}

/* Adds the links of one member to the `count` edges so far, and returns the new count. */
static size_t add_edges(sm_shape *shape, uint32_t source, sm_node_id from, size_t count)
{
    bool redirect = sm_graph_node(shape->graph, from)->redirect != SM_NO_NODE;
    sm_targets links = sm_graph_out(shape->graph, from);
    for (sm_node_id to, index = 0; sm_targets_next(&links, &to); index++) {
        uint32_t target = shape->vertex_of[to];
        if (target == NO_VERTEX || target == source ||
            (!redirect && is_dropped(shape, from, index, to)))
            continue;
        uint32_t *at = &shape->edge_to[target];
        if (*at >= count || shape->edges[*at].target != target) {
            *at = (uint32_t)count++;
            shape->edges[*at] = (sm_edge){source, target, .redirect = true};
        }
        shape->edges[*at].weight++;
        shape->edges[*at].redirect &= redirect;
    }
    return count;
}

const sm_edge *sm_shape_edges(sm_shape *shape, uint32_t index, size_t *count)
{
    const sm_vertex *source = &shape->vertices[index];
    *count = 0;
    for (uint32_t i = 0; i < source->urls; i++)
        *count = add_edges(shape, index, source->members[i].node, *count);
    return shape->edges;
}
