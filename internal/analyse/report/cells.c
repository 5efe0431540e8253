#include "analyse/report/cells.h"

#include <stdlib.h>

enum {
    SPARE_URLS = 64
};

static int compare_urls(const void *a, const void *b, void *graph)
{
    return sm_str_compare(sm_graph_url(graph, *(const sm_node_id *)a),
                          sm_graph_url(graph, *(const sm_node_id *)b));
}

/* Puts the lowest `wanted` in order at the front. Others that may belong there gather behind it. */
static void sort_front(const sm_graph *graph, sm_node_id *ids, size_t count, size_t wanted)
{
    size_t end = 2 * wanted + SPARE_URLS;
    size_t filled = SM_MIN(count, end);
    for (size_t i = filled; i < count; i++) {
        if (filled == end) {
            qsort_r(ids, filled, sizeof *ids, compare_urls, (void *)graph);
            filled = wanted;
        }
        if (compare_urls(&ids[i], &ids[wanted - 1], (void *)graph) < 0) {
            sm_node_id lower = ids[i];
            ids[i] = ids[filled];
            ids[filled++] = lower;
        }
    }
    qsort_r(ids, filled, sizeof *ids, compare_urls, (void *)graph);
}

/* The indexable page of the same title that a page is a copy of, or SM_NO_NODE. */
static sm_node_id original_of(const sm_graph *graph, sm_node_id id)
{
    const sm_node *node = sm_graph_node(graph, id);
    if (node->indexable)
        return SM_NO_NODE;
    sm_str url = sm_graph_url(graph, id);
    sm_node_id other = node->canonical != SM_NO_NODE ? node->canonical
                                                     : sm_graph_find(graph, sm_str_cut(&url, '?'));
    const sm_node *original = other == SM_NO_NODE ? node : sm_graph_node(graph, other);
    return original->indexable && original->title == node->title ? other : SM_NO_NODE;
}

void sm_drop_copies(sm_query *query)
{
    sm_node_id *ids = (sm_node_id *)query->pages.data;
    size_t count = sm_node_list_of(&query->pages).count;
    size_t kept = 0;
    sm_query_clear_marks(query);
    for (size_t i = 0; i < count; i++)
        sm_query_mark(query, ids[i]);
    for (size_t i = 0; i < count; i++) {
        sm_node_id original = original_of(query->graph, ids[i]);
        if (original == SM_NO_NODE || query->marks[original] != query->round)
            ids[kept++] = ids[i];
    }
    query->pages.len = kept * sizeof *ids;
}

/* Text may show one more than its limit. */
sm_cell sm_pages_cell(sm_query *query)
{
    sm_node_list pages = sm_node_list_of(&query->pages);
    if (pages.count > 1 && query->cell_urls)
        sort_front(query->graph, (sm_node_id *)query->pages.data, pages.count,
                   SM_MIN(query->cell_urls, pages.count) + 1);
    return sm_urls_cell(pages);
}

sm_cell sm_cell_label(sm_query *query, const sm_row *row)
{
    (void)query;
    return sm_text_cell(row->label);
}

sm_cell sm_cell_count(sm_query *query, const sm_row *row)
{
    (void)query;
    return sm_count_cell(row->count);
}

sm_cell sm_cell_weight(sm_query *query, const sm_row *row)
{
    (void)query;
    return sm_count_cell((uint64_t)row->weight);
}

sm_cell sm_cell_status(sm_query *query, const sm_row *row)
{
    return sm_optional_cell(sm_row_node(query, row)->status, 0);
}

sm_cell sm_cell_error(sm_query *query, const sm_row *row)
{
    return sm_text_cell(sm_graph_text(query->graph, sm_row_node(query, row)->error_kind));
}

sm_cell sm_cell_title(sm_query *query, const sm_row *row)
{
    return sm_text_cell(sm_graph_text(query->graph, sm_row_node(query, row)->title));
}

sm_cell sm_cell_redirect(sm_query *query, const sm_row *row)
{
    return sm_text_cell(sm_graph_url(query->graph, sm_row_node(query, row)->redirect));
}

sm_cell sm_cell_skip(sm_query *query, const sm_row *row)
{
    sm_skip_reason reason = sm_row_node(query, row)->skip;
    return sm_text_cell(reason ? sm_str_of(sm_skip_reason_name(reason)) : SM_ABSENT);
}

sm_cell sm_cell_clicks(sm_query *query, const sm_row *row)
{
    return sm_optional_cell(sm_graph_clicks(query->graph, row->key), SM_UNREACHABLE);
}

sm_cell sm_cell_in_links(sm_query *query, const sm_row *row)
{
    return sm_count_cell(sm_graph_in(query->graph, row->key).count);
}

sm_cell sm_cell_rank(sm_query *query, const sm_row *row)
{
    if (!sm_graph_is_ranked(query->graph, row->key))
        return (sm_cell){.kind = SM_CELL_NULL};
    return (sm_cell){.kind = SM_CELL_FRACTION, .fraction = sm_graph_rank(query->graph, row->key)};
}

sm_cell sm_cell_bytes(sm_query *query, const sm_row *row)
{
    return sm_count_cell(sm_row_node(query, row)->bytes);
}

sm_cell sm_cell_canonical(sm_query *query, const sm_row *row)
{
    return sm_text_cell(sm_graph_url(query->graph, sm_row_node(query, row)->canonical));
}

sm_cell sm_cell_found_on(sm_query *query, const sm_row *row)
{
    return sm_text_cell(sm_graph_url(query->graph, sm_row_node(query, row)->found_on));
}

void sm_collect_nodes(sm_query *query)
{
    const sm_graph *graph = query->graph;
    for (sm_node_id id = 0, count = sm_graph_node_count(graph); id < count; id++) {
        if (query->table->test(query, id))
            sm_query_add_node(query, id, (double)sm_graph_in(graph, id).count);
    }
}

void sm_cell_add_number(sm_buf *buf, sm_cell cell)
{
    if (cell.kind == SM_CELL_COUNT) {
        sm_buf_add_u64(buf, cell.count);
        return;
    }
    size_t start = buf->len;
    sm_buf_printf(buf, "%.7g", cell.fraction);
    /* The program that uses the library may have set a locale with a decimal comma. */
    char *comma = buf->failed ? NULL : memchr(buf->data + start, ',', buf->len - start);
    if (comma)
        *comma = '.';
}
