/* How the URLs divide up: by status, depth, reason for skipping and external host. */
#include "analyse/report/cells.h"
#include "analyse/report/tables.h"
#include "base/interner.h"
#include "parse/url/url.h"

#define NO_VALUE UINT32_MAX

/* Rows that are being added up, each under a key. A zeroed tally is ready for use. */
typedef struct tally {
    sm_interner keys;
    sm_buf rows; /* sm_row, by the number of its key */
} tally;

/* A new key's row is zeroed. NULL when memory ran out. */
static sm_row *row_for(tally *self, sm_str key)
{
    uint32_t index = sm_interner_add(&self->keys, key);
    if (index == self->rows.len / sizeof(sm_row))
        sm_buf_append(&self->rows, &(sm_row){0}, sizeof(sm_row));
    return self->keys.failed || self->rows.failed ? NULL : (sm_row *)self->rows.data + index;
}

/* Hands the rows to the query, and frees the tally. */
static void finish_tally(tally *self, sm_query *query)
{
    const sm_row *rows = (const sm_row *)self->rows.data;
    for (size_t i = 0; rows && i < self->rows.len / sizeof *rows; i++)
        sm_query_add(query, rows[i]);
    query->failed |= self->keys.failed || self->rows.failed;
    sm_interner_deinit(&self->keys);
    sm_buf_deinit(&self->rows);
}

/* What a table's `classify` gives for a node that is not to be counted. */
#define LEFT_OUT (UINT32_MAX - 1)

/* A row for each value among the nodes of one kind, the lowest first. */
static void distribute(sm_query *query)
{
    const sm_report_table *table = query->table;
    const sm_graph *graph = query->graph;
    tally values = {0};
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
    tally hosts = {0};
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
