#include "base/url_table.h"

void sm_url_table_deinit(sm_url_table *table)
{
    sm_interner_deinit(&table->urls);
    sm_buf_deinit(&table->rows);
}

uint32_t sm_url_table_add(sm_url_table *table, sm_str url)
{
    uint32_t id;
    sm_url_table_add_all(table, &url, 1, &id);
    return id;
}

/* Room for the rows is made first, so that no URL is ever left without one. */
void sm_url_table_add_all(sm_url_table *table, const sm_str *urls, size_t count, uint32_t *ids)
{
    if (!sm_buf_reserve(&table->rows, count * table->row_size)) {
        for (size_t i = 0; i < count; i++)
            ids[i] = SM_NO_URL;
        return;
    }
    uint32_t known = table->urls.count;
    sm_interner_add_all(&table->urls, urls, count, ids);
    for (; known < table->urls.count; known++)
        sm_buf_append(&table->rows, table->blank_row, table->row_size);
}

uint32_t sm_url_table_find(const sm_url_table *table, sm_str url)
{
    return sm_interner_find(&table->urls, url);
}
