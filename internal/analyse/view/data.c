#include "analyse/view/data.h"

#include <stdlib.h>

#include "analyse/report/cells.h"
#include "analyse/report/render.h"
#include "analyse/report/tables.h"
#include "analyse/view/link_texts.h"
#include "base/error.h"
#include "base/json.h"
#include "base/utf8.h"

enum {
    FOLDER_LINKS = 100, /* the heaviest of a folder's links are kept */
    TITLE_BYTES = 1000,
    LIST_ROWS = 200000,
    LIST_BYTES = 16 << 20, /* no row is begun beyond it */
    GROUPED_LIST_ROWS = 2000,
    GROUPED_CELL_URLS = 50,
};

typedef struct target {
    uint32_t dot;
    uint32_t links;
} target;

typedef struct writing {
    const sm_graph *graph;
    const sm_dots *dots;
    sm_query query;
    sm_link_texts texts;
    sm_buf json;
    sm_buf *buf;
    sm_output *output; /* NULL for a served page */
    target *targets;   /* of the folder being written */
    uint32_t target_count;
    uint32_t *place; /* by dot: where it is in `targets`, counted from 1 */
} writing;

static void add_escaped(sm_buf *buf, sm_str json)
{
    while (json.ptr) {
        sm_buf_add(buf, sm_str_cut(&json, '<'));
        sm_buf_add_text(buf, json.ptr ? "\\u003c" : "");
    }
}

static sm_status flush_json(writing *state, sm_error *error)
{
    add_escaped(state->buf, sm_buf_str(&state->json));
    if (state->json.failed || state->buf->failed || sm_query_failed(&state->query))
        return sm_fail_memory(error);
    sm_buf_reset(&state->json);
    sm_output *output = state->output;
    return !output || sm_output_drain(output) ? SM_OK : sm_fail_again(&output->failure, error);
}

static void count_link(writing *state, uint32_t dot)
{
    if (!state->place[dot]) {
        state->targets[state->target_count++] = (target){.dot = dot};
        state->place[dot] = state->target_count;
    }
    state->targets[state->place[dot] - 1].links++;
}

static int heaviest_first(const void *left, const void *right)
{
    const target *a = left;
    const target *b = right;
    if (a->links != b->links)
        return a->links > b->links ? -1 : 1;
    return a->dot < b->dot ? -1 : 1;
}

/*
 * A number in a series is its distance from the one before, doubled, less one if it is backwards.
 * That is written five bits to a character, the lowest first: '?' to '^' if more follow, '_' to '~'
 * if not.
 */
static void add_to_series(sm_buf *json, uint64_t number, uint64_t *previous)
{
    uint64_t code = number >= *previous ? 2 * (number - *previous) : 2 * (*previous - number) - 1;
    for (; code >= 32; code /= 32) {
        char digit = (char)('?' + code % 32);
        sm_buf_append(json, (char[]){digit, digit}, digit == '\\' ? 2 : 1);
    }
    sm_buf_add_char(json, (char)('_' + code));
    *previous = number;
}

static void add_count(sm_buf *json, uint64_t count)
{
    sm_buf_add_u64(json, count);
    sm_buf_add_char(json, ',');
}

/* Clicks and entries both use UINT32_MAX for none, which the script knows as -1. */
static void add_index(sm_buf *json, uint32_t index)
{
    if (index == UINT32_MAX)
        sm_buf_add_text(json, "-1,");
    else
        add_count(json, index);
}

static void add_text(sm_buf *json, sm_str text)
{
    sm_json_add_string(json, text.ptr ? text : SM_STR(""));
    sm_buf_add_char(json, ',');
}

static void add_rank(sm_buf *json, double rank)
{
    sm_cell_add_number(json, (sm_cell){.kind = SM_CELL_FRACTION, .fraction = rank});
    sm_buf_add_char(json, ',');
}

/* A node's own entry, or else that of the folder it is grouped in. */
static uint32_t nearest_entry(const sm_dots *dots, sm_node_id id)
{
    if (id == SM_NO_NODE)
        return SM_NO_DOT;
    return dots->entry_of[id] != SM_NO_DOT ? dots->entry_of[id] : dots->dot_of[id];
}

/* The entries that a page links to or, `as_texts`, the numbers of those links' texts. */
static void add_links(writing *state, sm_node_id id, bool as_texts)
{
    uint32_t dot = state->dots->entry_of[id];
    uint32_t count = sm_graph_node(state->graph, id)->edge_count;
    uint64_t previous = as_texts ? 0 : dot;
    sm_targets out = sm_graph_out(state->graph, id);
    sm_buf_add_char(&state->json, '"');
    for (sm_node_id to, edge = 0; dot < state->dots->count && sm_targets_next(&out, &to); edge++) {
        uint32_t entry = nearest_entry(state->dots, to);
        if (entry != SM_NO_DOT)
            add_to_series(&state->json,
                          as_texts ? sm_link_text(&state->texts, dot, edge, count) : entry,
                          &previous);
    }
    sm_buf_add_char(&state->json, '"');
}

