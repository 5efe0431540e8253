/* How the URLs divide up: by status, depth, reason for skipping and external host. */
#include <stdlib.h>

#include "graph/interner.h"
#include "report/cells.h"
#include "report/tables.h"
#include "url/url.h"

#define NO_VALUE UINT32_MAX

typedef uint32_t classifier(const sm_graph *graph, sm_node_id id);

/* A row for each value among the nodes of one kind, the lowest first. */
static void distribute(sm_survey *survey, sm_node_kind kind, classifier *classify)
{
    const sm_graph *graph = survey->graph;
    uint32_t node_count = sm_graph_node_count(graph);
    sm_row *rows = sm_survey_calloc(survey, node_count, sizeof *rows);
    sm_interner values = {0};
    for (sm_node_id id = 0; rows && id < node_count; id++) {
        if (sm_graph_node(graph, id)->kind != kind)
            continue;
        uint32_t value = classify(graph, id);
        uint32_t index = sm_interner_add(&values, (sm_str){(const char *)&value, sizeof value});
        if (values.failed)
            break;
        rows[index] =
            (sm_row){.weight = -(double)value, .key = value, .count = rows[index].count + 1};
    }
    for (uint32_t i = 0; i < values.count; i++)
        sm_survey_add(survey, rows[i]);
    survey->failed |= values.failed;
    sm_interner_deinit(&values);
    free(rows);
}

static uint32_t status_of(const sm_graph *graph, sm_node_id id)
{
    uint16_t status = sm_graph_node(graph, id)->status;
    return status ? status : NO_VALUE;
}

static uint32_t depth_of(const sm_graph *graph, sm_node_id id)
{
    return sm_graph_node(graph, id)->depth;
}

static uint32_t skip_of(const sm_graph *graph, sm_node_id id)
{
    return sm_graph_node(graph, id)->skip;
}

static void collect_statuses(sm_survey *survey)
{
    distribute(survey, SM_NODE_CRAWLED, status_of);
}

static void collect_clicks(sm_survey *survey)
{
    distribute(survey, SM_NODE_CRAWLED, sm_graph_clicks);
}

static void collect_depths(sm_survey *survey)
{
    distribute(survey, SM_NODE_CRAWLED, depth_of);
}

static void collect_skip_reasons(sm_survey *survey)
{
    distribute(survey, SM_NODE_SKIPPED, skip_of);
}

static sm_cell value_cell(sm_survey *survey, const sm_row *row)
{
    (void)survey;
    return sm_optional_cell(row->key, NO_VALUE);
}

static sm_cell reason_cell(sm_survey *survey, const sm_row *row)
{
    (void)survey;
    return sm_text_cell(sm_str_of(sm_skip_reason_name(row->key)));
}

const sm_table sm_statuses_table = {
    .name = "statuses",
    .title = "Status",
    .kind = SM_TABLE_DISTRIBUTION,
    .collect = collect_statuses,
    .columns = {{.name = "status", .get = value_cell}, {.name = "count", .get = sm_cell_count}},
};

const sm_table sm_clicks_table = {
    .name = "click-depths",
    .title = "Clicks from the start",
    .kind = SM_TABLE_DISTRIBUTION,
    .collect = collect_clicks,
    .columns = {{.name = "clicks", .get = value_cell}, {.name = "count", .get = sm_cell_count}},
};

const sm_table sm_depths_table = {
    .name = "depths",
    .title = "Depth at discovery",
    .kind = SM_TABLE_DISTRIBUTION,
    .collect = collect_depths,
    .columns = {{.name = "depth", .get = value_cell}, {.name = "count", .get = sm_cell_count}},
};

const sm_table sm_skip_reasons_table = {
    .name = "skip-reasons",
    .title = "Reasons for skipping",
    .kind = SM_TABLE_DISTRIBUTION,
    .collect = collect_skip_reasons,
    .columns = {{.name = "reason", .get = reason_cell}, {.name = "count", .get = sm_cell_count}},
};

static bool is_skipped(const sm_graph *graph, sm_node_id id)
{
    return sm_graph_node(graph, id)->kind == SM_NODE_SKIPPED;
}

static void collect_skipped(sm_survey *survey)
{
    sm_collect_nodes(survey, is_skipped);
}

static sm_cell found_on_cell(sm_survey *survey, const sm_row *row)
{
    return sm_text_cell(sm_graph_url(survey->graph, sm_row_node(survey, row)->found_on));
}

const sm_table sm_skipped_table = {
    .name = "skipped",
    .title = "Skipped URLs",
    .kind = SM_TABLE_FACTS,
    .collect = collect_skipped,
    .columns = {{.name = "reason", .get = sm_cell_skip},
                {.name = "inLinks", .get = sm_cell_in_links},
                {.name = "url", .get = sm_cell_label},
                {.name = "foundOn", .get = found_on_cell, .below = "found on"}},
};

static void collect_external_hosts(sm_survey *survey)
{
    const sm_graph *graph = survey->graph;
    uint32_t node_count = sm_graph_node_count(graph);
    sm_row *rows = sm_survey_calloc(survey, node_count, sizeof *rows);
    sm_interner hosts = {0};
    for (sm_node_id id = 0; rows && id < node_count; id++) {
        size_t links = sm_graph_in(graph, id).count;
        sm_url url;
        if (sm_graph_node(graph, id)->kind != SM_NODE_EXTERNAL || !links ||
            !sm_url_split(sm_graph_url(graph, id), &url))
            continue;
        uint32_t index = sm_interner_add(&hosts, sm_url_site(&url));
        if (hosts.failed)
            break;
        rows[index].label = sm_url_site(&url);
        rows[index].weight += (double)links;
        rows[index].count++;
    }
    for (uint32_t i = 0; i < hosts.count; i++)
        sm_survey_add(survey, rows[i]);
    survey->failed |= hosts.failed;
    sm_interner_deinit(&hosts);
    free(rows);
}

const sm_table sm_external_hosts_table = {
    .name = "external-hosts",
    .title = "External hosts",
    .kind = SM_TABLE_RANKING,
    .collect = collect_external_hosts,
    .columns = {{.name = "links", .get = sm_cell_weight},
                {.name = "urls", .get = sm_cell_count},
                {.name = "host", .get = sm_cell_label}},
};
