/* How the URLs divide up: by status, depth, reason for skipping and external host. */
#include "analyse/report/cells.h"
#include "analyse/report/tables.h"
#include "base/url_table.h"
#include "parse/url/url.h"

#define NO_VALUE UINT32_MAX

/* A tally is a table of rows that are being added up, each under a key. */
static const sm_row blank_row;

/* NULL when memory ran out. */
static sm_row *row_for(sm_url_table *tally, sm_str key)
{
    uint32_t id = sm_url_table_add(tally, key);
    return id == SM_NO_URL ? NULL : sm_url_table_row(tally, id);
}

/* Hands the rows to the query, and frees the tally. */
static void finish_tally(sm_url_table *tally, sm_query *query)
{
    query->failed |= sm_url_table_failed(tally);
    for (uint32_t id = 0; !query->failed && id < sm_url_table_count(tally); id++)
        sm_query_add(query, *(const sm_row *)sm_url_table_row(tally, id));
    sm_url_table_deinit(tally);
}

/* What a table's `classify` gives for a node that is not to be counted. */
#define LEFT_OUT (UINT32_MAX - 1)

/* A row for each value among the nodes of one kind, the lowest first. */
static void distribute(sm_query *query)
{
    const sm_report_table *table = query->table;
    const sm_graph *graph = query->graph;
    sm_url_table values = SM_URL_TABLE(blank_row);
    for (sm_node_id id = 0, count = sm_graph_node_count(graph); id < count; id++) {
        uint32_t value = sm_graph_node(graph, id)->kind == table->node_kind
                             ? table->classify(graph, id)
                             : LEFT_OUT;
        if (value == LEFT_OUT)
            continue;
        sm_row *row = row_for(&values, (sm_str){(const char *)&value, sizeof value});
        if (!row)
            break;
        *row = (sm_row){.weight = -(double)value, .key = value, .count = row->count + 1};
    }
    finish_tally(&values, query);
}

static uint32_t status_of(const sm_graph *graph, sm_node_id id)
{
    uint16_t status = sm_graph_node(graph, id)->status;
    return status ? status : NO_VALUE;
}

static uint32_t clicks_of(const sm_graph *graph, sm_node_id id)
{
    return sm_graph_is_asset(graph, id) ? LEFT_OUT : sm_graph_clicks(graph, id);
}

static uint32_t depth_of(const sm_graph *graph, sm_node_id id)
{
    return sm_graph_node(graph, id)->depth;
}

static uint32_t skip_of(const sm_graph *graph, sm_node_id id)
{
    return sm_graph_node(graph, id)->skip;
}

static sm_cell value_cell(sm_query *query, const sm_row *row)
{
    (void)query;
    return sm_optional_cell(row->key, NO_VALUE);
}

static sm_cell reason_cell(sm_query *query, const sm_row *row)
{
    (void)query;
    return sm_text_cell(sm_str_of(sm_skip_reason_name(row->key)));
}

const sm_report_table sm_statuses_table = {
    .name = "statuses",
    .title = "Status",
    .kind = SM_TABLE_DISTRIBUTION,
    .collect = distribute,
    .node_kind = SM_NODE_CRAWLED,
    .classify = status_of,
    .columns = SM_COLUMNS({"status", .get = value_cell}, {"count", .get = sm_cell_count}),
};

const sm_report_table sm_clicks_table = {
    .name = "click-depths",
    .title = "Clicks from the start",
    .kind = SM_TABLE_DISTRIBUTION,
    .collect = distribute,
    .node_kind = SM_NODE_CRAWLED,
    .classify = clicks_of,
    .columns = SM_COLUMNS({"clicks", .get = value_cell}, {"count", .get = sm_cell_count}),
};

const sm_report_table sm_depths_table = {
    .name = "depths",
    .title = "Depth at discovery",
    .kind = SM_TABLE_DISTRIBUTION,
    .collect = distribute,
    .node_kind = SM_NODE_CRAWLED,
    .classify = depth_of,
    .columns = SM_COLUMNS({"depth", .get = value_cell}, {"count", .get = sm_cell_count}),
};

const sm_report_table sm_skip_reasons_table = {
    .name = "skip-reasons",
    .title = "Reasons for skipping",
    .kind = SM_TABLE_DISTRIBUTION,
    .collect = distribute,
    .node_kind = SM_NODE_SKIPPED,
    .classify = skip_of,
    .columns = SM_COLUMNS({"reason", .get = reason_cell}, {"count", .get = sm_cell_count}),
};

static bool is_skipped(const sm_query *query, sm_node_id id)
{
    return sm_graph_node(query->graph, id)->kind == SM_NODE_SKIPPED;
}

const sm_report_table sm_skipped_table = {
    .name = "skipped",
    .title = "Skipped URLs",
    .kind = SM_TABLE_FACTS,
    .collect = sm_collect_nodes,
    .test = is_skipped,
    .columns = SM_COLUMNS({"reason", .get = sm_cell_skip}, {"inLinks", .get = sm_cell_in_links},
                          {"url", .get = sm_cell_label},
                          {"foundOn", .get = sm_cell_found_on, .below = "found on"}),
};

static void collect_external_hosts(sm_query *query)
{
    const sm_graph *graph = query->graph;
    sm_url_table hosts = SM_URL_TABLE(blank_row);
    for (sm_node_id id = 0, count = sm_graph_node_count(graph); id < count; id++) {
        size_t links = sm_graph_in(graph, id).count;
        sm_url url;
        if (sm_graph_node(graph, id)->kind != SM_NODE_EXTERNAL || !links ||
            !sm_url_split(sm_graph_url(graph, id), &url))
            continue;
        sm_row *row = row_for(&hosts, sm_url_site(&url));
        if (!row)
            break;
        row->label = sm_url_site(&url);
        row->weight += (double)links;
        row->count++;
    }
    finish_tally(&hosts, query);
}

const sm_report_table sm_external_hosts_table = {
    .name = "external-hosts",
    .title = "External hosts",
    .kind = SM_TABLE_RANKING,
    .collect = collect_external_hosts,
    .columns = SM_COLUMNS({"links", .get = sm_cell_weight}, {"urls", .get = sm_cell_count},
                          {"host", .get = sm_cell_label}),
};
