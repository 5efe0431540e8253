/* The cells and tests that several tables share. */
#ifndef SM_REPORT_CELLS_H
#define SM_REPORT_CELLS_H

#include "analyse/report/table.h"

static inline sm_cell sm_count_cell(uint64_t count)
{
    return (sm_cell){.kind = SM_CELL_COUNT, .count = count};
}

/* Null if the count is `none`. */
static inline sm_cell sm_optional_cell(uint64_t count, uint64_t none)
{
    return (sm_cell){.kind = count == none ? SM_CELL_NULL : SM_CELL_COUNT, .count = count};
}

static inline sm_cell sm_text_cell(sm_str text)
{
    return (sm_cell){.kind = text.ptr ? SM_CELL_TEXT : SM_CELL_NULL, .text = text};
}

static inline sm_cell sm_urls_cell(sm_node_list urls)
{
    return (sm_cell){.kind = SM_CELL_URLS, .urls = urls};
}

/* The query's `pages`, sorted, so that the order of a crawl does not show. */
sm_cell sm_pages_cell(sm_query *query);

static inline const sm_node *sm_row_node(const sm_query *query, const sm_row *row)
{
    return sm_graph_node(query->graph, row->key);
}

sm_cell sm_cell_label(sm_query *query, const sm_row *row);
sm_cell sm_cell_count(sm_query *query, const sm_row *row);
sm_cell sm_cell_weight(sm_query *query, const sm_row *row);

/* Of the row's node. */
sm_cell sm_cell_status(sm_query *query, const sm_row *row);
sm_cell sm_cell_error(sm_query *query, const sm_row *row);
sm_cell sm_cell_title(sm_query *query, const sm_row *row);
sm_cell sm_cell_redirect(sm_query *query, const sm_row *row);
sm_cell sm_cell_skip(sm_query *query, const sm_row *row);
sm_cell sm_cell_clicks(sm_query *query, const sm_row *row);
sm_cell sm_cell_in_links(sm_query *query, const sm_row *row);
sm_cell sm_cell_rank(sm_query *query, const sm_row *row);

/* Adds a row for each node that passes `test`, the most linked first. */
void sm_collect_nodes(sm_query *query, bool (*test)(const sm_graph *graph, sm_node_id id));

#endif
