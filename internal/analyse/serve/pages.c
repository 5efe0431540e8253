/* The table of all pages: its columns, and a filtered and sorted part of it. */
#include <math.h>

#include "analyse/report/cells.h"
#include "analyse/report/subject.h"
#include "analyse/report/tables.h"
#include "analyse/serve/question.h"
#include "base/error.h"
#include "base/json.h"
#include "base/thread.h"
#include "store/output/escape.h"

enum {
    BLOCK_NODES = 4096,     /* are filtered at a time */
    BLOCK_STRIDE = 1299709, /* a prime, above any number of blocks */
    MOST_ROWS_OF_A_WORKER = 100000,
    CACHE_LINE_BYTES = 64,
};

typedef enum column {
    URL,
    TITLE,
    STATE,
    STATUS,
    ERROR,
    REDIRECT,
    SKIP,
    INDEXABLE, /* from here on, numbers */
    CLICKS,
    IN_LINKS,
    OUT_LINKS,
    PAGERANK,
    BYTES,
    MS,
    COLUMN_COUNT
} column;

static const char *const column_names[COLUMN_COUNT] = {
    [URL] = "url",
    [TITLE] = "title",
    [STATE] = "state",
    [STATUS] = "status",
    [ERROR] = "error",
    [REDIRECT] = "redirect",
    [SKIP] = "skip",
    [INDEXABLE] = "indexable",
    [CLICKS] = "clicks",
    [IN_LINKS] = "inLinks",
    [OUT_LINKS] = "outLinks",
    [PAGERANK] = "pagerank",
    [BYTES] = "bytes",
    [MS] = "ms",
};

/* What a node is, and if it was crawled how that went, as bits. */
enum {
    IS_OK = 1 << (SM_NODE_EXTERNAL + 1),
    IS_REDIRECT = IS_OK << 1,
    IS_BROKEN = IS_OK << 2,
};

typedef struct selection {
    sm_report_table table; /* first, so that query->table can be cast to the selection */
    const sm_served *served;
    sm_query *queries[SM_MAX_WORKERS];
    sm_buf words;
    sm_node_id typed_node; /* matches, and unless an order is named comes first */
    unsigned states;       /* of which a node must have one */
    uint64_t status_code;  /* or 0 */
    sm_str section;
    sm_str dots;             /* as served_source.js writes them */
    bool takes_indexable[2]; /* by a node's `indexable` */
    uint64_t rule;           /* its bit, or 0 */
    bool has_order;
    column sort;
    bool falls;
} selection;

static bool is_text(column which)
{
    return which < INDEXABLE && which != STATUS;
}

static sm_str text_in(const sm_graph *graph, sm_node_id id, column which)
{
    const sm_node *node = sm_graph_node(graph, id);
    switch (which) {
    case TITLE:
        return sm_graph_text(graph, node->title);
    case STATE:
        return sm_str_of(sm_node_kind_name(node->kind));
    case ERROR:
        return node->error_kind == SM_NO_TEXT && sm_node_failed(node)
                   ? SM_STR("http")
                   : sm_graph_text(graph, node->error_kind);
    case REDIRECT:
        return sm_graph_url(graph, node->redirect);
    case SKIP:
        return node->skip ? sm_str_of(sm_skip_reason_name(node->skip)) : SM_ABSENT;
    default:
        return sm_graph_url(graph, id);
    }
}

static double number_in(const sm_graph *graph, sm_node_id id, column which)
{
    const sm_node *node = sm_graph_node(graph, id);
    switch (which) {
    case STATUS:
        return node->status;
    case INDEXABLE:
        return node->indexable;
    case CLICKS:
        return sm_graph_clicks(graph, id) == SM_UNREACHABLE ? -1.0 : sm_graph_clicks(graph, id);
    case IN_LINKS:
        return (double)sm_graph_in(graph, id).count;
    case OUT_LINKS:
        return node->edge_count;
    case PAGERANK:
        return sm_graph_rank(graph, id);
    case BYTES:
        return (double)node->bytes;
    default:
        return node->ms;
    }
}

static void add_number(sm_buf *out, column which, double number)
{
    if (which == INDEXABLE)
        sm_buf_add_text(out, number > 0 ? "true" : "false");
    else if (which == PAGERANK)
        sm_cell_add_number(out, (sm_cell){.kind = SM_CELL_FRACTION, .fraction = number});
    else if (number >= 0 && number < 0x1p64)
        sm_buf_add_u64(out, (uint64_t)number);
    else
        sm_buf_printf(out, "%.0f", number);
}

void sm_add_page_row(sm_buf *json, const sm_graph *graph, sm_node_id id)
{
    for (column which = 0; which < COLUMN_COUNT; which++) {
        sm_buf_printf(json, "%c\"%s\":", which ? ',' : '{', column_names[which]);
        if (is_text(which)) {
            sm_str text = text_in(graph, id, which);
            sm_json_add_string(json, text.ptr ? text : SM_STR(""));
        } else {
            add_number(json, which, number_in(graph, id, which));
        }
    }
    sm_buf_add_char(json, '}');
}

