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

static void add_site_text(sm_rendering *rendering, sm_str text)
{
    bool cut = text.len > LONGEST_TEXT && rendering->plan->rows != SIZE_MAX;
    sm_utf8_add_masked(rendering->buf, cut ? sm_utf8_take(text, LONGEST_TEXT) : text);
    sm_buf_add_text(rendering->buf, cut ? "..." : "");
}

static void add_totals(sm_rendering *rendering)
{
    const sm_counts *counts = &rendering->query.facts->counts;
    sm_buf *buf = rendering->buf;
    sm_node_list starts = sm_graph_starts(rendering->query.graph);
    sm_buf_add_text(buf, starts.count ? "Crawl of " : "Crawl");
    if (starts.count)
        add_site_text(rendering, sm_graph_url(rendering->query.graph, starts.ids[0]));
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

static void begin(sm_rendering *rendering)
{
    const sm_summary *summary = &rendering->summary;
    add_totals(rendering);
    sm_buf_add_text(rendering->buf, summary->caveat_count ? "\n" : "");
    for (size_t i = 0; i < summary->caveat_count; i++)
        add_paragraph(rendering->buf, "", sm_str_of(summary->caveats[i]));
}

static void add_cell(sm_rendering *rendering, sm_cell cell)
{
    if (cell.kind == SM_CELL_COUNT)
        add_grouped(rendering->buf, cell.count);
    else if (cell.kind == SM_CELL_FRACTION)
        sm_buf_printf(rendering->buf, "%.4f%%", cell.fraction * 100);
    else if (cell.kind == SM_CELL_TEXT)
        add_site_text(rendering, cell.text);
    else
        sm_buf_add_text(rendering->buf, "none");
}

static size_t width_of(sm_rendering *rendering, sm_cell cell)
{
    size_t start = rendering->buf->len;
    add_cell(rendering, cell);
    size_t width = rendering->buf->len - start;
    rendering->buf->len = start;
    return width;
}

static bool is_in_line(const sm_column *column)
{
    return column->name && !column->below && !column->not_in_text;
}

/* Numbers go to the right, and the last column's text is not padded. */
static void add_aligned(sm_rendering *rendering, size_t index, sm_cell cell)
{
    const sm_report_table *table = rendering->table;
    bool open_ended = !is_in_line(&table->columns[index + 1]) && !rendering->numeric[index] &&
                      table->kind != SM_TABLE_DISTRIBUTION;
    size_t room = open_ended ? 0 : rendering->widths[index];
    size_t width = room ? width_of(rendering, cell) : 0;
    size_t padding = room > width ? room - width : 0;
    add_repeated(rendering->buf, " ", 2 + (rendering->numeric[index] ? padding : 0));
    add_cell(rendering, cell);
    add_repeated(rendering->buf, " ", rendering->numeric[index] ? 0 : padding);
}

static void measure_column(sm_rendering *rendering, size_t index)
{
    sm_query *query = &rendering->query;
    const sm_column *column = &rendering->table->columns[index];
    rendering->widths[index] = strlen(column->name);
    rendering->numeric[index] = true;
    for (size_t i = 0; i < sm_query_row_count(query); i++) {
        sm_cell cell = column->get(query, sm_query_row(query, i));
        size_t width = width_of(rendering, cell);
        rendering->widths[index] = SM_MAX(rendering->widths[index], width);
        rendering->numeric[index] &= cell.kind != SM_CELL_TEXT;
    }
}

/* The whole report names its empty rules together, after the overview. */
static void add_empty_table(sm_rendering *rendering)
{
    if (rendering->plan->table_count > 1 && rendering->plan->subject == SM_NO_NODE)
        return;
    sm_buf_printf(rendering->buf, "\n%s: %s%s\n", rendering->table->title,
                  rendering->lack ? "unknown without " : "none",
                  rendering->lack ? rendering->lack : "");
}

/* Writes `text` as a paragraph, and empties it. */
static void flush_paragraph(sm_rendering *rendering, const char *indent, sm_buf *text)
{
    if (text->len)
        add_paragraph(rendering->buf, indent, sm_buf_str(text));
    rendering->buf->failed |= text->failed;
    sm_buf_deinit(text);
}

static void add_explanation(sm_rendering *rendering)
{
    const sm_report_table *rule = rendering->table;
    sm_buf text = {0};
    add_amount(rendering->buf, ": ", rendering->query.total, "");
    sm_buf_printf(rendering->buf, " (%s)\n", sm_severity_name(rule->severity));
    sm_buf_printf(&text, "%s %s", rule->meaning, rule->remedy);
    flush_paragraph(rendering, "  ", &text);
}

static void begin_table(sm_rendering *rendering)
{
    const sm_report_table *table = rendering->table;
    const sm_query *query = &rendering->query;
    if (!query->total) {
        add_empty_table(rendering);
        return;
    }
    sm_buf_printf(rendering->buf, "\n%s", table->title);
    if (table->kind == SM_TABLE_PROBLEMS)
        add_explanation(rendering);
    else
        sm_buf_add_char(rendering->buf, '\n');
    for (size_t i = 0; is_in_line(&table->columns[i]); i++) {
        measure_column(rendering, i);
        add_aligned(rendering, i, sm_text_cell(sm_str_of(table->columns[i].name)));
    }
    sm_buf_add_char(rendering->buf, '\n');

    rendering->longest_bar = 1;
    for (size_t i = 0; i < sm_query_row_count(query); i++)
        rendering->longest_bar = SM_MAX(rendering->longest_bar, sm_query_row(query, i)->count);
}

static void begin_line_below(sm_rendering *rendering, size_t indent, const char *words, sm_str text)
{
    add_repeated(rendering->buf, " ", indent);
    sm_buf_printf(rendering->buf, "%s ", words);
    add_site_text(rendering, text);
}

static void add_cells_for_url(sm_rendering *rendering, const sm_column *column, sm_node_id id)
{
    for (; column->get_for_url; column++) {
        sm_cell cell = column->get_for_url(&rendering->query, id);
        if (cell.kind != SM_CELL_TEXT || !cell.text.len)
            continue;
        sm_buf_printf(rendering->buf, "  %s: ", column->name);
        add_site_text(rendering, cell.text);
    }
}

static void add_below(sm_rendering *rendering, size_t indent, const sm_column *column, sm_cell cell)
{
    if (cell.kind == SM_CELL_TEXT) {
        begin_line_below(rendering, indent, column->below, cell.text);
        sm_buf_add_char(rendering->buf, '\n');
    }
    if (cell.kind != SM_CELL_URLS)
        return;
    size_t shown = SM_MIN(cell.urls.count, rendering->plan->cell_urls);
    shown += shown + 1 == cell.urls.count; /* one more takes no more room than saying so */
    for (size_t i = 0; i < shown; i++) {
        begin_line_below(rendering, indent, column->below,
                         sm_graph_url(rendering->query.graph, cell.urls.ids[i]));
        add_cells_for_url(rendering, column + 1, cell.urls.ids[i]);
        sm_buf_add_char(rendering->buf, '\n');
    }
    if (shown < cell.urls.count) {
        add_repeated(rendering->buf, " ", indent);
        add_amount(rendering->buf, "and ", cell.urls.count - shown, " more\n");
    }
}

static void add_row(sm_rendering *rendering, const sm_row *row)
{
    const sm_column *columns = rendering->table->columns;
    size_t indent = 4;
    size_t i = 0;
    for (; is_in_line(&columns[i]); i++) {
        add_aligned(rendering, i, columns[i].get(&rendering->query, row));
        indent += i ? rendering->widths[i - 1] + 2 : 0;
    }
    if (rendering->table->kind == SM_TABLE_DISTRIBUTION) {
        sm_buf_add_text(rendering->buf, "  ");
        add_repeated(rendering->buf, "#",
                     1 + row->count * (BAR_WIDTH - 1) / rendering->longest_bar);
    }
    sm_buf_add_char(rendering->buf, '\n');
    for (; columns[i].below; i++)
        add_below(rendering, indent, &columns[i], columns[i].get(&rendering->query, row));
}

static void add_title(sm_buf *list, const sm_report_table *rule)
{
    /* An initialism keeps its capitals. */
    bool is_word = rule->title[1] == sm_to_lower(rule->title[1]);
    sm_buf_printf(list, "%c%s", is_word ? sm_to_lower(rule->title[0]) : rule->title[0],
                  rule->title + 1);
}

/* Names the rules that the crawl gave no means to apply, by what it lacks. */
static void add_unapplied_rules(sm_rendering *rendering)
{
    const char *done[SM_NEED_COUNT];
    size_t done_count = 0;
    for (size_t first = 0; first < sm_rule_count; first++) {
        const char *lack = sm_report_table_lacks(&sm_rules[first], rendering->query.facts);
        for (size_t i = 0; lack && i < done_count; i++)
            lack = strcmp(lack, done[i]) ? lack : NULL;
        if (!lack)
            continue;
        done[done_count++] = lack;
        sm_buf text = {0};
        sm_buf_printf(&text, "Not looked at without %s: ", lack);
        for (size_t i = first; i < sm_rule_count; i++) {
            const char *own = sm_report_table_lacks(&sm_rules[i], rendering->query.facts);
            if (!own || strcmp(own, lack) != 0)
                continue;
            sm_buf_add_text(&text, i > first ? "; " : "");
            add_title(&text, &sm_rules[i]);
        }
        sm_buf_add_char(&text, '.');
        sm_buf_add_char(rendering->buf, '\n');
        flush_paragraph(rendering, "", &text);
    }
}

/* The overview has a row for each rule that found something, in their order. */
static void add_passed_rules(sm_rendering *rendering)
{
    const sm_query *overview = &rendering->query;
    sm_buf text = {0};
    for (size_t i = 0, row = 0; i < sm_rule_count; i++) {
        if (row < sm_query_row_count(overview) && sm_query_row(overview, row)->key == i) {
            row++;
        } else if (!sm_report_table_lacks(&sm_rules[i], overview->facts)) {
            sm_buf_add_text(&text, text.len ? "; " : "None found: ");
            add_title(&text, &sm_rules[i]);
        }
    }
    sm_buf_add_text(rendering->buf, text.len ? "\n" : "");
    sm_buf_add_text(&text, text.len ? "." : "");
    flush_paragraph(rendering, "", &text);
}

static void end_table(sm_rendering *rendering)
{
    if (rendering->table == &sm_overview_table) {
        add_unapplied_rules(rendering);
        add_passed_rules(rendering);
    }
    uint64_t hidden = rendering->query.total - sm_query_row_count(&rendering->query);
    if (!hidden)
        return;
    add_amount(rendering->buf, "  and ", hidden, " more");
    sm_buf_printf(rendering->buf, " (--list %s)\n", rendering->table->name);
}

const sm_renderer sm_text_renderer = {begin, begin_table, add_row, end_table, NULL};
