/* Where links lead: to errors, through redirects, and to the one URL that was asked about. */
#include "analyse/report/cells.h"
#include "analyse/report/tables.h"
#include "sitemapper/config.h"

static void push(sm_buf *ids, sm_node_id id)
{
    sm_buf_append(ids, &id, sizeof id);
}

static sm_node_id next_hop(const sm_graph *graph, sm_node_id id)
{
    return sm_graph_node(graph, id)->redirect;
}

static void note_sources(sm_query *query, sm_node_id target)
{
    sm_node_list sources = sm_graph_in(query->graph, target);
    for (size_t i = 0; i < sources.count; i++) {
        sm_node_id id = sources.ids[i];
        const sm_node *source = sm_graph_node(query->graph, id);
        if (!sm_query_mark(query, id))
            continue;
        query->members[id] = target;
        if (source->redirect == SM_NO_NODE)
            push(&query->pages, id);
        else if (!sm_node_failed(source)) /* links to a failed hop end there */
            push(&query->hops, id);
    }
}

/*
 * Finds the redirects that lead to `target`, as `hops`, and the pages that link to it or to them,
 * as `pages`. `members` then has the URL that each page names.
 */
static void find_referrers(sm_query *query, sm_node_id target)
{
    query->pages.len = query->hops.len = 0;
    sm_query_clear_marks(query);
    sm_query_mark(query, target);
    note_sources(query, target);
    for (size_t i = 0; i < sm_node_list_of(&query->hops).count; i++)
        note_sources(query, sm_node_list_of(&query->hops).ids[i]);

    /* An asset that was checked has no edge leading to it. */
    sm_node_id found_on = sm_graph_node(query->graph, target)->found_on;
    if (!query->pages.len && !query->hops.len && found_on != SM_NO_NODE) {
        query->members[found_on] = target;
        push(&query->pages, found_on);
    }
}

static void collect_broken(sm_query *query)
{
    for (sm_node_id id = 0, count = sm_graph_node_count(query->graph); id < count; id++) {
        const sm_node *node = sm_graph_node(query->graph, id);
        if (node->kind != SM_NODE_CRAWLED || !sm_node_failed(node))
            continue;
        find_referrers(query, id);
        sm_query_add_node(query, id, (double)sm_node_list_of(&query->pages).count);
    }
}

static sm_cell via_cell(sm_query *query, const sm_row *row)
{
    find_referrers(query, row->key);
    return sm_urls_cell(sm_node_list_of(&query->hops));
}

static sm_cell linked_from_cell(sm_query *query, const sm_row *row)
{
    find_referrers(query, row->key);
    return sm_pages_cell(query);
}

const sm_table sm_broken_table = {
    .name = "broken",
    .title = "Broken internal links",
    .kind = SM_TABLE_PROBLEMS,
    .collect = collect_broken,
    .columns = {{.name = "links", .get = sm_cell_weight},
                {.name = "status", .get = sm_cell_status},
                {.name = "error", .get = sm_cell_error},
                {.name = "url", .get = sm_cell_label},
                {.name = "via", .get = via_cell, .below = "redirected from"},
                {.name = "linkedFrom", .get = linked_from_cell, .below = "linked from"}},
};

static bool is_redirect(const sm_graph *graph, sm_node_id id)
{
    const sm_node *node = sm_graph_node(graph, id);
    return node->kind == SM_NODE_CRAWLED && node->redirect != SM_NO_NODE;
}

static void collect_redirects(sm_query *query)
{
    sm_collect_nodes(query, is_redirect);
}

const sm_table sm_redirects_table = {
    .name = "redirects",
    .title = "Redirects",
    .kind = SM_TABLE_FACTS,
    .collect = collect_redirects,
    .columns = {{.name = "inLinks", .get = sm_cell_in_links},
                {.name = "status", .get = sm_cell_status},
                {.name = "url", .get = sm_cell_label},
                {.name = "target", .get = sm_cell_redirect, .below = "to"}},
};

/* The targets from `id` on, as `hops`. They stop where a browser would have given up. */
static size_t follow_chain(sm_query *query, sm_node_id id)
{
    query->hops.len = 0;
    size_t count = 0;
    while (count <= SM_MAX_REDIRECT_HOPS && (id = next_hop(query->graph, id)) != SM_NO_NODE) {
        push(&query->hops, id);
        count++;
    }
    return count;
}