static void add_page(writing *state, sm_node_id id)
{
    const sm_graph *graph = state->graph;
    const sm_node *node = sm_graph_node(graph, id);
    sm_buf *json = &state->json;
    state->query.subject = id;
    state->query.total = 0;
    if (state->output)
        sm_query_run(&state->query, &sm_referrers_table, 1);
    add_text(json, sm_graph_url(graph, id));
    add_count(json, 0);
    add_count(json, sm_node_failed(node));
    add_index(json, sm_graph_clicks(graph, id));
    add_rank(json, sm_graph_rank(graph, id));
    add_links(state, id, false);
    sm_buf_add_char(json, ',');
    add_text(json, sm_utf8_take(sm_graph_text(graph, node->title), TITLE_BYTES));
    add_count(json, node->kind);
    add_count(json, node->status);
    add_text(json, sm_graph_text(graph, node->error_kind));
    add_text(json, sm_graph_url(graph, node->redirect));
    add_text(json, node->skip ? sm_str_of(sm_skip_reason_name(node->skip)) : SM_ABSENT);
    add_count(json, node->indexable);
    add_count(json, node->bytes);
    add_count(json, node->ms);
    add_count(json, sm_graph_in(graph, id).count);
    add_count(json, node->edge_count);
    add_count(json, state->query.total);
    add_index(json, nearest_entry(state->dots, sm_graph_previous(graph, id)));
    add_index(json, nearest_entry(state->dots, node->found_on));
    add_index(json, state->dots->dot_of[id]);
    if (state->output)
        add_links(state, id, true);
    else
        sm_buf_add_text(json, "\"\"");
}

static void add_folder_links(writing *state, uint32_t index)
{
    const sm_dots *dots = state->dots;
    state->target_count = 0;
    for (sm_node_id id = dots->items[index].first; id != SM_NO_NODE; id = dots->next[id]) {
        sm_targets out = sm_graph_out(state->graph, id);
        for (sm_node_id to; sm_targets_next(&out, &to);) {
            if (dots->dot_of[to] != SM_NO_DOT && dots->dot_of[to] != index)
                count_link(state, dots->dot_of[to]);
        }
    }
    for (uint32_t i = 0; i < state->target_count; i++)
        state->place[state->targets[i].dot] = 0;
    qsort(state->targets, state->target_count, sizeof(target), heaviest_first);
    uint64_t previous = index;
    sm_buf_add_char(&state->json, '"');
    for (uint32_t i = 0; i < SM_MIN(state->target_count, FOLDER_LINKS); i++)
        add_to_series(&state->json, state->targets[i].dot, &previous);
    sm_buf_add_char(&state->json, '"');
}

static void add_folder(writing *state, uint32_t index)
{
    const sm_dot *dot = &state->dots->items[index];
    uint32_t clicks = SM_UNREACHABLE;
    uint64_t failed = 0;
    double rank = 0;
    for (sm_node_id id = dot->first; id != SM_NO_NODE; id = state->dots->next[id]) {
        rank += sm_graph_rank(state->graph, id);
        clicks = SM_MIN(clicks, sm_graph_clicks(state->graph, id));
        failed += sm_node_failed(sm_graph_node(state->graph, id));
    }
    add_text(&state->json, dot->url);
    add_count(&state->json, dot->grouped);
    add_count(&state->json, failed);
    add_index(&state->json, clicks);
    add_rank(&state->json, rank);
    add_folder_links(state, index);
}

static sm_status write_entries(writing *state, sm_error *error)
{
    const sm_dots *dots = state->dots;
    sm_status status = SM_OK;
    sm_buf_printf(&state->json, ",\"dotCount\":%u,\"entries\":[", dots->count);
    for (uint32_t i = 0; i < dots->count + dots->other_count && status == SM_OK; i++) {
        sm_buf_add_text(&state->json, i ? ",\n[" : "\n[");
        if (i >= dots->count)
            add_page(state, dots->others[i - dots->count]);
        else if (dots->items[i].grouped)
            add_folder(state, i);
        else
            add_page(state, dots->items[i].first);
        sm_buf_add_char(&state->json, ']');
        status = flush_json(state, error);
    }
    sm_buf_add_text(&state->json, "],\n\"linkTexts\":[");
    for (uint32_t i = 0; i < state->texts.texts.count && status == SM_OK; i++) {
        sm_buf_add_text(&state->json, i ? "," : "");
        sm_json_add_string(&state->json, sm_interner_text(&state->texts.texts, i));
        status = flush_json(state, error);
    }
    sm_buf_add_char(&state->json, ']');
    return status;
}

