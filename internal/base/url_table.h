/*
 * A table with one row for each distinct URL. URLs are numbered from 0 in the order met, so a row
 * refers to another URL by its number. The caller defines the row's type.
 */
#ifndef SM_BASE_URL_TABLE_H
#define SM_BASE_URL_TABLE_H

#include "base/interner.h"

#define SM_NO_URL SM_NOT_INTERNED

typedef struct sm_url_table {
    sm_interner urls;
    sm_buf rows;
    const void *blank_row;
    size_t row_size;
} sm_url_table;

/* An empty table, whose new rows are copies of the object `blank`. That must outlive it. */
#define SM_URL_TABLE(blank) ((sm_url_table){.blank_row = &(blank), .row_size = sizeof(blank)})

void sm_url_table_deinit(sm_url_table *table);

/* SM_NO_URL if the URL is absent or memory ran out. Adding moves the rows and the URLs' texts. */
uint32_t sm_url_table_add(sm_url_table *table, sm_str url);

/* The same for many URLs, and faster in a large table. */
void sm_url_table_add_all(sm_url_table *table, const sm_str *urls, size_t count, uint32_t *ids);

/* SM_NO_URL if it has no row. */
uint32_t sm_url_table_find(const sm_url_table *table, sm_str url);

static inline uint32_t sm_url_table_count(const sm_url_table *table)
{
    return table->urls.count;
}

/* Absent for SM_NO_URL. */
static inline sm_str sm_url_table_url(const sm_url_table *table, uint32_t id)
{
    return sm_interner_text(&table->urls, id);
}

/* The rows form an array, so row 0 gives them all. */
static inline void *sm_url_table_row(const sm_url_table *table, uint32_t id)
{
    return table->rows.data + id * table->row_size;
}

/* Whether memory ever ran out. */
static inline bool sm_url_table_failed(const sm_url_table *table)
{
    return table->urls.failed || table->rows.failed;
}

#endif
