/* The answers about one page, one list, and the crawl's progress. */
#include <inttypes.h>

#include "analyse/report/render.h"
#include "analyse/report/tables.h"
#include "analyse/serve/question.h"
#include "base/error.h"
#include "store/read/replay.h"

enum {
    CELL_URLS = 100 /* unless the whole list is asked for */
};

sm_status sm_answer_page(const sm_question *question, sm_buf *json, sm_error *error)
{
    (void)error;
    sm_query *query = question->query;
    sm_node_id id = sm_question_find_subject(question);
    if (id == SM_NO_NODE) {
        sm_buf_add_text(json, "null");
        return SM_OK;
    }
    sm_buf_add_text(json, "{\"page\":");
    sm_add_page_row(json, query->graph, id);
    sm_buf_add_text(json, ",\"way\":[");
    sm_query_run(query, &sm_path_table, SIZE_MAX);
    for (size_t i = 0; i < sm_query_row_count(query); i++) {
        sm_buf_add_text(json, i ? "," : "");
        sm_add_page_row(json, query->graph, sm_query_row(query, i)->key);
    }
    sm_buf_add_text(json, "],\"findings\":[");
    for (size_t i = 0, count = 0; i < sm_rule_count; i++) {
        if (sm_served_rules(question->served, id) >> i & 1)
            sm_buf_printf(json, "%s\"%s\"", count++ ? "," : "", sm_rules[i].name);
    }
    sm_buf_add_text(json, "]}");
    return SM_OK;
}

sm_status sm_answer_list(const sm_question *question, sm_buf *out, sm_error *error)
{
    sm_query *query = question->query;
    size_t index = sm_report_table_index(sm_question_get(question, "name"));
    if (index >= sm_site_table_count())
        return sm_fail(error, SM_ERR_USAGE, "there is no list of that name");

    sm_report_plan plan = {.cell_urls = question->end == SIZE_MAX ? SIZE_MAX : CELL_URLS};
    query->cell_urls = plan.cell_urls;
    sm_begin_slice(question, sm_report_table_at(index), out);
    sm_printing printing = {.plan = &plan, .query = query, .table = query->table, .buf = out};
    const sm_printer *printer = question->is_csv ? &sm_csv_printer : &sm_json_printer;
    if (question->is_csv)
        printer->begin_table(&printing);
    for (size_t i = 0; i < sm_query_row_count(query); i++)
        printer->row(&printing, sm_query_row(query, i));
    if (!question->is_csv)
        sm_buf_printf(out, "],\"cut\":%s}", printing.has_cut_cell ? "true" : "false");
    return SM_OK;
}

sm_status sm_answer_progress(const sm_question *question, sm_buf *json, sm_error *error)
{
    (void)error;
    const sm_served *served = question->served;
    sm_buf_printf(json, "{\"running\":%s,\"changed\":%s,\"storedBytes\":%" PRIu64 "}",
                  sm_served_is_running(served) ? "true" : "false",
                  sm_served_is_stale(served) ? "true" : "false",
                  sm_replayer_stored_bytes(served->facts.replayer));
    return SM_OK;
}
