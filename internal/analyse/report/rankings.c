/* The crawled URLs in order of one measure or another. */
#include <math.h>

#include "analyse/report/cells.h"
#include "analyse/report/tables.h"

static void collect(sm_query *query)
{
    const sm_graph *graph = query->graph;
    for (sm_node_id id = 0, count = sm_graph_node_count(graph); id < count; id++) {
        double weight =
            sm_graph_node(graph, id)->kind == SM_NODE_CRAWLED ? query->table->weigh(graph, id) : -1;
        if (weight >= 0)
            sm_query_add_node(query, id, weight);
    }
}

/* Rounded, so that equal ranks go by URL and not by the noise in their last digits. */
static double rank_of(const sm_graph *graph, sm_node_id id)
{
    if (sm_graph_is_asset(graph, id))
        return -1;
    return round(sm_graph_rank(graph, id) * sm_graph_node_count(graph) * 1e5);
}

static double in_links_of(const sm_graph *graph, sm_node_id id)
{
    return sm_graph_is_asset(graph, id) ? -1 : (double)sm_graph_in(graph, id).count;
}

static double clicks_of(const sm_graph *graph, sm_node_id id)
{
    uint32_t clicks = sm_graph_clicks(graph, id);
    return clicks == SM_UNREACHABLE ? -1 : (double)clicks;
}

static double ms_of(const sm_graph *graph, sm_node_id id)
{
    return sm_graph_node(graph, id)->ms;
}

static double bytes_of(const sm_graph *graph, sm_node_id id)
{
    /* The cap keeps an absurd announced size within what a double holds exactly. */
    return (double)SM_MIN(sm_graph_node(graph, id)->bytes, UINT64_C(1) << 53);
}

const sm_report_table sm_pagerank_table = {
    .name = "pagerank",
    .title = "Highest PageRank",
    .kind = SM_TABLE_RANKING,
    .collect = collect,
    .weigh = rank_of,
    .columns = SM_COLUMNS({"pagerank", .get = sm_cell_rank}, {"inLinks", .get = sm_cell_in_links},
                          {"clicks", .get = sm_cell_clicks}, {"url", .get = sm_cell_label}),
};

const sm_report_table sm_in_links_table = {
    .name = "in-links",
    .title = "Most linked",
    .kind = SM_TABLE_RANKING,
    .collect = collect,
    .weigh = in_links_of,
    .columns = SM_COLUMNS({"inLinks", .get = sm_cell_weight}, {"url", .get = sm_cell_label}),
};

const sm_report_table sm_deepest_table = {
    .name = "deepest",
    .title = "Most clicks from the start",
    .kind = SM_TABLE_RANKING,
    .collect = collect,
    .weigh = clicks_of,
    .columns = SM_COLUMNS({"clicks", .get = sm_cell_weight}, {"url", .get = sm_cell_label}),
};

const sm_report_table sm_slowest_table = {
    .name = "slowest",
    .title = "Slowest",
    .kind = SM_TABLE_RANKING,
    .collect = collect,
    .weigh = ms_of,
    .columns = SM_COLUMNS({"ms", .get = sm_cell_weight}, {"url", .get = sm_cell_label}),
};

const sm_report_table sm_largest_table = {
    .name = "largest",
    .title = "Largest",
    .kind = SM_TABLE_RANKING,
    .collect = collect,
    .weigh = bytes_of,
    .columns = SM_COLUMNS({"bytes", .get = sm_cell_weight}, {"url", .get = sm_cell_label}),
};
