#include "analyse/report/table.h"

#include <stdlib.h>

enum {
    SPARE_ROWS = 256 /* gathered beyond twice the limit before the worst are dropped */
};

void sm_query_init(sm_query *query, const sm_graph *graph, sm_node_id subject)
{
    size_t count = sm_graph_node_count(graph);
    *query = (sm_query){.graph = graph, .subject = subject};
    query->marks = sm_query_calloc(query, count, sizeof *query->marks);
    query->members = sm_query_calloc(query, count, sizeof *query->members);
}

void sm_query_deinit(sm_query *query)
{
    sm_buf_deinit(&query->rows);
    sm_buf_deinit(&query->pages);
    sm_buf_deinit(&query->hops);
    free(query->marks);
    free(query->members);
}

bool sm_query_failed(const sm_query *query)
{
    return query->failed || query->pages.failed || query->hops.failed;
}

void *sm_query_calloc(sm_query *query, size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    query->failed |= !memory;
    return memory;
}

static int compare_rows(const void *left, const void *right)
{
    const sm_row *a = left;
    const sm_row *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return sm_str_compare(a->label, b->label);
}

static void keep_best(sm_query *query)
{
    size_t count = sm_query_row_count(query);
    if (count > 1)
        qsort(query->rows.data, count, sizeof(sm_row), compare_rows);
    query->full = count >= query->limit;
    if (query->full)
        query->rows.len = query->limit * sizeof(sm_row);
}

/* Ten rows out of millions take one comparison each, and next to no memory. */
void sm_query_add(sm_query *query, sm_row row)
{
    query->total++;
    if (query->full && compare_rows(&row, sm_query_row(query, query->limit - 1)) > 0)
        return;
    sm_buf_append(&query->rows, &row, sizeof row);
    size_t count = sm_query_row_count(query);
    if (count > SPARE_ROWS && (count - SPARE_ROWS) / 2 > query->limit)
        keep_best(query);
}

void sm_query_add_node(sm_query *query, sm_node_id id, double weight)
{
    sm_query_add(query,
                 (sm_row){.weight = weight, .label = sm_graph_url(query->graph, id), .key = id});
}

void sm_query_start(sm_query *query, size_t limit)
{
    sm_buf_reset(&query->rows);
    query->limit = limit;
    query->total = 0;
    query->full = false;
}

void sm_query_collect(sm_query *query, const sm_table *table)
{
    table->collect(query);
    keep_best(query);
    query->failed |= query->rows.failed;
}
