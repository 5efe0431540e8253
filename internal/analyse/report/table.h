/*
 * Each list of the report is described once, as a table: how to collect its rows, and how to get
 * each column from a row. Text, JSON, CSV and the map all work from that description.
 */
#ifndef SM_REPORT_TABLE_H
#define SM_REPORT_TABLE_H

#include "analyse/graph/graph.h"
#include "base/buf.h"

#define SM_MAX_COLUMNS 7

/* Rows come out by falling weight, and then by label. */
typedef struct sm_row {
    double weight;
    sm_str label;
    uint32_t key; /* a node, or whatever else the table counts by */
    uint64_t count;
} sm_row;

/* The table being worked on, and the scratch space that all tables share. */
typedef struct sm_query {
    const sm_graph *graph;
    sm_node_id subject; /* the URL that was asked about, if any */

    sm_buf rows;    /* sm_row */
    size_t limit;   /* rows to keep */
    uint64_t total; /* rows found */
    bool full;      /* the first `limit` rows are in order, and only better ones are of use */

    uint32_t *marks; /* by node: see sm_query_mark */
    uint32_t round;
    sm_node_id *members; /* by node, for a table's own use */
    sm_buf pages;        /* sm_node_id, behind a cell */
    sm_buf hops;         /* the same */
    bool failed;         /* memory ran out */
} sm_query;

typedef enum sm_cell_kind {
    SM_CELL_NULL,
    SM_CELL_COUNT,
    SM_CELL_FRACTION,
    SM_CELL_TEXT,
    SM_CELL_URLS,
} sm_cell_kind;

/* Valid until the next cell is asked for. */
typedef struct sm_cell {
    sm_cell_kind kind;
    union {
        uint64_t count;
        double fraction;
        sm_str text;
        sm_node_list urls;
    };
} sm_cell;

typedef struct sm_column {
    const char *name;
    sm_cell (*get)(sm_query *query, const sm_row *row);
    const char *below; /* in text, it goes on lines of its own after these words */
} sm_column;

typedef enum sm_table_kind {
    SM_TABLE_DISTRIBUTION, /* a row's `count` is drawn as a bar */
    SM_TABLE_PROBLEMS,
    SM_TABLE_FACTS,
    SM_TABLE_RANKING,
} sm_table_kind;

typedef struct sm_table {
    const char *name;
    const char *title;
    sm_table_kind kind;
    bool needs_sitemap;
    void (*collect)(sm_query *query);
    sm_column columns[SM_MAX_COLUMNS + 1]; /* up to one without a name */
} sm_table;

void sm_query_init(sm_query *query, const sm_graph *graph, sm_node_id subject);
void sm_query_deinit(sm_query *query);

/* Drops all rows. Collecting then leaves the first `limit` rows of a table, in order. */
void sm_query_start(sm_query *query, size_t limit);
void sm_query_collect(sm_query *query, const sm_table *table);

/* Whether memory ran out. */
bool sm_query_failed(const sm_query *query);

static inline size_t sm_query_row_count(const sm_query *query)
{
    return query->rows.len / sizeof(sm_row);
}

static inline const sm_row *sm_query_row(const sm_query *query, size_t index)
{
    return (const sm_row *)query->rows.data + index;
}

/* The rest is for tables. */

void sm_query_add(sm_query *query, sm_row row);

/* A row for a node, labelled with its URL. */
void sm_query_add_node(sm_query *query, sm_node_id id, double weight);

/* Zeroed; NULL marks the query as failed. */
void *sm_query_calloc(sm_query *query, size_t count, size_t size);

static inline void sm_query_clear_marks(sm_query *query)
{
    query->round++;
}

/* False if the node was marked already. */
static inline bool sm_query_mark(sm_query *query, sm_node_id id)
{
    bool fresh = query->marks[id] != query->round;
    query->marks[id] = query->round;
    return fresh;
}

#endif
