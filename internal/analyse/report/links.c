/* Where links lead: to errors, through redirects, and to the one URL that was asked about. */
#include "analyse/report/cells.h"
#include "analyse/report/rules.h"
#include "analyse/report/tables.h"

static void note_sources(sm_query *query, sm_node_id target)
{
    sm_node_list sources = sm_graph_in(query->graph, target);
    for (size_t i = 0; i < sources.count; i++) {
        sm_node_id id = sources.ids[i];
        if (!sm_query_mark(query, id))
            continue;
        query->members[id] = target;
        if (sm_graph_destination(query->graph, id) == id)
            sm_push_node(&query->pages, id);
        else if (!sm_node_failed(
                     sm_graph_node(query->graph, id))) /* links to a failed hop end there */
            sm_push_node(&query->hops, id);
    }
}

/* Finds the pages that link to `target` itself, as `pages`, and the redirects to it, as `hops`. */
static void find_sources(sm_query *query, sm_node_id target)
{
    query->pages.len = query->hops.len = 0;
    sm_query_clear_marks(query);
    sm_query_mark(query, target);
    note_sources(query, target);
}

/* The same through any number of redirects. `members` then has the URL that each page names. */
static void find_links(sm_query *query, sm_node_id target)
{
    find_sources(query, target);
    for (size_t i = 0; i < sm_node_list_of(&query->hops).count; i++)
        note_sources(query, sm_node_list_of(&query->hops).ids[i]);
}

/* No edge leads to an asset, a canonical or an alternate, so this adds where it was found. */
static void find_referrers(sm_query *query, sm_node_id target)
{
    find_links(query, target);
    sm_node_id found_on = sm_graph_node(query->graph, target)->found_on;
    if (!query->pages.len && !query->hops.len && found_on != SM_NO_NODE) {
        query->members[found_on] = target;
        sm_push_node(&query->pages, found_on);
    }
}

/* What pages only load, and do not link to, is among the broken assets. */
void sm_collect_broken(sm_query *query)
{
    sm_node_kind kind = query->table->node_kind;
    for (sm_node_id id = 0, count = sm_graph_node_count(query->graph); id < count; id++) {
        if (sm_graph_node(query->graph, id)->kind != kind || !sm_graph_is_broken(query->graph, id))
            continue;
        find_links(query, id);
        if (!query->pages.len && sm_facts_names(query->facts, SM_NOTE_BROKEN_ASSET, SM_NO_NODE, id))
            continue;
        find_referrers(query, id);
        sm_drop_copies(query);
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
    sm_drop_copies(query);
    return sm_pages_cell(query);
}

static const sm_note *link_on(const sm_query *query, sm_node_id page)
{
    return sm_facts_find_note(query->facts, SM_NOTE_LINK, query->members[page], page);
}

static sm_cell link_text_cell(const sm_query *query, sm_node_id page)
{
    const sm_note *link = link_on(query, page);
    return sm_text_cell(link ? sm_interner_text(&query->facts->texts, link->detail) : SM_ABSENT);
}

static sm_cell link_region_cell(const sm_query *query, sm_node_id page)
{
    const sm_note *link = link_on(query, page);
    return sm_text_cell(link && link->region ? sm_str_of(sm_region_name(link->region)) : SM_ABSENT);
}

const sm_column sm_broken_columns[] = {
    {"links", .get = sm_cell_weight},
    {"status", .get = sm_cell_status},
    {"error", .get = sm_cell_error},
    {"url", .get = sm_cell_label},
    {"via", .get = via_cell, .below = "redirected from"},
    {"linkedFrom", .get = linked_from_cell, .below = "linked from"},
    {"text", .get_for_url = link_text_cell},
    {"region", .get_for_url = link_region_cell},
    {0},
};

/* A temporary redirect, as to a login, is normal; one that ends in an error is a broken link. */
void sm_collect_links_to_redirects(sm_query *query)
{
    const sm_graph *graph = query->graph;
    for (sm_node_id id = 0, count = sm_graph_node_count(graph); id < count; id++) {
        const sm_node *node = sm_graph_node(graph, id);
        if (node->kind != SM_NODE_CRAWLED || !sm_node_moved(node))
            continue;
        sm_node_id end = sm_graph_destination(graph, id);
        find_sources(query, id);
        sm_drop_copies(query);
        if (query->pages.len && end != SM_NO_NODE && !sm_graph_is_broken(graph, end))
            sm_query_add_node(query, id, (double)sm_node_list_of(&query->pages).count);
    }
}

static sm_cell sources_cell(sm_query *query, const sm_row *row)
{
    find_sources(query, row->key);
    sm_drop_copies(query);
    return sm_pages_cell(query);
}

const sm_column sm_links_to_redirects_columns[] = {
    {"links", .get = sm_cell_weight},
    {"url", .get = sm_cell_label},
    {"target", .get = sm_cell_redirect, .below = "to"},
    {"linkedFrom", .get = sources_cell, .below = "linked from"},
    {"text", .get_for_url = link_text_cell},
    {"region", .get_for_url = link_region_cell},
    {0},
};

static void collect_subject(sm_query *query)
{
    sm_query_add_node(query, query->subject, 0);
}

static sm_cell state_cell(sm_query *query, const sm_row *row)
{
    return sm_text_cell(sm_str_of(sm_node_kind_name(sm_row_node(query, row)->kind)));
}

const sm_report_table sm_subject_table = {
    .name = "page",
    .title = "Page",
    .kind = SM_TABLE_FACTS,
    .collect = collect_subject,
    .columns = SM_COLUMNS({"state", .get = state_cell}, {"status", .get = sm_cell_status},
                          {"pagerank", .get = sm_cell_rank}, {"url", .get = sm_cell_label},
                          {"title", .get = sm_cell_title, .below = "titled"},
                          {"redirect", .get = sm_cell_redirect, .below = "redirects to"},
                          {"skipped", .get = sm_cell_skip, .below = "skipped for"}),
};

static void collect_path(sm_query *query)
{
    sm_node_id id = query->subject;
    if (sm_graph_clicks(query->graph, id) == SM_UNREACHABLE)
        return;
    for (uint32_t step = 0; id != SM_NO_NODE; id = sm_graph_previous(query->graph, id))
        sm_query_add_node(query, id, step++);
}

const sm_report_table sm_path_table = {
    .name = "shortest-way",
    .title = "Shortest way from the start",
    .kind = SM_TABLE_FACTS,
    .collect = collect_path,
    .columns = SM_COLUMNS({"clicks", .get = sm_cell_clicks}, {"status", .get = sm_cell_status},
                          {"url", .get = sm_cell_label}),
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

const sm_report_table sm_referrers_table = {
    .name = "linked-from",
    .title = "Pages that link here",
    .kind = SM_TABLE_FACTS,
    .collect = collect_referrers,
    .columns = SM_COLUMNS({"clicks", .get = sm_cell_clicks}, {"url", .get = sm_cell_label},
                          {"via", .get = named_cell, .below = "through the redirect"}),
};
