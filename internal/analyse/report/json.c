/* The report as one JSON document, with each row on a line of its own. */
#include "base/json.h"
#include "analyse/report/cells.h"
#include "analyse/report/render.h"
#include "analyse/report/tables.h"

static void add_url(sm_printing *printing, sm_node_id id, sm_str url)
{
    if (printing->short_names && id != SM_NO_NODE && printing->short_names[id] != UINT32_MAX)
        sm_buf_add_u64(printing->buf, printing->short_names[id]);
    else
        sm_json_add_string(printing->buf, url);
}

static void add_value(sm_printing *printing, const sm_column *column, sm_cell cell)
{
    if (cell.kind == SM_CELL_NULL)
        sm_buf_add_text(printing->buf, "null");
    else if (cell.kind != SM_CELL_TEXT)
        sm_cell_add_number(printing->buf, cell);
    else if (printing->short_names && strcmp(column->name, "url") == 0)
        add_url(printing, sm_graph_find(printing->query->graph, cell.text), cell.text);
    else
        sm_json_add_string(printing->buf, cell.text);
}

/* The URLs themselves, or what `column` has for each. */
static void add_array(sm_printing *printing, const sm_column *column, sm_node_list urls,
                      size_t limit)
{
    printing->has_cut_cell |= urls.count > limit;
    sm_buf_add_char(printing->buf, '[');
    for (size_t i = 0; i < SM_MIN(urls.count, limit); i++) {
        sm_buf_add_text(printing->buf, i ? "," : "");
        if (column && column->get_for_url)
            add_value(printing, column, column->get_for_url(printing->query, urls.ids[i]));
        else
            add_url(printing, urls.ids[i], sm_graph_url(printing->query->graph, urls.ids[i]));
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
    const sm_graph *graph = printing->query->graph;
    const sm_summary *summary = &printing->summary;
    sm_buf *buf = printing->buf;
    sm_buf_add_text(buf, "{\"startUrls\":");
    add_array(printing, NULL, sm_graph_starts(graph), SIZE_MAX);
    sm_buf_printf(buf, ",\n \"complete\":%s,\"ending\":\"%s\",\n \"caveats\":[",
                  summary->complete ? "true" : "false",
                  sm_ending_name(sm_graph_stats(graph)->ending));
    for (size_t i = 0; i < summary->caveat_count; i++) {
        sm_buf_add_text(buf, i ? "," : "");
        sm_json_add_string(buf, sm_str_of(summary->caveats[i]));
    }
    sm_buf_add_text(buf, "],\n \"counts\":");
    add_counts(buf, &printing->query->facts->counts);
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
        sm_buf_add_u64(printing->buf, printing->query->total);
    }
    sm_buf_add_text(printing->buf, ",\"rows\":[");
}

static void add_row(sm_printing *printing, const sm_row *row)
{
    sm_buf *buf = printing->buf;
    bool is_short = printing->short_names;
    sm_buf_add_text(buf, row == sm_query_row(printing->query, 0) ? "" : ",");
    sm_buf_add_text(buf, is_short ? "[" : "\n   {");
    sm_cell cell = {0};
    for (const sm_column *column = printing->table->columns; column->name; column++) {
        if (!is_short) {
            sm_json_add_string(buf, sm_str_of(column->name));
            sm_buf_add_char(buf, ':');
        }
        if (column->get)
            cell = column->get(printing->query, row);
        if (cell.kind == SM_CELL_URLS)
            add_array(printing, column, cell.urls, printing->plan->cell_urls);
        else
            add_value(printing, column, cell);
        sm_buf_add_text(buf, column[1].name ? "," : is_short ? "]" : "}");
    }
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
