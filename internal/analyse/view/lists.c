#include "analyse/view/lists.h"

#include "analyse/report/render.h"
#include "base/json.h"

enum {
    MOST_ROWS = 200000,
    MOST_BYTES = 16 << 20, /* of a list; no row is begun beyond it */
    GROUPED_ROWS = 2000,
    GROUPED_CELL_URLS = 50,
};

typedef struct listing {
    sm_buf *json;
    sm_query *query;
    const sm_dots *dots;
    bool is_cut; /* a cell lacks some of its URLs */
} listing;

static bool is_url_column(const sm_column *column)
{
    return strcmp(column->name, "url") == 0;
}

bool sm_view_holds_list(const sm_report_table *table)
{
    for (const sm_column *column = table->columns; column->name; column++) {
        if (table->kind == SM_TABLE_RANKING && is_url_column(column))
            return false;
    }
    return table->kind != SM_TABLE_OVERVIEW;
}

static void add_url(listing *list, sm_node_id id, sm_str url)
{
    if (id != SM_NO_NODE && list->dots->entry_of[id] != SM_NO_DOT)
        sm_buf_add_u64(list->json, list->dots->entry_of[id]);
    else
        sm_json_add_string(list->json, url);
}

static void add_value(listing *list, const sm_column *column, sm_cell cell)
{
    if (cell.kind == SM_CELL_NULL)
        sm_buf_add_text(list->json, "null");
    else if (cell.kind != SM_CELL_TEXT)
        sm_cell_add_number(list->json, cell);
    else if (is_url_column(column))
        add_url(list, sm_graph_find(list->query->graph, cell.text), cell.text);
    else
        sm_json_add_string(list->json, cell.text);
}

/* The URLs themselves, or what `column` has for each. */
static void add_array(listing *list, const sm_column *column, sm_node_list urls)
{
    size_t count = list->dots->is_grouped ? SM_MIN(urls.count, GROUPED_CELL_URLS) : urls.count;
    list->is_cut |= count < urls.count;
    sm_buf_add_char(list->json, '[');
    for (size_t i = 0; i < count; i++) {
        sm_buf_add_text(list->json, i ? "," : "");
        if (column->get)
            add_url(list, urls.ids[i], sm_graph_url(list->query->graph, urls.ids[i]));
        else
            add_value(list, column, column->get_for_url(list->query, urls.ids[i]));
    }
    sm_buf_add_char(list->json, ']');
}

static void add_row(listing *list, const sm_column *columns, const sm_row *row)
{
    sm_cell cell = {0};
    for (const sm_column *column = columns; column->name; column++) {
        sm_buf_add_char(list->json, column == columns ? '[' : ',');
        if (column->get)
            cell = column->get(list->query, row);
        if (cell.kind == SM_CELL_URLS)
            add_array(list, column, cell.urls);
        else
            add_value(list, column, cell);
    }
    sm_buf_add_char(list->json, ']');
}

void sm_view_add_list(sm_buf *json, sm_query *query, const sm_dots *dots,
                      const sm_report_table *table)
{
    listing list = {.json = json, .query = query, .dots = dots};
    size_t start = json->len;
    query->cell_urls = dots->is_grouped ? GROUPED_CELL_URLS : SIZE_MAX;
    sm_query_run(query, table, dots->is_grouped ? GROUPED_ROWS : MOST_ROWS);
    sm_buf_printf(json, "\n\"%s\":{\"columns\":", table->name);
    for (const sm_column *column = table->columns; column->name; column++)
        sm_buf_printf(json, "%c\"%s\"", column == table->columns ? '[' : ',', column->name);
    sm_buf_add_text(json, "],\"rows\":[");
    for (size_t i = 0; i < sm_query_row_count(query) && json->len - start < MOST_BYTES; i++) {
        sm_buf_add_text(json, i ? "," : "");
        add_row(&list, table->columns, sm_query_row(query, i));
    }
    sm_buf_printf(json, "],\"cut\":%s}", list.is_cut ? "true" : "false");
}
