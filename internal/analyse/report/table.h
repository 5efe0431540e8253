/*
 * Each list of the report is described once, as a table: how to collect its rows, and how to get
 * each column from a row. Text, JSON, CSV and the map all work from that description.
 */
#ifndef SM_REPORT_TABLE_H
#define SM_REPORT_TABLE_H

#include "analyse/facts/facts.h"
#include "sitemapper/report.h"

#define SM_MAX_COLUMNS 7 /* on a row's own line, in text */

/* Rows come out by falling weight, and then by label. */
typedef struct sm_row {
    double weight;
    sm_str label;
    uint32_t key; /* a node, or whatever else the table counts by */
    uint64_t count;
} sm_row;

/* The table being worked on, and the scratch space that all tables share. */
typedef struct sm_query {
    const sm_facts *facts;
    const sm_graph *graph;
    const struct sm_report_table *table;
    sm_node_id subject; /* the URL that was asked about, if any */

    sm_buf rows;             /* sm_row */
    size_t limit;            /* rows to keep */
    uint64_t total;          /* rows found */
    size_t cell_urls;        /* of a cell's pages, at least so many are put in order */
    bool ties_by_url;        /* equal labels go by their nodes' URLs; set like the next */
    bool labels_are_natural; /* letter case is ignored, and 2 comes before 10; the same */
    bool labels_fall;        /* a collector may set this before its first row */
    bool full; /* the first `limit` rows are in order, and only better ones are of use */

    uint32_t *marks; /* by node: see sm_query_mark */
    uint32_t round;
    sm_node_id *members; /* by node, for a table's own use */
    sm_buf pages;        /* sm_node_id, behind a cell */
    sm_buf hops;         /* the same */
    sm_buf text;         /* behind a cell */
    bool failed;         /* memory ran out */
} sm_query;

typedef enum sm_cell_type {
    SM_CELL_NULL,
    SM_CELL_COUNT,
    SM_CELL_FRACTION,
    SM_CELL_TEXT,
    SM_CELL_URLS,
} sm_cell_type;

/* Valid until the next cell is asked for. */
typedef struct sm_cell {
    sm_cell_type kind;
    union {
        uint64_t count;
        double fraction;
        sm_str text;
        sm_node_list urls;
    };
} sm_cell;

typedef sm_cell sm_cell_getter(sm_query *query, const sm_row *row);
typedef void sm_row_collector(sm_query *query);
typedef bool sm_node_test(const sm_query *query, sm_node_id id);

typedef struct sm_column {
    const char *name;
    sm_cell_getter *get;
    /* In place of `get`, in the columns after a last one of URLs: a text for each of those. */
    sm_cell (*get_for_url)(const sm_query *query, sm_node_id id);
    const char *below; /* in text, it goes under the row, after these words */
    bool not_in_text;
} sm_column;

/* A list of columns ends with one that has no name. */
#define SM_COLUMNS(...) ((const sm_column[]){__VA_ARGS__, {0}})

typedef enum sm_table_kind {
    SM_TABLE_OVERVIEW,
    SM_TABLE_DISTRIBUTION, /* a row's `count` is drawn as a bar */
    SM_TABLE_PROBLEMS,     /* a rule of the audit */
    SM_TABLE_FACTS,
    SM_TABLE_RANKING,
} sm_table_kind;

/* What a crawl must have gathered for a table to say anything. */
typedef enum sm_need {
    SM_NEEDS_NOTHING,
    SM_NEEDS_CONTENT,
    SM_NEEDS_SITEMAP,
    SM_NEEDS_AUDIT,
    SM_NEEDS_ASSETS,
    SM_NEEDS_EXTERNAL,
    SM_NEED_COUNT
} sm_need;

typedef struct sm_report_table {
    const char *name;
    const char *title;
    sm_table_kind kind;
    sm_need needs;
    sm_row_collector *collect;
    const sm_column *columns;

    /* For the collectors that several tables share. */
    sm_node_test *test;
    sm_node_kind node_kind;
    uint32_t (*classify)(const sm_graph *graph, sm_node_id id);
    double (*weigh)(const sm_graph *graph, sm_node_id id); /* negative leaves the node out */
    sm_note_kind notes;
    sm_compared_part part;
    sm_measure measure;
    int limit;

    bool has_groups; /* a row's key is a page, and the query's `members` lead from it to the rest */

    /* For rules. */
    sm_severity severity;
    const char *meaning;
    const char *remedy;
} sm_report_table;

void sm_query_init(sm_query *query, const sm_facts *facts, sm_node_id subject);
void sm_query_deinit(sm_query *query);

/* Leaves the first `limit` rows of a table, in order: none if the crawl lacks what it needs. */
void sm_query_run(sm_query *query, const sm_report_table *table, size_t limit);

/* The same in no order, and so perhaps with more rows. */
void sm_query_collect(sm_query *query, const sm_report_table *table, size_t limit);

/* NULL if the crawl has what the table needs; or else what it lacks, to follow "without". */
const char *sm_report_table_lacks(const sm_report_table *table, const sm_facts *facts);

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

/* Counts a row that is too light to be kept, and so need not be made. False for any other. */
static inline bool sm_query_passes_over(sm_query *query, double weight)
{
    bool is_light = query->full && weight < sm_query_row(query, query->limit - 1)->weight;
    query->total += is_light;
    return is_light;
}

/* A row for a node, labelled with its URL. */
static inline void sm_query_add_node(sm_query *query, sm_node_id id, double weight)
{
    if (!sm_query_passes_over(query, weight))
        sm_query_add(
            query, (sm_row){.weight = weight, .label = sm_graph_url(query->graph, id), .key = id});
}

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