/* The map works out the overview and the rankings of pages itself. */
static bool holds_list(const sm_report_table *table)
{
    for (const sm_column *column = table->columns; column->name; column++) {
        if (table->kind == SM_TABLE_RANKING && strcmp(column->name, "url") == 0)
            return false;
    }
    return table->kind != SM_TABLE_OVERVIEW;
}

/* Adds "NAME":{"columns","rows","cut"}. A URL that has an entry is written as its number. */
static void add_list(writing *state, const sm_report_table *table)
{
    sm_query *query = &state->query;
    sm_buf *json = &state->json;
    size_t start = json->len;
    sm_report_plan plan = {.cell_urls = state->dots->is_grouped ? GROUPED_CELL_URLS : SIZE_MAX};
    sm_printing printing = {&plan, .query = query, .table = table, .buf = json,
                            .short_names = state->dots->entry_of};
    query->cell_urls = plan.cell_urls;
    sm_query_run(query, table, state->dots->is_grouped ? GROUPED_LIST_ROWS : LIST_ROWS);
    sm_buf_printf(json, "\n\"%s\":{\"columns\":", table->name);
    for (const sm_column *column = table->columns; column->name; column++)
        sm_buf_printf(json, "%c\"%s\"", column == table->columns ? '[' : ',', column->name);
    sm_buf_add_text(json, "],\"rows\":[");
    for (size_t i = 0; i < sm_query_row_count(query) && json->len - start < LIST_BYTES; i++)
        sm_json_printer.row(&printing, sm_query_row(query, i));
    sm_buf_printf(json, "],\"cut\":%s}", printing.has_cut_cell ? "true" : "false");
}

/* The report gives each list's description and total, and the rows follow it. */
static sm_status write_report(writing *state, sm_error *error)
{
    sm_report_plan plan = sm_report_whole_plan(SM_REPORT_JSON);
    plan.rows = plan.notice_rows = plan.ranking_rows = plan.cell_urls = 1;
    sm_buf_add_text(&state->json, ",\"report\":");
    sm_status status = sm_report_render(state->query.facts, &plan, &state->json, NULL, error);
    sm_buf_add_text(&state->json, ",\"lists\":{");
    for (size_t i = 0, held = 0; i < sm_site_table_count() && status == SM_OK; i++) {
        if (!holds_list(sm_report_table_at(i)))
            continue;
        sm_buf_add_text(&state->json, held++ ? "," : "");
        add_list(state, sm_report_table_at(i));
        status = flush_json(state, error);
    }
    sm_buf_add_char(&state->json, '}');
    return status;
}

void sm_view_add_names(sm_buf *buf, sm_list crawls)
{
    SM_SCOPED(sm_buf) json = {0};
    sm_buf_add_text(&json, "{\"crawls\":[");
    for (size_t i = 0; i < crawls.count; i++) {
        sm_buf_add_text(&json, i ? "," : "");
        sm_json_add_string(&json, sm_str_of(crawls.items[i]));
    }
    sm_buf_add_char(&json, ']');
    add_escaped(buf, sm_buf_str(&json));
    buf->failed |= json.failed;
}

sm_status sm_view_add_data(const sm_facts *facts, const sm_dots *dots, sm_buf *buf,
                           sm_output *output, sm_error *error)
{
    sm_status status = SM_OK;
    writing state = {
        .graph = facts->graph,
        .dots = dots,
        .buf = buf,
        .output = output,
        .targets = calloc((size_t)dots->count + 1, sizeof *state.targets),
        .place = calloc((size_t)dots->count + 1, sizeof *state.place),
    };
    sm_query_init(&state.query, facts, SM_NO_NODE);
    if (!state.targets || !state.place || sm_query_failed(&state.query))
        status = sm_fail_memory(error);
    if (status == SM_OK && output)
        status = sm_link_texts_init(&state.texts, facts, dots, error);
    if (status == SM_OK)
        status = write_report(&state, error);
    if (status == SM_OK)
        status = write_entries(&state, error);
    sm_buf_add_char(&state.json, '}');
    if (status == SM_OK)
        status = flush_json(&state, error);
    free(state.targets);
    free(state.place);
    sm_link_texts_deinit(&state.texts);
    sm_query_deinit(&state.query);
    sm_buf_deinit(&state.json);
    return status;
}
