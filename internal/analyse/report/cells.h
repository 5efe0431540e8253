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

/* A count or a fraction as programs read it. */
void sm_cell_add_number(sm_buf *buf, sm_cell cell);

/* The query's `pages`, sorted, so that the order of a crawl does not show. */
sm_cell sm_pages_cell(sm_query *query);

/*
 * Takes from the query's `pages` those that only repeat another of them, such as ?replytocom=5, as
 * one edit mends both. It uses the marks.
 */
void sm_drop_copies(sm_query *query);

static inline const sm_node *sm_row_node(const sm_query *query, const sm_row *row)
{
    return sm_graph_node(query->graph, row->key);
}

static inline bool sm_is_indexable(const sm_query *query, sm_node_id id)
{
    const sm_node *node = sm_graph_node(query->graph, id);
    return node->kind == SM_NODE_CRAWLED && node->indexable;
}

static inline void sm_push_node(sm_buf *ids, sm_node_id id)
{
    sm_buf_append(ids, &id, sizeof id);
}

sm_cell_getter sm_cell_label, sm_cell_count, sm_cell_weight;

/* Of the row's node. */
sm_cell_getter sm_cell_status, sm_cell_error, sm_cell_title, sm_cell_redirect, sm_cell_skip,
    sm_cell_clicks, sm_cell_in_links, sm_cell_rank, sm_cell_bytes, sm_cell_canonical,
    sm_cell_found_on;

/* Adds a row for each node that passes the table's `test`, the most linked first. */
void sm_collect_nodes(sm_query *query);

#endif
