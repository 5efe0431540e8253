/* The report for a terminal. Whatever a site wrote is masked, and comes last on its line. */
#include "analyse/report/cells.h"
#include "analyse/report/render.h"
#include "analyse/report/tables.h"
#include "base/utf8.h"

enum {
    LINE_WIDTH = 94,
    BAR_WIDTH = 40,
    LONGEST_TEXT = 200, /* bytes of one cell, unless the whole list was asked for */
};

static void add_grouped(sm_buf *buf, uint64_t value)
{
    if (value < 1000) {
        sm_buf_add_u64(buf, value);
        return;
    }
    add_grouped(buf, value / 1000);
    sm_buf_printf(buf, ",%03u", (unsigned)(value % 1000));
}

static void add_amount(sm_buf *buf, const char *before, uint64_t value, const char *after)
{
    sm_buf_add_text(buf, before);
    add_grouped(buf, value);
    sm_buf_add_text(buf, after);
}

static void add_repeated(sm_buf *buf, const char *text, size_t count)
{
    while (count--)
        sm_buf_add_text(buf, text);
}

static void add_paragraph(sm_buf *buf, const char *indent, sm_str text)
{
    size_t width = 0;
    while (text.len) {
        sm_str word = sm_str_cut(&text, ' ');
        if (width && width + word.len > LINE_WIDTH) {
            sm_buf_add_char(buf, '\n');
            width = 0;
        }
        sm_buf_add_text(buf, width ? " " : indent);
        sm_buf_add(buf, word);
        width += word.len + 1;
    }
    sm_buf_add_char(buf, '\n');
}

static void add_site_text(sm_printing *printing, sm_str text)
{
    bool cut = text.len > LONGEST_TEXT && printing->plan->rows != SIZE_MAX;
    sm_utf8_add_masked(printing->buf, cut ? sm_utf8_take(text, LONGEST_TEXT) : text);
    sm_buf_add_text(printing->buf, cut ? "..." : "");
}

static void add_totals(sm_printing *printing)
{
    const sm_counts *counts = &printing->query->facts->counts;
    sm_buf *buf = printing->buf;
    sm_node_list starts = sm_graph_starts(printing->query->graph);
    sm_buf_add_text(buf, starts.count ? "Crawl of " : "Crawl");
    if (starts.count)
        add_site_text(printing, sm_graph_url(printing->query->graph, starts.ids[0]));
    if (starts.count > 1)
        add_amount(buf, " and ", starts.count - 1, " more");
    add_amount(buf, "\n  URLs   ", counts->crawled, " crawled");
    add_amount(buf, ", ", counts->errors, " failed");
    add_amount(buf, ", ", counts->skipped, " skipped");
    if (counts->unvisited)
        add_amount(buf, ", ", counts->unvisited, " not visited");
    if (counts->sitemap_entries)
        add_amount(buf, ", ", counts->sitemap_entries, " in sitemaps");
    add_amount(buf, "\n  Links  ", counts->internal_links, " internal");
    add_amount(buf, ", ", counts->external_links, " external\n");
}

static void begin(sm_printing *printing)
{
    const sm_summary *summary = &printing->summary;
    add_totals(printing);
    sm_buf_add_text(printing->buf, summary->caveat_count ? "\n" : "");
    for (size_t i = 0; i < summary->caveat_count; i++)
        add_paragraph(printing->buf, "", sm_str_of(summary->caveats[i]));
}

static void add_cell(sm_printing *printing, sm_cell cell)
{
    if (cell.kind == SM_CELL_COUNT)
        add_grouped(printing->buf, cell.count);
    else if (cell.kind == SM_CELL_FRACTION)
        sm_buf_printf(printing->buf, "%.4f%%", cell.fraction * 100);
    else if (cell.kind == SM_CELL_TEXT)
        add_site_text(printing, cell.text);
    else
        sm_buf_add_text(printing->buf, "none");
}

static size_t width_of(sm_printing *printing, sm_cell cell)
{
    size_t start = printing->buf->len;
    add_cell(printing, cell);
    size_t width = printing->buf->len - start;
    printing->buf->len = start;
    return width;
}

static bool is_in_line(const sm_column *column)
{
    return column->name && !column->below && !column->not_in_text;
}

