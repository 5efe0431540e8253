/* The report as one JSON document, with each row on a line of its own. */
#include "base/json.h"
#include "analyse/report/render.h"
#include "analyse/report/tables.h"

static void add_urls(sm_rendering *rendering, sm_node_list urls, size_t limit)
{
    rendering->has_cut_cell |= urls.count > limit;
    sm_buf_add_char(rendering->buf, '[');
    for (size_t i = 0; i < SM_MIN(urls.count, limit); i++) {
        sm_buf_add_text(rendering->buf, i ? "," : "");
        sm_json_add_string(rendering->buf, sm_graph_url(rendering->query.graph, urls.ids[i]));
    }
    sm_buf_add_char(rendering->buf, ']');
}

static void add_counts(sm_buf *buf, const sm_counts *all)
{
    const struct {
        const char *name;
        uint64_t value;
    } counts[] = {
        {"crawled", all->crawled},
        {"errors", all->errors},
        {"skipped", all->skipped},
        {"unvisited", all->unvisited},
        {"external", all->external},
        {"sitemapEntries", all->sitemap_entries},
        {"internalLinks", all->internal_links},
        {"externalLinks", all->external_links},
    };
    for (size_t i = 0; i < SM_COUNT(counts); i++) {
        sm_buf_printf(buf, "%s\"%s\":", i ? "," : "{", counts[i].name);
        sm_buf_add_u64(buf, counts[i].value);
    }
    sm_buf_add_char(buf, '}');
}

static void begin(sm_rendering *rendering)
{
    const sm_graph *graph = rendering->query.graph;
    const sm_summary *summary = &rendering->summary;
    sm_buf *buf = rendering->buf;
    sm_buf_add_text(buf, "{\"startUrls\":");
    add_urls(rendering, sm_graph_starts(graph), SIZE_MAX);
    sm_buf_printf(buf, ",\n \"complete\":%s,\"ending\":\"%s\",\n \"caveats\":[",
                  summary->complete ? "true" : "false",
                  sm_ending_name(sm_graph_stats(graph)->ending));
    for (size_t i = 0; i < summary->caveat_count; i++) {
        sm_buf_add_text(buf, i ? "," : "");
        sm_json_add_string(buf, sm_str_of(summary->caveats[i]));
    }
    sm_buf_add_text(buf, "],\n \"counts\":");
    add_counts(buf, &rendering->query.facts->counts);
    sm_buf_add_text(buf, ",\n \"lists\":{");
}

static void add_member(sm_buf *buf, const char *key, const char *text)
{
    sm_buf_printf(buf, "\"%s\":", key);
    sm_json_add_string(buf, sm_str_of(text));
    sm_buf_add_char(buf, ',');
}

static void begin_table(sm_rendering *rendering)
{
    static const char *const kinds[] = {
        [SM_TABLE_OVERVIEW] = "overview", [SM_TABLE_DISTRIBUTION] = "distribution",
        [SM_TABLE_PROBLEMS] = "problems", [SM_TABLE_FACTS] = "facts",
        [SM_TABLE_RANKING] = "ranking",
    };
    const sm_report_table *table = rendering->table;
    sm_buf_printf(rendering->buf, "%s\n  \"%s\":{\"title\":\"%s\",\"kind\":\"%s\",",
                  table == sm_report_table_at(rendering->plan->first_table) ? "" : ",", table->name,
                  table->title, kinds[table->kind]);
    if (table->severity) {
        add_member(rendering->buf, "severity", sm_severity_name(table->severity));
        add_member(rendering->buf, "meaning", table->meaning);
        add_member(rendering->buf, "remedy", table->remedy);
    }
    if (rendering->lack) {
        add_member(rendering->buf, "needs", rendering->lack);
        sm_buf_add_text(rendering->buf, "\"total\":null");
    } else {
        sm_buf_add_text(rendering->buf, "\"total\":");
        sm_buf_add_u64(rendering->buf, rendering->query.total);
    }
    sm_buf_add_text(rendering->buf, ",\"rows\":[");
}

static void add_cell(sm_rendering *rendering, sm_cell cell)
{
    if (cell.kind == SM_CELL_NULL)
        sm_buf_add_text(rendering->buf, "null");
    else if (cell.kind == SM_CELL_TEXT)
        sm_json_add_string(rendering->buf, cell.text);
    else if (cell.kind == SM_CELL_URLS)
        add_urls(rendering, cell.urls, rendering->plan->cell_urls);
    else
        sm_cell_add_number(rendering->buf, cell);
}

static void add_cells_for_urls(sm_rendering *rendering, const sm_column *column, sm_node_list urls)
{
    sm_buf_add_char(rendering->buf, '[');
    for (size_t i = 0; i < SM_MIN(urls.count, rendering->plan->cell_urls); i++) {
        sm_buf_add_text(rendering->buf, i ? "," : "");
        add_cell(rendering, column->get_for_url(&rendering->query, urls.ids[i]));
    }
    sm_buf_add_char(rendering->buf, ']');
}

static void add_row(sm_rendering *rendering, const sm_row *row)
{
    sm_buf *buf = rendering->buf;
    sm_buf_add_text(buf, row == sm_query_row(&rendering->query, 0) ? "\n   " : ",\n   ");
    sm_cell cell = {0};
    for (const sm_column *column = rendering->table->columns; column->name; column++) {
        sm_buf_add_text(buf, column == rendering->table->columns ? "{\"" : ",\"");
        sm_buf_add_text(buf, column->name);
        sm_buf_add_text(buf, "\":");
        if (column->get) {
            cell = column->get(&rendering->query, row);
            add_cell(rendering, cell);
        } else {
            add_cells_for_urls(rendering, column, cell.urls);
        }
    }
    sm_buf_add_char(buf, '}');
}

static void end_table(sm_rendering *rendering)
{
    sm_buf_add_text(rendering->buf, "]}");
}

static void end(sm_rendering *rendering)
{
    sm_buf_add_text(rendering->buf, "}}\n");
}

const sm_renderer sm_json_renderer = {begin, begin_table, add_row, end_table, end};
