#include "analyse/serve/answers.h"

#include <inttypes.h>

#include "analyse/report/render.h"
#include "analyse/report/tables.h"
#include "analyse/serve/pages.h"
#include "base/error.h"
#include "base/json.h"

enum {
    CELL_URLS = 100 /* unless the whole list is asked for */
};

static sm_node_id find_subject(const sm_question *question)
{
    sm_query *query = &question->served->query;
    return query->subject = sm_graph_find(query->graph, sm_question_get(question, "url"));
}

sm_status sm_answer_page(const sm_question *question, sm_buf *json, sm_error *error)
{
    (void)error;
    sm_query *query = &question->served->query;
    sm_node_id id = find_subject(question);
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

static void collect_targets(sm_query *query)
{
    sm_targets out = sm_graph_out(query->graph, query->subject);
    for (sm_node_id id, place = 0; sm_targets_next(&out, &id); place++)
        sm_query_add_node(query, id, -(double)place);
}

static void collect_redirects(sm_query *query)
{
    for (sm_node_id id = 0, count = sm_graph_node_count(query->graph); id < count; id++) {
        if (sm_graph_destination(query->graph, id) == query->subject && id != query->subject)
            sm_query_add_node(query, id, 0);
    }
}

/* The record of a node; one with no links if it has none. */
static sm_status read_record(const sm_served *served, sm_node_id id, sm_page *page, sm_error *error)
{
    uint32_t number = sm_lookup_find(served->lookup, sm_graph_url(served->facts.graph, id));
    *page = (sm_page){0};
    return number == SM_NO_RECORD ? SM_OK
                                  : sm_lookup_read(served->reader, number, true, page, error);
}

/*
 * As in the report, a link in the content takes the place of one in the template. The search
 * begins at `*next`, so that asking in the page's order takes one step for each link.
 */
static sm_link find_link(const sm_page *page, sm_str target, size_t *next)
{
    sm_link found = {0};
    for (size_t i = 0; i < page->link_count && !found.url.ptr; i++) {
        const sm_link *link = &page->links[(*next)++ % page->link_count];
        found = sm_str_equal(link->url, target) ? *link : found;
    }
    for (size_t i = 0; i < page->more_link_count && found.region != SM_REGION_CONTENT; i++) {
        const sm_link *link = &page->more_links[i];
        if (link->region == SM_REGION_CONTENT && sm_str_equal(link->url, target))
            found = *link;
    }
    return found;
}

static void add_link_row(sm_buf *json, const sm_graph *graph, sm_node_id id, sm_link link,
                         sm_node_id via)
{
    sm_buf_add_text(json, "{\"page\":");
    sm_add_page_row(json, graph, id);
    sm_buf_add_text(json, ",\"text\":");
    sm_json_add_string(json, link.text.ptr ? link.text : SM_STR(""));
    sm_buf_printf(json,
                  ",\"region\":\"%s\",\"via\":", link.region ? sm_region_name(link.region) : "");
    sm_json_add_string(json, via == SM_NO_NODE ? SM_STR("") : sm_graph_url(graph, via));
    sm_buf_add_char(json, '}');
}

sm_status sm_answer_links(const sm_question *question, sm_buf *json, sm_error *error)
{
    static const sm_report_table targets = {.collect = collect_targets};
    static const sm_report_table redirects = {.collect = collect_redirects};
    sm_query *query = &question->served->query;
    sm_str direction = sm_question_get(question, "direction");
    bool is_in = sm_str_equal(direction, SM_STR("in"));
    bool is_out = sm_str_equal(direction, SM_STR("out"));
    if (!is_in && !is_out && !sm_str_equal(direction, SM_STR("redirects")))
        return sm_fail(error, SM_ERR_USAGE, "direction must be in, out or redirects");
    sm_node_id subject = find_subject(question);
    if (subject == SM_NO_NODE)
        return sm_fail(error, SM_ERR_USAGE, "the crawl does not mention that URL");

    sm_page page = {0};
    sm_status status = is_out ? read_record(question->served, subject, &page, error) : SM_OK;
    sm_begin_slice(question, is_in ? &sm_referrers_table : is_out ? &targets : &redirects, json);
    for (size_t i = 0, next = 0; i < sm_query_row_count(query) && status == SM_OK; i++) {
        sm_node_id id = sm_query_row(query, i)->key;
        sm_node_id target = is_in ? query->members[id] : id;
        if (is_in && (status = read_record(question->served, id, &page, error)) != SM_OK)
            break;
        sm_buf_add_text(json, i ? "," : "");
        add_link_row(json, query->graph, id,
                     find_link(&page, sm_graph_url(query->graph, target), &next),
                     is_in && target != subject ? target : SM_NO_NODE);
    }
    sm_buf_add_text(json, "]}");
    return status;
}

sm_status sm_answer_list(const sm_question *question, sm_buf *json, sm_error *error)
{
    sm_query *query = &question->served->query;
    sm_str name = sm_question_get(question, "name");
    size_t index = 0;
    while (index < sm_site_table_count() &&
           !sm_str_equal(name, sm_str_of(sm_report_table_at(index)->name)))
        index++;
    if (index == sm_site_table_count())
        return sm_fail(error, SM_ERR_USAGE, "there is no list of that name");

    sm_report_plan plan = {.cell_urls = question->end == SIZE_MAX ? SIZE_MAX : CELL_URLS};
    sm_begin_slice(question, sm_report_table_at(index), json);
    sm_rendering rendering = {.plan = &plan, .query = *query, .table = query->table, .buf = json};
    for (size_t i = 0; i < sm_query_row_count(query); i++)
        sm_json_renderer.row(&rendering, sm_query_row(query, i));
    *query = rendering.query;
    sm_buf_printf(json, "],\"cut\":%s}", rendering.has_cut_cell ? "true" : "false");
    return SM_OK;
}

sm_status sm_answer_progress(const sm_question *question, sm_buf *json, sm_error *error)
{
    (void)error;
    const sm_served *served = question->served;
    sm_buf_printf(json, "{\"running\":%s,\"changed\":%s,\"storedBytes\":%" PRIu64 "}",
                  sm_served_is_running(served) ? "true" : "false",
                  sm_served_is_stale(served) ? "true" : "false", sm_served_stored_bytes(served));
    return SM_OK;
}