/* Numbers go to the right, and the last column's text is not padded. */
static void add_aligned(sm_printing *printing, size_t index, sm_cell cell)
{
    const sm_report_table *table = printing->table;
    bool open_ended = !is_in_line(&table->columns[index + 1]) && !printing->numeric[index] &&
                      table->kind != SM_TABLE_DISTRIBUTION;
    size_t room = open_ended ? 0 : printing->widths[index];
    size_t width = room ? width_of(printing, cell) : 0;
    size_t padding = room > width ? room - width : 0;
    add_repeated(printing->buf, " ", 2 + (printing->numeric[index] ? padding : 0));
    add_cell(printing, cell);
    add_repeated(printing->buf, " ", printing->numeric[index] ? 0 : padding);
}

static void measure_column(sm_printing *printing, size_t index)
{
    sm_query *query = printing->query;
    const sm_column *column = &printing->table->columns[index];
    printing->widths[index] = strlen(column->name);
    printing->numeric[index] = true;
    for (size_t i = 0; i < sm_query_row_count(query); i++) {
        sm_cell cell = column->get(query, sm_query_row(query, i));
        size_t width = width_of(printing, cell);
        printing->widths[index] = SM_MAX(printing->widths[index], width);
        printing->numeric[index] &= cell.kind != SM_CELL_TEXT;
    }
}

/* The whole report names its empty rules together, after the overview. */
static void add_empty_table(sm_printing *printing)
{
    if (printing->plan->table_count > 1 && printing->plan->subject == SM_NO_NODE)
        return;
    sm_buf_printf(printing->buf, "\n%s: %s%s\n", printing->table->title,
                  printing->lack ? "unknown without " : "none",
                  printing->lack ? printing->lack : "");
}

/* Writes `text` as a paragraph, and empties it. */
static void flush_paragraph(sm_printing *printing, const char *indent, sm_buf *text)
{
    if (text->len)
        add_paragraph(printing->buf, indent, sm_buf_str(text));
    printing->buf->failed |= text->failed;
    sm_buf_deinit(text);
}

static void add_explanation(sm_printing *printing)
{
    const sm_report_table *rule = printing->table;
    sm_buf text = {0};
    add_amount(printing->buf, ": ", printing->query->total, "");
    sm_buf_printf(printing->buf, " (%s)\n", sm_severity_name(rule->severity));
    sm_buf_printf(&text, "%s %s", rule->meaning, rule->remedy);
    flush_paragraph(printing, "  ", &text);
}

static void begin_table(sm_printing *printing)
{
    const sm_report_table *table = printing->table;
    const sm_query *query = printing->query;
    if (!query->total) {
        add_empty_table(printing);
        return;
    }
    sm_buf_printf(printing->buf, "\n%s", table->title);
    if (table->kind == SM_TABLE_PROBLEMS)
        add_explanation(printing);
    else
        sm_buf_add_char(printing->buf, '\n');
    for (size_t i = 0; is_in_line(&table->columns[i]); i++) {
        measure_column(printing, i);
        add_aligned(printing, i, sm_text_cell(sm_str_of(table->columns[i].name)));
    }
    sm_buf_add_char(printing->buf, '\n');

    printing->longest_bar = 1;
    for (size_t i = 0; i < sm_query_row_count(query); i++)
        printing->longest_bar = SM_MAX(printing->longest_bar, sm_query_row(query, i)->count);
}

static void begin_line_below(sm_printing *printing, size_t indent, const char *words, sm_str text)
{
    add_repeated(printing->buf, " ", indent);
    sm_buf_printf(printing->buf, "%s ", words);
    add_site_text(printing, text);
}

static void add_cells_for_url(sm_printing *printing, const sm_column *column, sm_node_id id)
{
    for (; column->get_for_url; column++) {
        sm_cell cell = column->get_for_url(printing->query, id);
        if (cell.kind != SM_CELL_TEXT || !cell.text.len)
            continue;
        sm_buf_printf(printing->buf, "  %s: ", column->name);
        add_site_text(printing, cell.text);
    }
}

