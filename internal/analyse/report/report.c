/* Turns a report's settings into a plan, loads the crawls and writes the output. */
#include "sitemapper/report.h"

#include <stdio.h>

#include "analyse/report/render.h"
#include "analyse/report/saved.h"
#include "analyse/report/subject.h"
#include "analyse/report/tables.h"
#include "base/error.h"
#include "store/output/guard.h"

enum {
    TEXT_ROWS = 10,
    TEXT_NOTICE_ROWS = 3,
    TEXT_RANKING_ROWS = 5,
    TEXT_CELL_URLS = 3,
    JSON_RANKING_ROWS = 100,
};

static sm_status choose_table(sm_report_plan *plan, const sm_report_config *config, sm_error *error)
{
    size_t index = sm_report_table_index(sm_str_of(config->list));
    if (index < plan->first_table || index >= plan->first_table + plan->table_count)
        return sm_fail(error, SM_ERR_USAGE,
                       "there is no list '%s' %s --url; see 'sitemapper report --help'",
                       config->list, config->url ? "with" : "without");
    plan->first_table = index;
    plan->table_count = 1;
    return SM_OK;
}

static void set_limits(sm_report_plan *plan, const sm_report_config *config)
{
    if (config->top < 0 || (config->top == 0 && config->list))
        return;
    if (config->format == SM_REPORT_TEXT) {
        plan->rows = TEXT_ROWS;
        plan->notice_rows = TEXT_NOTICE_ROWS;
        plan->ranking_rows = TEXT_RANKING_ROWS;
        plan->cell_urls = TEXT_CELL_URLS;
    } else {
        plan->ranking_rows = JSON_RANKING_ROWS;
    }
    if (config->top)
        plan->rows = plan->notice_rows = plan->ranking_rows = (size_t)config->top;
}

static sm_status make_plan(const sm_report_config *config, sm_report_plan *plan, sm_error *error)
{
    *plan = sm_report_whole_plan(config->format);
    if (config->url) {
        plan->first_table = plan->table_count;
        plan->table_count = SM_SUBJECT_TABLE_COUNT;
    }
    set_limits(plan, config);
    if (config->list)
        return choose_table(plan, config, error);
    if (config->format == SM_REPORT_CSV)
        return sm_fail(error, SM_ERR_USAGE, "CSV holds one list: name it with --list");
    return SM_OK;
}

static void pass_on_caveats(const sm_facts *facts, const sm_report_table *table,
                            const sm_report_config *config)
{
    sm_summary summary = sm_summarise(facts);
    for (size_t i = 0; i < summary.caveat_count; i++)
        config->warn(config->warn_context, summary.caveats[i]);
    const char *lack = sm_report_table_lacks(table, facts);
    if (lack) {
        char message[SM_CAVEAT_BYTES];
        snprintf(message, sizeof message, "%s: unknown without %s.", table->title, lack);
        config->warn(config->warn_context, message);
    }
}

static sm_status find_result(const sm_facts *facts, const sm_report_config *config, sm_error *error)
{
    const sm_report_table *chosen = config->list ? sm_report_table_named(config->list) : NULL;
    sm_report_result *result = config->result;
    *result = (sm_report_result){.ending = sm_graph_stats(facts->graph)->ending};
    SM_SCOPED(sm_query) query;
    sm_query_init(&query, facts, SM_NO_NODE);
    for (size_t i = 0; i < sm_rule_count && !result->worst && !sm_query_failed(&query); i++) {
        if (chosen && chosen->severity && chosen != &sm_rules[i])
            continue;
        sm_query_run(&query, &sm_rules[i], 1);
        result->worst = query.total ? sm_rules[i].severity : SM_SEVERITY_NONE;
    }
    return sm_query_failed(&query) ? sm_fail_memory(error) : SM_OK;
}

sm_status sm_report(sm_list crawls, const sm_report_config *config, sm_error *error)
{
    sm_report_plan plan;
    SM_SCOPED(sm_facts) facts = {.progress = config->progress};
    SM_SCOPED(sm_output) output = {0};
    sm_status status = make_plan(config, &plan, error);
    if (status == SM_OK)
        status = sm_output_guard(config->output, crawls, error);
    if (status == SM_OK)
        status = sm_facts_load(&facts, crawls, error);
    if (status == SM_OK && !config->url && !config->list)
        status = sm_saved_lists_load(&facts, error);
    if (status == SM_OK && config->url)
        status = sm_find_subject(facts.graph, config->url, &plan.subject, error);
    if (status == SM_OK && config->result)
        status = find_result(&facts, config, error);
    if (status == SM_OK)
        status = sm_output_open(&output, config->output, crawls, error);
    if (status == SM_OK)
        status = sm_report_render(&facts, &plan, &output.buf, &output, error);
    if (status == SM_OK)
        status = sm_output_close(&output, sm_graph_stats(facts.graph), error);
    if (status == SM_OK && config->format == SM_REPORT_CSV && config->warn)
        pass_on_caveats(&facts, sm_report_table_at(plan.first_table), config);
    return status;
}