/* As pageRecord in csv.js has it. SM_NO_NODE gives the heading. */
static void add_csv_line(sm_buf *csv, const sm_graph *graph, sm_node_id id)
{
    for (column which = 0; which < COLUMN_COUNT; which++) {
        if (which == SKIP)
            continue;
        if (id == SM_NO_NODE) {
            sm_buf_add_text(csv, column_names[which]);
        } else if (is_text(which)) {
            sm_csv_add_field(csv, text_in(graph, id, which));
        } else {
            double number = number_in(graph, id, which);
            if (number >= (which == STATUS))
                add_number(csv, which, number);
        }
        sm_buf_add_char(csv, which + 1 < COLUMN_COUNT ? ',' : '\n');
    }
}

static unsigned states_of(const sm_node *node)
{
    if (node->kind != SM_NODE_CRAWLED)
        return 1U << node->kind;
    unsigned outcome = node->redirect == SM_NO_NODE ? IS_OK : IS_REDIRECT;
    return 1U << SM_NODE_CRAWLED | (sm_node_failed(node) ? IS_BROKEN : outcome);
}

static bool is_in_section(sm_str url, sm_str section)
{
    sm_str_cut(&url, '/');
    return url.len && sm_str_starts_with(sm_str_drop(url, 1), section);
}

static bool is_in_dots(const selection *chosen, sm_node_id id)
{
    uint32_t dot = ((const uint32_t *)chosen->served->dot_of.data)[id];
    return dot / 4 < chosen->dots.len &&
           (unsigned)sm_hex_value(chosen->dots.ptr[dot / 4]) >> dot % 4 & 1;
}

static bool is_selected(const selection *chosen, const sm_graph *graph, sm_node_id id)
{
    const sm_node *node = sm_graph_node(graph, id);
    return (!chosen->rule || sm_served_rules(chosen->served, id) & chosen->rule) &&
           states_of(node) & chosen->states && chosen->takes_indexable[node->indexable] &&
           (!chosen->status_code || node->status == chosen->status_code) &&
           (!chosen->dots.ptr || is_in_dots(chosen, id)) &&
           (!chosen->section.ptr || is_in_section(sm_graph_url(graph, id), chosen->section));
}

/* To the seven digits that are shown, so that ranks which look equal go by URL. */
static double round_rank(double rank)
{
    double scale = 1e6;
    while (rank > 0 && rank * scale < 1e6)
        scale *= 10;
    return nearbyint(rank * scale) / scale;
}

static void add_node(const selection *chosen, sm_query *query, sm_node_id id)
{
    bool by_text = is_text(chosen->sort);
    double number = by_text ? 0 : number_in(query->graph, id, chosen->sort);
    number = number < 0 ? SM_UNREACHABLE : number;
    double weight = chosen->falls ? number : -number;
    if (id == chosen->typed_node && !chosen->has_order)
        weight = INFINITY;
    else if (sm_query_passes_over(query, weight + number * 1e-6))
        return;
    else if (chosen->sort == PAGERANK)
        weight = copysign(round_rank(number), weight);
    sm_str label = text_in(query->graph, id, by_text ? chosen->sort : URL);
    sm_query_add(query, (sm_row){.weight = weight, .label = label, .key = id});
}

static size_t count_blocks(const sm_graph *graph)
{
    return sm_graph_node_count(graph) / BLOCK_NODES + 1;
}

/* Blocks come in a scattered order, or each row of a sorted site could be the best so far. */
static void collect_block(void *context, size_t worker, size_t index)
{
    const selection *chosen = context;
    sm_query *query = chosen->queries[worker];
    size_t first = (uint64_t)index * BLOCK_STRIDE % count_blocks(query->graph) * BLOCK_NODES;
    size_t end = SM_MIN(first + BLOCK_NODES, (size_t)sm_graph_node_count(query->graph));
    sm_node_id ids[BLOCK_NODES];
    size_t count = 0;
    for (size_t id = first; id < end; id++) {
        ids[count] = (sm_node_id)id;
        count += id != chosen->typed_node;
    }
    count = sm_words_filter(&chosen->served->folded_text, sm_buf_str(&chosen->words), ids, count);
    if (chosen->typed_node >= first && chosen->typed_node < end)
        ids[count++] = chosen->typed_node;
    for (size_t i = 0; i < count; i++) {
        if (is_selected(chosen, query->graph, ids[i]))
            add_node(chosen, query, ids[i]);
    }
}

/* Each further worker finds its own best rows, which then join the query's. */
static void collect_selection(sm_query *query)
{
    selection chosen = *(const selection *)query->table;
    query->labels_fall = is_text(chosen.sort) && chosen.falls;
    query->labels_are_natural = is_text(chosen.sort);
    query->ties_by_url = true;
    struct {
        _Alignas(CACHE_LINE_BYTES) sm_query query;
    } others[SM_MAX_WORKERS];
    size_t workers = query->limit > MOST_ROWS_OF_A_WORKER ? 1 : chosen.served->worker_count;
    for (size_t i = 0; i < workers; i++) {
        others[i].query = *query;
        others[i].query.rows = (sm_buf){0};
        chosen.queries[i] = i ? &others[i].query : query;
    }
    sm_run_tasks(count_blocks(query->graph), workers, collect_block, &chosen);
    for (size_t i = 1; i < workers; i++) {
        sm_query *other = chosen.queries[i];
        for (size_t row = 0; row < sm_query_row_count(other); row++)
            sm_query_add(query, *sm_query_row(other, row));
        query->total += other->total - sm_query_row_count(other);
        query->rows.failed |= other->rows.failed;
        sm_buf_deinit(&other->rows);
    }
}

