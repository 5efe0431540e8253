/* The site as a search engine meets it: sitemaps, noindex and canonicals. */
#include "analyse/report/cells.h"
#include "analyse/report/rules.h"
#include "analyse/report/tables.h"

static bool has_other_canonical(const sm_graph *graph, sm_node_id id)
{
    sm_node_id canonical = sm_graph_node(graph, id)->canonical;
    return canonical != SM_NO_NODE && canonical != id;
}

/* Where the first start URL leads, or SM_NO_NODE. */
static sm_node_id start_page(const sm_graph *graph)
{
    sm_node_list starts = sm_graph_starts(graph);
    return starts.count ? sm_graph_destination(graph, starts.ids[0]) : SM_NO_NODE;
}

static bool is_noindex(const sm_query *query, sm_node_id id)
{
    const sm_node *node = sm_graph_node(query->graph, id);
    return node->kind == SM_NODE_CRAWLED && node->status == 200 && node->noindex;
}

const sm_report_table sm_noindex_table = {
    .name = "noindex",
    .title = "Noindex pages",
    .kind = SM_TABLE_FACTS,
    .collect = sm_collect_nodes,
    .test = is_noindex,
    .columns = SM_COLUMNS({"inLinks", .get = sm_cell_in_links}, {"url", .get = sm_cell_label}),
};

bool sm_is_closed_start(const sm_query *query, sm_node_id id)
{
    return (is_noindex(query, id) || sm_graph_node(query->graph, id)->skip == SM_SKIP_ROBOTS) &&
           id == start_page(query->graph);
}

bool sm_is_insecure(const sm_query *query, sm_node_id id)
{
    const sm_graph *graph = query->graph;
    return sm_str_starts_with(sm_graph_url(graph, start_page(graph)), SM_STR("https:")) &&
           sm_is_indexable(query, id) &&
           sm_str_starts_with(sm_graph_url(graph, id), SM_STR("http:"));
}

bool sm_is_orphan(const sm_query *query, sm_node_id id)
{
    const sm_node *node = sm_graph_node(query->graph, id);
    return node->listed && node->kind != SM_NODE_EXTERNAL &&
           sm_graph_clicks(query->graph, id) == SM_UNREACHABLE;
}

bool sm_is_unlisted(const sm_query *query, sm_node_id id)
{
    return !sm_graph_node(query->graph, id)->listed && sm_is_indexable(query, id) &&
           !sm_is_archive(query, id);
}

bool sm_is_bad_entry(const sm_query *query, sm_node_id id)
{
    const sm_node *node = sm_graph_node(query->graph, id);
    return node->listed &&
           (sm_node_failed(node) || node->redirect != SM_NO_NODE || node->skip == SM_SKIP_ROBOTS);
}

static sm_cell entry_problem_cell(sm_query *query, const sm_row *row)
{
    const sm_node *node = sm_row_node(query, row);
    if (sm_node_failed(node))
        return sm_text_cell(SM_STR("broken"));
    return sm_text_cell(node->skip ? SM_STR("forbidden by robots.txt") : SM_STR("redirects"));
}

const sm_column sm_bad_entry_columns[] = {
    {"problem", .get = entry_problem_cell},
    {"status", .get = sm_cell_status},
    {"url", .get = sm_cell_label},
    {0},
};

bool sm_has_external_canonical(const sm_query *query, sm_node_id id)
{
    const sm_node *node = sm_graph_node(query->graph, id);
    return node->kind == SM_NODE_CRAWLED && node->status == 200 && !node->noindex &&
           node->canonical != SM_NO_NODE &&
           sm_graph_node(query->graph, node->canonical)->kind == SM_NODE_EXTERNAL;
}

/* The gravest way in which a page contradicts itself, its canonical or the sitemap; or NULL. */
static const char *conflict_of(const sm_graph *graph, sm_node_id id)
{
    const sm_node *node = sm_graph_node(graph, id);
    if (node->kind != SM_NODE_CRAWLED || node->status != 200)
        return NULL;
    if (node->noindex && node->listed)
        return "noindex, yet in the sitemap";
    /* Sites mark print views and the like in both ways at once, and that does no harm. */
    if (node->noindex || !has_other_canonical(graph, id))
        return NULL;
    const sm_node *canonical = sm_graph_node(graph, node->canonical);
    if (sm_graph_is_broken(graph, node->canonical))
        return "canonical is broken";
    if (canonical->redirect != SM_NO_NODE)
        return "canonical redirects";
    if (canonical->noindex)
        return "canonical is noindex";
    if (canonical->skip == SM_SKIP_ROBOTS)
        return "canonical is forbidden by robots.txt";
    if (has_other_canonical(graph, node->canonical))
        return "canonical names another canonical";
    if (canonical->kind == SM_NODE_LINKED && !canonical->listed &&
        !sm_graph_in(graph, node->canonical).count &&
        sm_graph_stats(graph)->ending == SM_END_COMPLETE)
        return "nothing links to the canonical";
    return node->listed ? "not canonical, yet in the sitemap" : NULL;
}

bool sm_has_conflict(const sm_query *query, sm_node_id id)
{
    return conflict_of(query->graph, id) != NULL;
}

static sm_cell conflict_cell(sm_query *query, const sm_row *row)
{
    return sm_text_cell(sm_str_of(conflict_of(query->graph, row->key)));
}

const sm_column sm_conflict_columns[] = {
    {"problem", .get = conflict_cell},
    {"url", .get = sm_cell_label},
    {"canonical", .get = sm_cell_canonical, .below = "canonical"},
    {0},
};
