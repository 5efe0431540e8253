/* The list that a report opens with: each rule that found something, the gravest first. */
#include "analyse/report/cells.h"
#include "analyse/report/tables.h"

static void collect_overview(sm_query *query)
{
    SM_SCOPED(sm_query) counting;
    sm_query_init(&counting, query->facts, SM_NO_NODE);
    for (uint32_t i = 0; i < sm_rule_count && !sm_query_failed(&counting); i++) {
        sm_query_run(&counting, &sm_rules[i], 1);
        if (counting.total)
            sm_query_add(query, (sm_row){.weight = -(double)i, .key = i, .count = counting.total});
    }
    query->failed |= sm_query_failed(&counting);
}

static sm_cell severity_cell(sm_query *query, const sm_row *row)
{
    (void)query;
    return sm_text_cell(sm_str_of(sm_severity_name(sm_rules[row->key].severity)));
}

static sm_cell list_cell(sm_query *query, const sm_row *row)
{
    (void)query;
    return sm_text_cell(sm_str_of(sm_rules[row->key].name));
}

static sm_cell title_cell(sm_query *query, const sm_row *row)
{
    (void)query;
    return sm_text_cell(sm_str_of(sm_rules[row->key].title));
}

static sm_cell meaning_cell(sm_query *query, const sm_row *row)
{
    (void)query;
    return sm_text_cell(sm_str_of(sm_rules[row->key].meaning));
}

static sm_cell remedy_cell(sm_query *query, const sm_row *row)
{
    (void)query;
    return sm_text_cell(sm_str_of(sm_rules[row->key].remedy));
}

const sm_report_table sm_overview_table = {
    .name = "overview",
    .title = "What to fix first",
    .kind = SM_TABLE_OVERVIEW,
    .collect = collect_overview,
    .columns = SM_COLUMNS({"severity", .get = severity_cell}, {"findings", .get = sm_cell_count},
                          {"list", .get = list_cell}, {"title", .get = title_cell},
                          {"meaning", .get = meaning_cell, .not_in_text = true},
                          {"remedy", .get = remedy_cell, .not_in_text = true}),
};
