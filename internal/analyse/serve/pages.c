#include "analyse/serve/pages.h"

#include <math.h>

#include "analyse/report/cells.h"
#include "analyse/report/render.h"
#include "analyse/report/subject.h"
#include "analyse/report/tables.h"
#include "base/error.h"
#include "base/json.h"

typedef enum column {
    URL,
    TITLE,
    STATE,
    ERROR,
    REDIRECT,
    SKIP,
    STATUS, /* from here on, numbers */
    INDEXABLE,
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
    [ERROR] = "error",
    [REDIRECT] = "redirect",
    [SKIP] = "skip",
    [STATUS] = "status",
    [INDEXABLE] = "indexable",
    [CLICKS] = "clicks",
    [IN_LINKS] = "inLinks",
    [OUT_LINKS] = "outLinks",
    [PAGERANK] = "pagerank",
    [BYTES] = "bytes",
    [MS] = "ms",
};

typedef struct selection {
    sm_report_table table; /* first, so that query->table can be cast to the selection */
    sm_str typed;
    sm_word_filter *words;
    const sm_served *served;
    sm_node_id typed_node; /* matches, and unless an order is named comes first */
    sm_str status;
    uint64_t status_code; /* if that is a number */
    sm_str section;
    sm_str indexable;
    uint64_t rule; /* its bit, or 0 */
    bool has_order;
    column sort;
    bool falls;
} selection;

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

void sm_add_page_row(sm_buf *json, const sm_graph *graph, sm_node_id id)
{
    for (column which = 0; which < COLUMN_COUNT; which++) {
        sm_buf_printf(json, "%c\"%s\":", which ? ',' : '{', column_names[which]);
        if (which < STATUS) {
            sm_str text = text_in(graph, id, which);
            sm_json_add_string(json, text.ptr ? text : SM_STR(""));
            continue;
        }
        double number = number_in(graph, id, which);
        if (which == INDEXABLE)
            sm_buf_add_text(json, number > 0 ? "true" : "false");
        else if (which == PAGERANK)
            sm_cell_add_number(json, (sm_cell){.kind = SM_CELL_FRACTION, .fraction = number});
        else
            sm_buf_printf(json, "%.0f", number);
    }
    sm_buf_add_char(json, '}');
}

static bool has_status(const selection *chosen, const sm_node *node)
{
    if (!chosen->status.ptr)
        return node->kind == SM_NODE_CRAWLED || chosen->typed.ptr || chosen->rule;
    if (sm_str_equal(chosen->status, sm_str_of(sm_node_kind_name(node->kind))))
        return true;
    if (node->kind != SM_NODE_CRAWLED)
        return false;
    if (chosen->status_code)
        return node->status == chosen->status_code;
    const char *word = node->redirect == SM_NO_NODE ? "ok" : "redirect";
    return sm_str_equal(chosen->status, sm_str_of(sm_node_failed(node) ? "broken" : word));
}

static bool is_in_section(sm_str url, sm_str section)
{
    sm_str_cut(&url, '/');
    return url.len && sm_str_starts_with(sm_str_drop(url, 1), section);
}

static bool is_selected(const selection *chosen, const sm_graph *graph, sm_node_id id)
{
    const sm_node *node = sm_graph_node(graph, id);
    return (!chosen->typed.ptr || id == chosen->typed_node ||
            sm_word_filter_matches(chosen->words, id)) &&
           (!chosen->rule || sm_served_rules(chosen->served, id) & chosen->rule) &&
           has_status(chosen, node) &&
           (!chosen->indexable.ptr ||
            sm_str_equal(chosen->indexable, node->indexable ? SM_STR("yes") : SM_STR("no"))) &&
           (!chosen->section.ptr || is_in_section(sm_graph_url(graph, id), chosen->section));
}

/* Equal numbers go by URL, and equal texts by node. */
static void collect_selection(sm_query *query)
{
    const selection *chosen = (const selection *)query->table;
    bool by_text = chosen->sort < STATUS;
    query->labels_fall = by_text && chosen->falls;
    for (sm_node_id id = 0, count = sm_graph_node_count(query->graph); id < count; id++) {
        if (!is_selected(chosen, query->graph, id))
            continue;
        double number = by_text ? 0 : number_in(query->graph, id, chosen->sort);
        number = number < 0 ? SM_UNREACHABLE : number;
        sm_row row = {.weight = chosen->falls ? number : -number,
                      .label = text_in(query->graph, id, by_text ? chosen->sort : URL),
                      .key = id,
                      .count = id};
        row.weight = id == chosen->typed_node && !chosen->has_order ? INFINITY : row.weight;
        sm_query_add(query, row);
    }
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

static sm_status choose_rule(selection *chosen, sm_str name, sm_error *error)
{
    for (size_t i = 0; i < sm_rule_count; i++) {
        if (!sm_str_equal(name, sm_str_of(sm_rules[i].name)))
            continue;
        chosen->rule = UINT64_C(1) << i;
        return SM_OK;
    }
    return name.ptr ? sm_fail(error, SM_ERR_USAGE, "there is no rule of that name") : SM_OK;
}

sm_status sm_answer_pages(const sm_question *question, sm_buf *json, sm_error *error)
{
    sm_query *query = &question->served->query;
    sm_word_filter words;
    selection chosen = {
        .table.collect = collect_selection,
        .typed = sm_question_get(question, "q"),
        .words = &words,
        .served = question->served,
        .typed_node = SM_NO_NODE,
        .status = sm_question_get(question, "status"),
        .section = sm_question_get(question, "section"),
        .indexable = sm_question_get(question, "indexable"),
    };
    if (!sm_str_trim(chosen.typed).len)
        chosen.typed = SM_ABSENT;
    if (chosen.typed.ptr &&
        sm_find_subject(query->graph, chosen.typed.ptr, &chosen.typed_node, NULL) != SM_OK)
        chosen.typed_node = SM_NO_NODE;
    if (!sm_str_to_u64(chosen.status, &chosen.status_code))
        chosen.status_code = 0;
    sm_status status = choose_order(&chosen, sm_question_get(question, "sort"), error);
    if (status == SM_OK)
        status = choose_rule(&chosen, sm_question_get(question, "finding"), error);
    if (status != SM_OK)
        return status;

    sm_word_filter_init(&words, &question->served->folded_text, chosen.typed);
    sm_begin_slice(question, &chosen.table, json);
    query->table = NULL;
    for (size_t i = 0; i < sm_query_row_count(query); i++) {
        sm_buf_add_text(json, i ? "," : "");
        sm_add_page_row(json, query->graph, sm_query_row(query, i)->key);
    }
    sm_buf_add_text(json, "],\"unsearched\":0}");
    json->failed |= sm_word_filter_failed(&words);
    sm_word_filter_deinit(&words);
    return SM_OK;
}