static bool begins_chain(const sm_graph *graph, sm_node_id id)
{
    if (!is_redirect(graph, id) || sm_graph_destination(graph, id) == SM_NO_NODE)
        return false;
    sm_node_list sources = sm_graph_in(graph, id);
    for (size_t i = 0; i < sources.count; i++) {
        if (next_hop(graph, sources.ids[i]) == id)
            return false;
    }
    return true;
}

static void collect_chains(sm_query *query)
{
    for (sm_node_id id = 0, count = sm_graph_node_count(query->graph); id < count; id++) {
        size_t hops = begins_chain(query->graph, id) ? follow_chain(query, id) : 0;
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

const sm_table sm_chains_table = {
    .name = "redirect-chains",
    .title = "Redirect chains",
    .kind = SM_TABLE_PROBLEMS,
    .collect = collect_chains,
    .columns = {{.name = "hops", .get = sm_cell_weight},
                {.name = "finalStatus", .get = final_status_cell},
                {.name = "url", .get = sm_cell_label},
                {.name = "chain", .get = chain_cell, .below = "to"}},
};

/* Once round the loop that `first` is on, as `hops`. */
static sm_node_list follow_loop(sm_query *query, sm_node_id first)
{
    query->hops.len = 0;
    sm_node_id id = first;
    do {
        id = next_hop(query->graph, id);
        push(&query->hops, id);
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
static void collect_loops(sm_query *query)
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

const sm_table sm_loops_table = {
    .name = "redirect-loops",
    .title = "Redirect loops",
    .kind = SM_TABLE_PROBLEMS,
    .collect = collect_loops,
    .columns = {{.name = "hops", .get = sm_cell_weight},
                {.name = "url", .get = sm_cell_label},
                {.name = "chain", .get = loop_cell, .below = "to"}},
};

static void collect_subject(sm_query *query)
{
    sm_query_add_node(query, query->subject, 0);
}

static sm_cell state_cell(sm_query *query, const sm_row *row)
{
    return sm_text_cell(sm_str_of(sm_node_kind_name(sm_row_node(query, row)->kind)));
}

const sm_table sm_subject_table = {
    .name = "page",
    .title = "Page",
    .kind = SM_TABLE_FACTS,
    .collect = collect_subject,
    .columns = {{.name = "state", .get = state_cell},
                {.name = "status", .get = sm_cell_status},
                {.name = "pagerank", .get = sm_cell_rank},
                {.name = "url", .get = sm_cell_label},
                {.name = "title", .get = sm_cell_title, .below = "titled"},
                {.name = "redirect", .get = sm_cell_redirect, .below = "redirects to"},
                {.name = "skipped", .get = sm_cell_skip, .below = "skipped for"}},
};

static void collect_path(sm_query *query)
{
    sm_node_id id = query->subject;
    if (sm_graph_clicks(query->graph, id) == SM_UNREACHABLE)
        return;
    for (uint32_t step = 0; id != SM_NO_NODE; id = sm_graph_previous(query->graph, id))
        sm_query_add_node(query, id, step++);
}

const sm_table sm_path_table = {
    .name = "shortest-way",
    .title = "Shortest way from the start",
    .kind = SM_TABLE_FACTS,
    .collect = collect_path,
    .columns = {{.name = "clicks", .get = sm_cell_clicks},
                {.name = "status", .get = sm_cell_status},
                {.name = "url", .get = sm_cell_label}},
};

static void collect_referrers(sm_query *query)
{
    find_referrers(query, query->subject);
    sm_node_list pages = sm_node_list_of(&query->pages);
    for (size_t i = 0; i < pages.count; i++)
        sm_query_add_node(query, pages.ids[i],
                          -(double)sm_graph_clicks(query->graph, pages.ids[i]));
}

static sm_cell named_cell(sm_query *query, const sm_row *row)
{
    sm_node_id named = query->members[row->key];
    return sm_text_cell(named == query->subject ? SM_ABSENT : sm_graph_url(query->graph, named));
}

const sm_table sm_referrers_table = {
    .name = "linked-from",
    .title = "Pages that link here",
    .kind = SM_TABLE_FACTS,
    .collect = collect_referrers,
    .columns = {{.name = "clicks", .get = sm_cell_clicks},
                {.name = "url", .get = sm_cell_label},
                {.name = "via", .get = named_cell, .below = "through the redirect"}},
};
