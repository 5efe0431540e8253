/* Redirects, and the chains and loops that they form. */
#include "analyse/report/cells.h"
#include "analyse/report/rules.h"
#include "analyse/report/tables.h"
#include "parse/url/url.h"

static sm_node_id next_hop(const sm_graph *graph, sm_node_id id)
{
    return sm_graph_node(graph, id)->redirect;
}

static bool is_redirect(const sm_query *query, sm_node_id id)
{
    const sm_node *node = sm_graph_node(query->graph, id);
    return node->kind == SM_NODE_CRAWLED && node->redirect != SM_NO_NODE;
}

const sm_column sm_redirect_columns[] = {
    {"inLinks", .get = sm_cell_in_links},
    {"status", .get = sm_cell_status},
    {"url", .get = sm_cell_label},
    {"target", .get = sm_cell_redirect, .below = "to"},
    {0},
};

const sm_report_table sm_redirects_table = {
    .name = "redirects",
    .title = "Redirects",
    .kind = SM_TABLE_FACTS,
    .collect = sm_collect_nodes,
    .test = is_redirect,
    .columns = sm_redirect_columns,
};

/* The URL without its scheme, "www." and final slash. */
static sm_str bare_url(const sm_graph *graph, sm_node_id id)
{
    sm_url url;
    if (!sm_url_split(sm_graph_url(graph, id), &url))
        return SM_ABSENT;
    sm_str rest = sm_str_drop(url.text, url.host_start);
    sm_str_skip(&rest, SM_STR("www."));
    return sm_without_final_slash(rest);
}

bool sm_should_be_permanent(const sm_query *query, sm_node_id id)
{
    const sm_node *node = sm_graph_node(query->graph, id);
    return is_redirect(query, id) && !sm_node_moved(node) && !sm_node_failed(node) &&
           sm_str_equal(bare_url(query->graph, id), bare_url(query->graph, node->redirect));
}

/* The targets from `id` on, as `hops`. They stop where a browser would have given up. */
static size_t follow_chain(sm_query *query, sm_node_id id)
{
    query->hops.len = 0;
    size_t count = 0;
    while (count <= SM_MAX_REDIRECT_HOPS && (id = next_hop(query->graph, id)) != SM_NO_NODE) {
        sm_push_node(&query->hops, id);
        count++;
    }
    return count;
}

static bool begins_chain(const sm_query *query, sm_node_id id)
{
    const sm_graph *graph = query->graph;
    if (!is_redirect(query, id) || sm_graph_destination(graph, id) == SM_NO_NODE)
        return false;
    sm_node_list sources = sm_graph_in(graph, id);
    for (size_t i = 0; i < sources.count; i++) {
        if (next_hop(graph, sources.ids[i]) == id)
            return false;
    }
    return true;
}

void sm_collect_chains(sm_query *query)
{
    for (sm_node_id id = 0, count = sm_graph_node_count(query->graph); id < count; id++) {
        size_t hops = begins_chain(query, id) ? follow_chain(query, id) : 0;
        if (hops > 1)
            sm_query_add_node(query, id, (double)hops);
    }
}

static sm_cell chain_cell(sm_query *query, const sm_row *row)
{
    follow_chain(query, row->key);
    return sm_urls_cell(sm_node_list_of(&query->hops));
}

static sm_cell final_status_cell(sm_query *query, const sm_row *row)
{
    return sm_cell_status(query, &(sm_row){.key = sm_graph_destination(query->graph, row->key)});
}

const sm_column sm_chain_columns[] = {
    {"hops", .get = sm_cell_weight},
    {"finalStatus", .get = final_status_cell},
    {"url", .get = sm_cell_label},
    {"chain", .get = chain_cell, .below = "to"},
    {0},
};

/* Once round the loop that `first` is on, as `hops`. */
static sm_node_list follow_loop(sm_query *query, sm_node_id first)
{
    query->hops.len = 0;
    sm_node_id id = first;
    do {
        id = next_hop(query->graph, id);
        sm_push_node(&query->hops, id);
    } while (id != first);
    return sm_node_list_of(&query->hops);
}

/* A loop goes by its first URL in byte order. */
static void add_loop(sm_query *query, sm_node_id member)
{
    const sm_graph *graph = query->graph;
    sm_node_list loop = follow_loop(query, member);
    for (size_t i = 0; i < loop.count; i++) {
        if (sm_str_compare(sm_graph_url(graph, loop.ids[i]), sm_graph_url(graph, member)) < 0)
            member = loop.ids[i];
    }
    sm_query_add_node(query, member, (double)loop.count);
}

/* A walk that comes upon its own steps has found a new loop. */
void sm_collect_loops(sm_query *query)
{
    const sm_graph *graph = query->graph;
    sm_query_clear_marks(query);
    for (sm_node_id walk = 0, count = sm_graph_node_count(graph); walk < count; walk++) {
        if (sm_graph_destination(graph, walk) != SM_NO_NODE)
            continue;
        sm_node_id id = walk;
        for (; sm_query_mark(query, id); id = next_hop(graph, id))
            query->members[id] = walk;
        if (query->members[id] == walk)
            add_loop(query, id);
    }
}

static sm_cell loop_cell(sm_query *query, const sm_row *row)
{
    return sm_urls_cell(follow_loop(query, row->key));
}

const sm_column sm_loop_columns[] = {
    {"hops", .get = sm_cell_weight},
    {"url", .get = sm_cell_label},
    {"chain", .get = loop_cell, .below = "to"},
    {0},
};
