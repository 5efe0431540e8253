#include "analyse/report/render.h"

#include "analyse/report/tables.h"
#include "base/error.h"

static const sm_printer *const printers[] = {
    [SM_REPORT_TEXT] = &sm_text_printer,
    [SM_REPORT_JSON] = &sm_json_printer,
    [SM_REPORT_CSV] = &sm_csv_printer,
};

sm_report_plan sm_report_whole_plan(sm_report_format format)
{
    return (sm_report_plan){
        .format = format,
        .table_count = sm_site_table_count(),
        .subject = SM_NO_NODE,
        .rows = SIZE_MAX,
        .notice_rows = SIZE_MAX,
        .ranking_rows = SIZE_MAX,
        .cell_urls = SIZE_MAX,
    };
}

static void take_step(void (*step)(sm_printing *), sm_printing *printing)
{
    if (step)
        step(printing);
}

static size_t row_limit(const sm_report_plan *plan, const sm_report_table *table)
{
    enum {
        FEWEST_BARS = 30 /* a distribution cut short misleads */
    };
    if (table->kind == SM_TABLE_DISTRIBUTION)
        return SM_MAX(plan->rows, (size_t)FEWEST_BARS);
    if (table == &sm_path_table || table == &sm_overview_table)
        return SIZE_MAX;
    if (table->severity == SM_SEVERITY_NOTICE)
        return plan->notice_rows;
    return table->kind == SM_TABLE_RANKING ? plan->ranking_rows : plan->rows;
}

static sm_status render_table(sm_printing *printing, const sm_report_table *table,
                              sm_output *output, sm_error *error)
{
    const sm_printer *printer = printers[printing->plan->format];
    sm_query *query = printing->query;
    printing->table = table;
    printing->lack = sm_report_table_lacks(table, query->facts);
    sm_query_run(query, table, row_limit(printing->plan, table));
    if (sm_query_failed(query))
        return sm_fail_memory(error);

    take_step(printer->begin_table, printing);
    for (size_t i = 0; i < sm_query_row_count(query); i++) {
        printer->row(printing, sm_query_row(query, i));
        if (output && !sm_output_drain(output))
            return sm_fail_again(&output->failure, error);
    }
    take_step(printer->end_table, printing);
    return SM_OK;
}

sm_status sm_report_render(const sm_facts *facts, const sm_report_plan *plan, sm_buf *buf,
                           sm_output *output, sm_error *error)
{
    SM_SCOPED(sm_query) query;
    sm_printing printing = {plan, sm_summarise(facts), &query, .buf = buf};
    sm_query_init(&query, facts, plan->subject);
    query.cell_urls = plan->cell_urls;
    sm_status status = sm_query_failed(&query) ? sm_fail_memory(error) : SM_OK;

    take_step(printers[plan->format]->begin, &printing);
    for (size_t i = 0; i < plan->table_count && status == SM_OK; i++)
        status = render_table(&printing, sm_report_table_at(plan->first_table + i), output, error);
    take_step(printers[plan->format]->end, &printing);

    if (status == SM_OK && (sm_query_failed(&query) || buf->failed))
        status = sm_fail_memory(error);
    return status;
}
