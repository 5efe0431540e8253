/*
 * One table as CSV. A spreadsheet's cell could not hold the thousands of URLs that a last column
 * may have, so each gets a line of its own. In other columns they are separated by spaces.
 */
#include "analyse/report/cells.h"
#include "analyse/report/render.h"
#include "store/output/escape.h"

static void begin_table(sm_printing *printing)
{
    for (const sm_column *column = printing->table->columns; column->name; column++) {
        sm_buf_add_text(printing->buf, column->name);
        sm_buf_add_char(printing->buf, column[1].name ? ',' : '\n');
    }
}

static void add_joined_urls(sm_buf *buf, const sm_graph *graph, sm_node_list urls)
{
    enum {
        MOST_JOINED = 20 /* this cell is repeated on every line of its row */
    };
    SM_SCOPED(sm_buf) joined = {0};
    for (size_t i = 0; i < SM_MIN(urls.count, (size_t)MOST_JOINED); i++) {
        sm_buf_add_text(&joined, i ? " " : "");
        sm_buf_add(&joined, sm_graph_url(graph, urls.ids[i]));
    }
    sm_buf_add_text(&joined, urls.count > MOST_JOINED ? " ..." : "");
    sm_csv_add_field(buf, sm_buf_str(&joined));
    buf->failed |= joined.failed;
}

static void add_cell(sm_buf *buf, const sm_graph *graph, sm_cell cell)
{
    if (cell.kind == SM_CELL_TEXT)
        sm_csv_add_field(buf, cell.text);
    else if (cell.kind == SM_CELL_URLS)
        add_joined_urls(buf, graph, cell.urls);
    else if (cell.kind != SM_CELL_NULL)
        sm_cell_add_number(buf, cell);
}

static void add_row(sm_printing *printing, const sm_row *row)
{
    sm_query *query = printing->query;
    sm_buf *buf = printing->buf;
    SM_SCOPED(sm_buf) head = {0};
    const sm_column *column = printing->table->columns;
    for (; column[1].get; column++) {
        add_cell(&head, query->graph, column->get(query, row));
        sm_buf_add_char(&head, ',');
    }
    sm_cell last = column->get(query, row);
    size_t url_count = last.kind == SM_CELL_URLS ? last.urls.count : 0;
    for (size_t i = 0; i < SM_MAX(url_count, (size_t)1); i++) {
        sm_buf_add(buf, sm_buf_str(&head));
        if (url_count)
            sm_csv_add_field(buf, sm_graph_url(query->graph, last.urls.ids[i]));
        else
            add_cell(buf, query->graph, last);
        for (const sm_column *after = column + 1; after->name; after++) {
            sm_buf_add_char(buf, ',');
            if (url_count)
                add_cell(buf, query->graph, after->get_for_url(query, last.urls.ids[i]));
        }
        sm_buf_add_char(buf, '\n');
    }
    buf->failed |= head.failed;
}

const sm_printer sm_csv_printer = {.begin_table = begin_table, .row = add_row};
