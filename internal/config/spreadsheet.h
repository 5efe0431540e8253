/*
 * A table of URLs as a spreadsheet saves it, or as someone types it: cells in the quoting of
 * RFC 4180, between tabs, semicolons, commas or bars. A plain list is a table of one column.
 */
#ifndef SM_CONFIG_SPREADSHEET_H
#define SM_CONFIG_SPREADSHEET_H

#include "base/arena.h"

typedef struct sm_spreadsheet {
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
} sm_spreadsheet;

/*
 * Finds the separator of `text`, which is UTF-8 as sm_file_read_text gives it, and is borrowed.
 * URLs may hold commas and semicolons, so these separate only if the heading, the shape of all rows
 * or a `name` that ends in .csv shows it. What is no table, or is ambiguous, is SM_ERR_USAGE.
 * Call sm_spreadsheet_deinit in either case.
 */
sm_status sm_spreadsheet_init(sm_spreadsheet *table, const char *name, sm_str text,
                              sm_error *error);
void sm_spreadsheet_deinit(sm_spreadsheet *table);

/* Moves to the next row that is neither empty nor a # comment. False at the end, or on failure. */
bool sm_spreadsheet_next(sm_spreadsheet *table);

/* Whether memory ran out. */
static inline bool sm_spreadsheet_failed(const sm_spreadsheet *table)
{
    return table->row.failed || table->unquoted.failed;
}

/* Goes back to before the first row. */
void sm_spreadsheet_rewind(sm_spreadsheet *table);

/* Empty if the row is shorter. */
static inline sm_str sm_spreadsheet_cell(const sm_spreadsheet *table, size_t column)
{
    return column < table->count ? table->cells[column] : SM_STR("");
}

/* What a cell is meant as, by its looks. It may still be invalid. */
typedef enum sm_url_form {
    SM_FORM_NONE, /* a heading, a title, a number */
    SM_FORM_PATH, /* /a */
    SM_FORM_HOST, /* example.com/a */
    SM_FORM_URL,  /* https://example.com/a */
} sm_url_form;

sm_url_form sm_url_form_of(sm_str cell);

#endif
