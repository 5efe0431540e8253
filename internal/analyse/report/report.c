/* Turns a report's settings into a plan, loads the crawls and writes the output. */
#include "sitemapper/report.h"

#include "analyse/report/render.h"
#include "analyse/report/tables.h"
#include "base/error.h"
#include "parse/url/url.h"
#include "store/output/guard.h"

enum {
    TEXT_ROWS = 10,
    TEXT_RANKING_ROWS = 5,
    TEXT_CELL_URLS = 3,
    JSON_RANKING_ROWS = 100,
};

static const sm_table *const subject_tables[] = {&sm_subject_table, &sm_path_table,
                                                 &sm_referrers_table};

const char *sm_report_list_name(size_t index)
{
    sm_report_plan plan = sm_report_whole_plan(SM_REPORT_TEXT);
    if (index < plan.table_count)
        return plan.tables[index]->name;
    index -= plan.table_count;
    return index < SM_COUNT(subject_tables) ? subject_tables[index]->name : NULL;
}

static sm_status choose_table(sm_report_plan *plan, const sm_report_config *config, sm_error *error)
{
    sm_buf names = {0};
    for (size_t i = 0; i < plan->table_count; i++) {
        if (strcmp(plan->tables[i]->name, config->list) == 0) {
            plan->tables += i;
            plan->table_count = 1;
            sm_buf_deinit(&names);
            return SM_OK;
        }
        sm_buf_printf(&names, "%s%s", i ? ", " : "", plan->tables[i]->name);
    }
    sm_fail(error, SM_ERR_USAGE, "there is no list '%s' %s --url; choose from %s", config->list,
            config->url ? "with" : "without", sm_buf_text(&names));
    sm_buf_deinit(&names);
    return SM_ERR_USAGE;
}

static void set_limits(sm_report_plan *plan, const sm_report_config *config)
{
    if (config->top < 0 || (config->top == 0 && config->list))
        return;
    if (config->format == SM_REPORT_TEXT) {
        plan->rows = TEXT_ROWS;
        plan->ranking_rows = TEXT_RANKING_ROWS;
        plan->cell_urls = TEXT_CELL_URLS;
    } else {
        plan->ranking_rows = JSON_RANKING_ROWS;
    }
    if (config->top)
        plan->rows = plan->ranking_rows = (size_t)config->top;
}

static sm_status make_plan(const sm_report_config *config, sm_report_plan *plan, sm_error *error)
{
    *plan = sm_report_whole_plan(config->format);
    if (config->url) {
        plan->tables = subject_tables;
        plan->table_count = SM_COUNT(subject_tables);
    }
    set_limits(plan, config);
    if (config->list)
        return choose_table(plan, config, error);
    if (config->format == SM_REPORT_CSV)
        return sm_fail(error, SM_ERR_USAGE, "CSV holds one list: name it with --list");
    return SM_OK;
}

/* A path belongs to the site of a start URL, or of where one redirects to. */
static sm_node_id find_path(const sm_graph *graph, sm_str path, sm_arena *arena)
{
    sm_node_list starts = sm_graph_starts(graph);
    for (size_t i = 0; i < 2 * starts.count; i++) {
        sm_node_id start = starts.ids[i / 2];
        sm_url base;
        sm_resolved resolved;
        sm_str base_text = sm_graph_url(graph, i % 2 ? start : sm_graph_destination(graph, start));
        if (!base_text.ptr || !sm_url_split(base_text, &base) ||
            sm_url_resolve(path, &base, NULL, arena, &resolved) != SM_URL_HTTP)
            continue;
        sm_node_id id = sm_graph_find(graph, resolved.url.text);
        if (id != SM_NO_NODE)
            return id;
    }
    return SM_NO_NODE;
}

static sm_status find_subject(const sm_graph *graph, const char *typed, sm_node_id *out,
                              sm_error *error)
{
    sm_arena arena = {0};
    sm_resolved resolved;
    sm_str sought = sm_str_of(typed);
    sm_status status = SM_OK;
    if (typed[0] == '/') {
        *out = find_path(graph, sought, &arena);
    } else if ((status = sm_url_from_user(typed, &arena, &resolved, error)) == SM_OK) {
        sought = resolved.url.text;
        *out = sm_graph_find(graph, sought);
    }
    if (arena.failed)
        status = sm_fail_memory(error);
    if (status == SM_OK && *out == SM_NO_NODE)
        status = sm_fail(error, SM_ERR_USAGE,
                         "the crawl does not mention %.*s; scheme, letter case and a trailing "
                         "slash all count",
                         SM_STR_ARG(sought));
    sm_arena_deinit(&arena);
    return status;
}

static void pass_on_caveats(const sm_graph *graph, const sm_report_config *config)
{
    sm_summary summary = sm_summarise(graph);
    for (size_t i = 0; i < summary.caveat_count; i++)
        config->warn(config->warn_context, summary.caveats[i]);
}

sm_status sm_report(sm_list crawls, const sm_report_config *config, sm_error *error)
{
    sm_report_plan plan;
    sm_graph *graph = NULL;
    sm_output output = {0};
    sm_status status = make_plan(config, &plan, error);
    if (status == SM_OK)
        status = sm_output_guard(config->output, crawls, error);
    if (status == SM_OK)
        status = sm_graph_load(crawls, &graph, error);
    if (status == SM_OK && config->url)
        status = find_subject(graph, config->url, &plan.subject, error);
    if (status == SM_OK)
        status = sm_graph_compute_ranks(graph, error);
    if (status == SM_OK)
        status = sm_output_open(&output, config->output, crawls, error);
    if (status == SM_OK)
        status = sm_report_render(graph, &plan, &output.buf, &output, error);
    if (status == SM_OK)
        status = sm_output_close(&output, error);
    if (status == SM_OK && config->format == SM_REPORT_CSV && config->warn)
        pass_on_caveats(graph, config);
    sm_output_deinit(&output);
    sm_graph_free(graph);
    return status;
}
