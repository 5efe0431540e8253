/* The report as one JSON document, with each row on a line of its own. */
#include "base/json.h"
#include "analyse/report/render.h"
#include "analyse/report/tables.h"

static void add_urls(sm_printing *printing, sm_node_list urls, size_t limit)
{
    printing->has_cut_cell |= urls.count > limit;
    sm_buf_add_char(printing->buf, '[');
    for (size_t i = 0; i < SM_MIN(urls.count, limit); i++) {
        sm_buf_add_text(printing->buf, i ? "," : "");
        sm_json_add_string(printing->buf, sm_graph_url(printing->query.graph, urls.ids[i]));
    }
    sm_buf_add_char(printing->buf, ']');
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

static void begin(sm_printing *printing)
{
    const sm_graph *graph = printing->query.graph;
    const sm_summary *summary = &printing->summary;
    sm_buf *buf = printing->buf;
    sm_buf_add_text(buf, "{\"startUrls\":");
    add_urls(printing, sm_graph_starts(graph), SIZE_MAX);
    sm_buf_printf(buf, ",\n \"complete\":%s,\"ending\":\"%s\",\n \"caveats\":[",
                  summary->complete ? "true" : "false",
                  sm_ending_name(sm_graph_stats(graph)->ending));
    for (size_t i = 0; i < summary->caveat_count; i++) {
        sm_buf_add_text(buf, i ? "," : "");
        sm_json_add_string(buf, sm_str_of(summary->caveats[i]));
    }
    sm_buf_add_text(buf, "],\n \"counts\":");
    add_counts(buf, &printing->query.facts->counts);
    sm_buf_add_text(buf, ",\n \"lists\":{");
}

static void add_member(sm_buf *buf, const char *key, const char *text)
{
    sm_buf_printf(buf, "\"%s\":", key);
    sm_json_add_string(buf, sm_str_of(text));
    sm_buf_add_char(buf, ',');
}

static void begin_table(sm_printing *printing)
{
    static const char *const kinds[] = {
        [SM_TABLE_OVERVIEW] = "overview", [SM_TABLE_DISTRIBUTION] = "distribution",
        [SM_TABLE_PROBLEMS] = "problems", [SM_TABLE_FACTS] = "facts",
        [SM_TABLE_RANKING] = "ranking",
    };
    const sm_report_table *table = printing->table;
    sm_buf_printf(printing->buf, "%s\n  \"%s\":{\"title\":\"%s\",\"kind\":\"%s\",",
                  table == sm_report_table_at(printing->plan->first_table) ? "" : ",", table->name,
                  table->title, kinds[table->kind]);
    if (table->severity) {
        add_member(printing->buf, "severity", sm_severity_name(table->severity));
        add_member(printing->buf, "meaning", table->meaning);
        add_member(printing->buf, "remedy", table->remedy);
    }
    if (printing->lack) {
        add_member(printing->buf, "needs", printing->lack);
        sm_buf_add_text(printing->buf, "\"total\":null");
    } else {
        sm_buf_add_text(printing->buf, "\"total\":");
        sm_buf_add_u64(printing->buf, printing->query.total);
    }
    sm_buf_add_text(printing->buf, ",\"rows\":[");
}

static void add_cell(sm_printing *printing, sm_cell cell)
{
    if (cell.kind == SM_CELL_NULL)
        sm_buf_add_text(printing->buf, "null");
    else if (cell.kind == SM_CELL_TEXT)
        sm_json_add_string(printing->buf, cell.text);
    else if (cell.kind == SM_CELL_URLS)
        add_urls(printing, cell.urls, printing->plan->cell_urls);
    else
        sm_cell_add_number(printing->buf, cell);
}

static void add_cells_for_urls(sm_printing *printing, const sm_column *column, sm_node_list urls)
{
    sm_buf_add_char(printing->buf, '[');
    for (size_t i = 0; i < SM_MIN(urls.count, printing->plan->cell_urls); i++) {
        sm_buf_add_text(printing->buf, i ? "," : "");
        add_cell(printing, column->get_for_url(&printing->query, urls.ids[i]));
    }
    sm_buf_add_char(printing->buf, ']');
}

static void add_row(sm_printing *printing, const sm_row *row)
{
    sm_buf *buf = printing->buf;
    sm_buf_add_text(buf, row == sm_query_row(&printing->query, 0) ? "\n   " : ",\n   ");
    sm_cell cell = {0};
    for (const sm_column *column = printing->table->columns; column->name; column++) {
        sm_buf_add_text(buf, column == printing->table->columns ? "{\"" : ",\"");
        sm_buf_add_text(buf, column->name);
        sm_buf_add_text(buf, "\":");
        if (column->get) {
            cell = column->get(&printing->query, row);
            add_cell(printing, cell);
        } else {
            add_cells_for_urls(printing, column, cell.urls);
        }
    }
    sm_buf_add_char(buf, '}');
}

static void end_table(sm_printing *printing)
{
    sm_buf_add_text(printing->buf, "]}");
}

static void end(sm_printing *printing)
{
    sm_buf_add_text(printing->buf, "}}\n");
}

const sm_printer sm_json_printer = {begin, begin_table, add_row, end_table, end};
