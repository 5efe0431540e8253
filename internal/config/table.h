/*
 * A table of URLs as a spreadsheet saves it, or as someone types it: cells in the quoting of
 * RFC 4180, between tabs, semicolons, commas or bars. A plain list is a table of one column.
 */
#ifndef SM_CONFIG_TABLE_H
#define SM_CONFIG_TABLE_H

#include "base/arena.h"

typedef struct sm_table {
    /* The current row. Cells are trimmed and unquoted, and last until the next row. */
    const sm_str *cells;
    size_t count; /* including empty cells */
    size_t line;  /* where it begins, from 1 */

    const char *name; /* for messages */
    char separator;   /* 0 for a single column */
    sm_str text;
    sm_str rest;
    size_t lines_read;
    sm_buf row;
    sm_arena unquoted;
} sm_table;

/*
 * Finds the separator of `text`, which is UTF-8 as sm_file_read_text gives it, and is borrowed.
 * URLs may hold commas and semicolons, so these separate only if the heading, the shape of all rows
 * or a `name` that ends in .csv shows it. What is no table, or is ambiguous, is SM_ERR_USAGE.
 * Call sm_table_deinit in either case.
 */
sm_status sm_table_init(sm_table *table, const char *name, sm_str text, sm_error *error);
void sm_table_deinit(sm_table *table);

/* Moves to the next row that is neither empty nor a # comment. False at the end, or on failure. */
bool sm_table_next(sm_table *table);

/* Whether memory ran out. */
static inline bool sm_table_failed(const sm_table *table)
{
    return table->row.failed || table->unquoted.failed;
}

/* Goes back to before the first row. */
void sm_table_rewind(sm_table *table);

/* Empty if the row is shorter. */
static inline sm_str sm_table_cell(const sm_table *table, size_t column)
{
    return column < table->count ? table->cells[column] : SM_STR("");
}

/* What a cell is meant as, by its looks. It may still be invalid. */
typedef enum sm_cell_kind {
    SM_CELL_OTHER, /* a heading, a title, a number */
    SM_CELL_PATH,  /* /a */
    SM_CELL_HOST,  /* example.com/a */
    SM_CELL_URL,   /* https://example.com/a */
} sm_cell_kind;

sm_cell_kind sm_cell_kind_of(sm_str cell);

#endif
