/* The families of URLs that the crawl stored in crawl.json: see docs/scope.md. */
#include "analyse/report/cells.h"
#include "analyse/report/tables.h"

static void collect_families(sm_query *query)
{
    const sm_stats *stats = sm_graph_stats(query->graph);
    for (uint32_t i = 0; i < stats->family_count; i++) {
        const sm_family *family = &stats->families[i];
        sm_query_add(query, (sm_row){.weight = (double)(family->requests + family->skipped),
                                     .label = sm_str_of(family->pattern),
                                     .key = i,
                                     .count = family->requests});
    }
}

static const sm_family *family_of(const sm_query *query, const sm_row *row)
{
    return &sm_graph_stats(query->graph)->families[row->key];
}

static sm_cell new_pages_cell(sm_query *query, const sm_row *row)
{
    return sm_count_cell(family_of(query, row)->new_pages);
}

static sm_cell led_to_cell(sm_query *query, const sm_row *row)
{
    return sm_count_cell(family_of(query, row)->led_to);
}

static sm_cell skipped_cell(sm_query *query, const sm_row *row)
{
    return sm_count_cell(family_of(query, row)->skipped);
}

static sm_cell example_cell(sm_query *query, const sm_row *row)
{
    return sm_text_cell(sm_str_of(family_of(query, row)->example));
}

static sm_cell evidence_cell(sm_query *query, const sm_row *row)
{
    return sm_text_cell(sm_str_of(family_of(query, row)->evidence));
}

static sm_cell undo_cell(sm_query *query, const sm_row *row)
{
    const sm_family *family = family_of(query, row);
    query->text.len = 0;
    sm_buf_add_text(&query->text, "--crawl-family ");
    sm_buf_add_shell_word(&query->text, family->pattern);
    return sm_text_cell(family->skipped ? sm_buf_str(&query->text) : SM_ABSENT);
}

const sm_report_table sm_families_table = {
    .name = "families",
    .title = "Families of URLs",
    .kind = SM_TABLE_FACTS,
    .collect = collect_families,
    .columns = SM_COLUMNS({"requests", .get = sm_cell_count}, {"newPages", .get = new_pages_cell},
                          {"ledTo", .get = led_to_cell}, {"skipped", .get = skipped_cell},
                          {"pattern", .get = sm_cell_label},
                          {"evidence", .get = evidence_cell, .below = "cut:"},
                          {"undo", .get = undo_cell, .below = "to undo:"},
                          {"example", .get = example_cell, .not_in_text = true}),
};
