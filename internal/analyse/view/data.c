#include "analyse/view/data.h"

#include <stdlib.h>

#include "analyse/report/render.h"
#include "base/error.h"
#include "base/json.h"

enum {
    FINDING_ROWS = 500,
    RANKING_ROWS = 100,
    CELL_URLS = 20,
    FOLDER_LINKS = 100, /* the heaviest of a folder's links are kept */
    TITLE_BYTES = 300,
};

typedef struct target {
    uint32_t dot;
    uint32_t links;
} target;

typedef struct writing {
    const sm_facts *facts;
    const sm_graph *graph;
    const sm_dots *dots;
    sm_buf json;
    target *targets; /* of the dot being written */
    uint32_t target_count;
    uint32_t *place; /* by dot: where it is in `targets`, counted from 1 */
} writing;

/* What the pages of one dot come to. */
typedef struct totals {
    double rank;
    uint32_t clicks;
    uint64_t in_links;
    uint64_t other_links; /* to what was not crawled */
    uint64_t failed;
} totals;

static sm_status flush_json(sm_buf *json, sm_output *output, sm_error *error)
{
    if (json->failed)
        return sm_fail_memory(error);
    for (sm_str rest = sm_buf_str(json); rest.ptr;) {
        sm_buf_add(&output->buf, sm_str_cut(&rest, '<'));
        sm_buf_add_text(&output->buf, rest.ptr ? "\\u003c" : "");
    }
    sm_buf_reset(json);
    return sm_output_drain(output, error);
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

static totals gather(writing *state, uint32_t index)
{
    const sm_graph *graph = state->graph;
    const sm_dots *dots = state->dots;
    totals sum = {.clicks = SM_UNREACHABLE};
    state->target_count = 0;
    for (sm_node_id id = dots->items[index].first; id != SM_NO_NODE; id = dots->next[id]) {
        sum.rank += sm_graph_rank(graph, id);
        sum.clicks = SM_MIN(sum.clicks, sm_graph_clicks(graph, id));
        sum.in_links += sm_graph_in(graph, id).count;
        sum.failed += sm_node_failed(sm_graph_node(graph, id));
        sm_targets out = sm_graph_out(graph, id);
        for (sm_node_id to; sm_targets_next(&out, &to);) {
            uint32_t dot = dots->dot_of[to];
            if (dot == SM_NO_DOT)
                sum.other_links++;
            else if (dot != index)
                count_link(state, dot);
        }
    }
    for (uint32_t i = 0; i < state->target_count; i++)
        state->place[state->targets[i].dot] = 0;
    if (dots->items[index].grouped && state->target_count > FOLDER_LINKS) {
        qsort(state->targets, state->target_count, sizeof(target), heaviest_first);
        state->target_count = FOLDER_LINKS;
    }
    return sum;
}

/*
 * Each target is its distance from the one before, doubled, less one if it is backwards. That is
 * written five bits to a character, the lowest first: '?' to '^' if more follow, '_' to '~' if not.
 */
static void add_targets(writing *state, uint32_t previous)
{
    sm_buf *json = &state->json;
    sm_buf_add_char(json, '"');
    for (uint32_t i = 0; i < state->target_count; i++) {
        uint64_t dot = state->targets[i].dot;
        uint64_t code = dot >= previous ? 2 * (dot - previous) : 2 * (previous - dot) - 1;
        for (; code >= 32; code /= 32) {
            char digit = (char)('?' + code % 32);
            sm_buf_append(json, (char[]){digit, digit}, digit == '\\' ? 2 : 1);
        }
        sm_buf_add_char(json, (char)('_' + code));
        previous = (uint32_t)dot;
    }
    sm_buf_add_char(json, '"');
}

static void add_count(sm_buf *json, uint64_t count)
{
    sm_buf_add_u64(json, count);
    sm_buf_add_char(json, ',');
}

/* Clicks and dots: both use UINT32_MAX for none, which the script knows as -1. */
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

static void add_page_fields(writing *state, sm_node_id id)
{
    const sm_graph *graph = state->graph;
    const sm_node *node = sm_graph_node(graph, id);
    sm_node_id previous = sm_graph_previous(graph, id);
    add_text(&state->json, sm_str_take(sm_graph_text(graph, node->title), TITLE_BYTES));
    add_count(&state->json, node->status);
    add_text(&state->json, sm_graph_text(graph, node->error_kind));
    add_text(&state->json, sm_graph_url(graph, node->redirect));
    add_index(&state->json, previous == SM_NO_NODE ? SM_NO_DOT : state->dots->dot_of[previous]);
}

static void add_dot(writing *state, uint32_t index)
{
    const sm_dot *dot = &state->dots->items[index];
    sm_buf *json = &state->json;
    totals sum = gather(state, index);
    sm_buf_add_text(json, index ? ",\n[" : "\n[");
    add_text(json, dot->url);
    if (dot->grouped)
        sm_buf_add_text(json, "\"\",0,\"\",\"\",-1,");
    else
        add_page_fields(state, dot->first);
    add_count(json, dot->grouped);
    add_count(json, sum.failed);
    add_index(json, sum.clicks);
    sm_cell_add_number(json, (sm_cell){.kind = SM_CELL_FRACTION, .fraction = sum.rank});
    sm_buf_add_char(json, ',');
    add_count(json, sum.in_links);
    add_count(json, sum.other_links);
    add_targets(state, index);
    sm_buf_add_char(json, ']');
}

static sm_status write_all(writing *state, sm_output *output, sm_error *error)
{
    sm_report_plan plan = sm_report_whole_plan(SM_REPORT_JSON);
    plan.rows = plan.notice_rows = FINDING_ROWS;
    plan.ranking_rows = RANKING_ROWS;
    plan.cell_urls = CELL_URLS;
    sm_buf_add_text(&state->json, "{\"report\":");
    sm_status status = sm_report_render(state->facts, &plan, &state->json, NULL, error);
    sm_buf_add_text(&state->json, ",\"dots\":[");
    for (uint32_t i = 0; i < state->dots->count && status == SM_OK; i++) {
        add_dot(state, i);
        status = flush_json(&state->json, output, error);
    }
    sm_buf_add_text(&state->json, "]}");
    return status == SM_OK ? flush_json(&state->json, output, error) : status;
}

sm_status sm_view_write_data(const sm_facts *facts, const sm_dots *dots, sm_output *output,
                             sm_error *error)
{
    writing state = {
        .facts = facts,
        .graph = facts->graph,
        .dots = dots,
        .targets = calloc((size_t)dots->count + 1, sizeof *state.targets),
        .place = calloc((size_t)dots->count + 1, sizeof *state.place),
    };
    sm_status status =
        state.targets && state.place ? write_all(&state, output, error) : sm_fail_memory(error);
    free(state.targets);
    free(state.place);
    sm_buf_deinit(&state.json);
    return status;
}
