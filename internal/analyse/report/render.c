#include "analyse/report/render.h"

#include "analyse/report/tables.h"
#include "base/error.h"

static const sm_table *const site_tables[] = {
    &sm_statuses_table,
    &sm_clicks_table,
    &sm_depths_table,
    &sm_broken_table,
    &sm_loops_table,
    &sm_chains_table,
    &sm_orphans_table,
    &sm_unlisted_table,
    &sm_bad_entries_table,
    &sm_missing_titles_table,
    &sm_duplicate_titles_table,
    &sm_conflicts_table,
    &sm_noindex_table,
    &sm_redirects_table,
    &sm_pagerank_table,
    &sm_in_links_table,
    &sm_deepest_table,
    &sm_slowest_table,
    &sm_largest_table,
    &sm_external_hosts_table,
    &sm_skip_reasons_table,
    &sm_skipped_table,
};

static const sm_renderer *const renderers[] = {
    [SM_REPORT_TEXT] = &sm_text_renderer,
    [SM_REPORT_JSON] = &sm_json_renderer,
    [SM_REPORT_CSV] = &sm_csv_renderer,
};

sm_report_plan sm_report_whole_plan(sm_report_format format)
{
    return (sm_report_plan){
        .format = format,
        .tables = site_tables,
        .table_count = SM_COUNT(site_tables),
        .subject = SM_NO_NODE,
        .rows = SIZE_MAX,
        .ranking_rows = SIZE_MAX,
        .cell_urls = SIZE_MAX,
    };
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

static void take_step(void (*step)(sm_rendering *), sm_rendering *rendering)
{
    if (step)
        step(rendering);
}

static size_t row_limit(const sm_report_plan *plan, const sm_table *table)
{
    enum {
        FEWEST_BARS = 30 /* a distribution cut short misleads */
    };
    if (table->kind == SM_TABLE_DISTRIBUTION)
        return SM_MAX(plan->rows, (size_t)FEWEST_BARS);
    if (table == &sm_path_table)
        return SIZE_MAX;
    return table->kind == SM_TABLE_RANKING ? plan->ranking_rows : plan->rows;
}

static sm_status render_table(sm_rendering *rendering, const sm_table *table, sm_output *output,
                              sm_error *error)
{
    const sm_renderer *renderer = renderers[rendering->plan->format];
    sm_query *query = &rendering->query;
    rendering->table = table;
    rendering->applies = !table->needs_sitemap || rendering->summary.sitemap_entries;
    sm_query_start(query, row_limit(rendering->plan, table));
    if (rendering->applies)
        sm_query_collect(query, table);
    if (sm_query_failed(query))
        return sm_fail_memory(error);

    take_step(renderer->begin_table, rendering);
    for (size_t i = 0; i < sm_query_row_count(query); i++) {
        renderer->row(rendering, sm_query_row(query, i));
        sm_status status = output ? sm_output_drain(output, error) : SM_OK;
        if (status != SM_OK)
            return status;
    }
    take_step(renderer->end_table, rendering);
    return SM_OK;
}

sm_status sm_report_render(const sm_graph *graph, const sm_report_plan *plan, sm_buf *buf,
                           sm_output *output, sm_error *error)
{
    sm_rendering rendering = {.plan = plan, .summary = sm_summarise(graph), .buf = buf};
    sm_query_init(&rendering.query, graph, plan->subject);
    sm_status status = sm_query_failed(&rendering.query) ? sm_fail_memory(error) : SM_OK;

    take_step(renderers[plan->format]->begin, &rendering);
    for (size_t i = 0; i < plan->table_count && status == SM_OK; i++)
        status = render_table(&rendering, plan->tables[i], output, error);
    take_step(renderers[plan->format]->end, &rendering);

    if (status == SM_OK &&
        (sm_query_failed(&rendering.query) || buf->failed || rendering.empty_titles.failed))
        status = sm_fail_memory(error);
    sm_buf_deinit(&rendering.empty_titles);
    sm_query_deinit(&rendering.query);
    return status;
}