/* With no status, a search or a rule looks among all nodes, and else only crawled ones match. */
static void choose_states(selection *chosen, sm_str status)
{
    static const char *const outcomes[] = {"ok", "redirect", "broken"};
    if (!status.ptr) {
        chosen->states = chosen->words.len || chosen->rule ? ~0U : 1U << SM_NODE_CRAWLED;
        return;
    }
    if (sm_str_to_u64(status, &chosen->status_code) && chosen->status_code)
        chosen->states = 1U << SM_NODE_CRAWLED;
    for (sm_node_kind kind = 0; kind <= SM_NODE_EXTERNAL; kind++)
        chosen->states |= sm_str_equal(status, sm_str_of(sm_node_kind_name(kind))) << kind;
    for (size_t i = 0; i < SM_COUNT(outcomes); i++)
        chosen->states |= sm_str_equal(status, sm_str_of(outcomes[i])) * (unsigned)IS_OK << i;
}

static sm_status choose_order(selection *chosen, sm_str name, sm_error *error)
{
    chosen->has_order = name.ptr != NULL;
    name = name.ptr ? name : SM_STR("-pagerank");
    chosen->falls = sm_str_starts_with(name, SM_STR("-"));
    for (chosen->sort = 0; chosen->sort < COLUMN_COUNT; chosen->sort++) {
        if (sm_str_equal(sm_str_drop(name, chosen->falls), sm_str_of(column_names[chosen->sort])))
            return SM_OK;
    }
    return sm_fail(error, SM_ERR_USAGE, "there is no such column to sort by");
}

/* The rules follow the overview. */
static sm_status choose_rule(selection *chosen, sm_str name, sm_error *error)
{
    size_t rule = sm_report_table_index(name) - 1;
    if (name.ptr && rule >= sm_rule_count)
        return sm_fail(error, SM_ERR_USAGE, "there is no rule of that name");
    chosen->rule = name.ptr ? UINT64_C(1) << rule : 0;
    return SM_OK;
}

/* A page from before the crawl was indexed again has other dots. */
static sm_status choose_dots(selection *chosen, const sm_question *question, sm_error *error)
{
    const sm_counts *counts = &chosen->served->facts.counts;
    uint64_t size;
    chosen->dots = sm_question_get(question, "dots");
    if (chosen->dots.ptr && !(sm_str_to_u64(sm_question_get(question, "size"), &size) &&
                              size == counts->crawled + counts->internal_links))
        return sm_fail(error, SM_ERR_USAGE, "the crawl has changed: reload the page");
    return SM_OK;
}

sm_status sm_answer_pages(const sm_question *question, sm_buf *out, sm_error *error)
{
    sm_query *query = question->query;
    sm_str indexable = sm_question_get(question, "indexable");
    selection chosen = {
        .table.collect = collect_selection,
        .served = question->served,
        .typed_node = SM_NO_NODE,
        .section = sm_question_get(question, "section"),
        .takes_indexable = {!indexable.ptr || sm_str_equal(indexable, SM_STR("no")),
                            !indexable.ptr || sm_str_equal(indexable, SM_STR("yes"))},
    };
    sm_status status = choose_order(&chosen, sm_question_get(question, "sort"), error);
    if (status == SM_OK)
        status = choose_rule(&chosen, sm_question_get(question, "finding"), error);
    if (status == SM_OK)
        status = choose_dots(&chosen, question, error);
    if (status != SM_OK)
        return status;
    sm_str typed = sm_question_get(question, "q");
    if (sm_str_trim(typed).len) {
        sm_words_fold(&chosen.words, typed);
        if (sm_find_subject(query->graph, typed.ptr, &chosen.typed_node, NULL) != SM_OK)
            chosen.typed_node = SM_NO_NODE;
    }
    choose_states(&chosen, sm_question_get(question, "status"));

    sm_begin_slice(question, &chosen.table, out);
    query->table = NULL;
    if (question->is_csv)
        add_csv_line(out, query->graph, SM_NO_NODE);
    for (size_t i = 0; i < sm_query_row_count(query); i++) {
        sm_buf_add_text(out, i && !question->is_csv ? "," : "");
        (question->is_csv ? add_csv_line : sm_add_page_row)(out, query->graph,
                                                            sm_query_row(query, i)->key);
    }
    sm_buf_add_text(out, question->is_csv ? "" : "],\"unsearched\":0}");
    out->failed |= chosen.words.failed;
    sm_buf_deinit(&chosen.words);
    return SM_OK;
}