static void add_below(sm_printing *printing, size_t indent, const sm_column *column, sm_cell cell)
{
    if (cell.kind == SM_CELL_TEXT) {
        begin_line_below(printing, indent, column->below, cell.text);
        sm_buf_add_char(printing->buf, '\n');
    }
    if (cell.kind != SM_CELL_URLS)
        return;
    size_t shown = SM_MIN(cell.urls.count, printing->plan->cell_urls);
    shown += shown + 1 == cell.urls.count; /* one more takes no more room than saying so */
    for (size_t i = 0; i < shown; i++) {
        begin_line_below(printing, indent, column->below,
                         sm_graph_url(printing->query->graph, cell.urls.ids[i]));
        add_cells_for_url(printing, column + 1, cell.urls.ids[i]);
        sm_buf_add_char(printing->buf, '\n');
    }
    if (shown < cell.urls.count) {
        add_repeated(printing->buf, " ", indent);
        add_amount(printing->buf, "and ", cell.urls.count - shown, " more\n");
    }
}

static void add_row(sm_printing *printing, const sm_row *row)
{
    const sm_column *columns = printing->table->columns;
    size_t indent = 4;
    size_t i = 0;
    for (; is_in_line(&columns[i]); i++) {
        add_aligned(printing, i, columns[i].get(printing->query, row));
        indent += i ? printing->widths[i - 1] + 2 : 0;
    }
    if (printing->table->kind == SM_TABLE_DISTRIBUTION) {
        sm_buf_add_text(printing->buf, "  ");
        add_repeated(printing->buf, "#", 1 + row->count * (BAR_WIDTH - 1) / printing->longest_bar);
    }
    sm_buf_add_char(printing->buf, '\n');
    for (; columns[i].below; i++)
        add_below(printing, indent, &columns[i], columns[i].get(printing->query, row));
}

static void add_title(sm_buf *list, const sm_report_table *rule)
{
    /* An initialism keeps its capitals. */
    bool is_word = rule->title[1] == sm_to_lower(rule->title[1]);
    sm_buf_printf(list, "%c%s", is_word ? sm_to_lower(rule->title[0]) : rule->title[0],
                  rule->title + 1);
}

/* Names the rules that the crawl gave no means to apply, by what it lacks. */
static void add_unapplied_rules(sm_printing *printing)
{
    const char *done[SM_NEED_COUNT];
    size_t done_count = 0;
    for (size_t first = 0; first < sm_rule_count; first++) {
        const char *lack = sm_report_table_lacks(&sm_rules[first], printing->query->facts);
        for (size_t i = 0; lack && i < done_count; i++)
            lack = strcmp(lack, done[i]) ? lack : NULL;
        if (!lack)
            continue;
        done[done_count++] = lack;
        sm_buf text = {0};
        sm_buf_printf(&text, "Not looked at without %s: ", lack);
        for (size_t i = first; i < sm_rule_count; i++) {
            const char *own = sm_report_table_lacks(&sm_rules[i], printing->query->facts);
            if (!own || strcmp(own, lack) != 0)
                continue;
            sm_buf_add_text(&text, i > first ? "; " : "");
            add_title(&text, &sm_rules[i]);
        }
        sm_buf_add_char(&text, '.');
        sm_buf_add_char(printing->buf, '\n');
        flush_paragraph(printing, "", &text);
    }
}

/* The overview has a row for each rule that found something, in their order. */
static void add_passed_rules(sm_printing *printing)
{
    const sm_query *overview = printing->query;
    sm_buf text = {0};
    for (size_t i = 0, row = 0; i < sm_rule_count; i++) {
        if (row < sm_query_row_count(overview) && sm_query_row(overview, row)->key == i) {
            row++;
        } else if (!sm_report_table_lacks(&sm_rules[i], overview->facts)) {
            sm_buf_add_text(&text, text.len ? "; " : "None found: ");
            add_title(&text, &sm_rules[i]);
        }
    }
    sm_buf_add_text(printing->buf, text.len ? "\n" : "");
    sm_buf_add_text(&text, text.len ? "." : "");
    flush_paragraph(printing, "", &text);
}

static void end_table(sm_printing *printing)
{
    if (printing->table == &sm_overview_table) {
        add_unapplied_rules(printing);
        add_passed_rules(printing);
    }
    uint64_t hidden = printing->query->total - sm_query_row_count(printing->query);
    if (!hidden)
        return;
    add_amount(printing->buf, "  and ", hidden, " more");
    sm_buf_printf(printing->buf, " (--list %s)\n", printing->table->name);
}

const sm_printer sm_text_printer = {begin, begin_table, add_row, end_table, NULL};
