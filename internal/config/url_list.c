#include "config/url_list.h"

#include "base/error.h"
#include "config/spreadsheet.h"
#include "config/storage.h"
#include "parse/url/url.h"

typedef struct column {
    size_t counts[SM_FORM_URL + 1]; /* by kind */
    size_t first_line;              /* with a cell of any kind but SM_FORM_NONE */
    size_t last_lines[SM_FORM_URL + 1];
} column;

typedef struct layout {
    sm_buf columns;
    size_t column_count;
    sm_url_form kind; /* the most definite that any cell has */
    size_t chosen;
} layout;

static column *column_at(const layout *self, size_t index)
{
    return (column *)self->columns.data + index;
}

static bool measure(layout *self, sm_spreadsheet *table)
{
    while (sm_spreadsheet_next(table)) {
        for (size_t i = 0; i < table->count; i++) {
            if (i == self->column_count) {
                sm_buf_append(&self->columns, &(column){0}, sizeof(column));
                if (self->columns.failed)
                    return false;
                self->column_count++;
            }
            column *own = column_at(self, i);
            sm_url_form kind = sm_url_form_of(sm_line_without_comment(table->cells[i]));
            own->counts[kind]++;
            own->last_lines[kind] = table->line;
            if (kind && !own->first_line)
                own->first_line = table->line;
            self->kind = SM_MAX(self->kind, kind);
        }
    }
    for (size_t i = 0; i < self->column_count; i++) {
        if (column_at(self, i)->counts[self->kind] >
            column_at(self, self->chosen)->counts[self->kind])
            self->chosen = i;
    }
    return !sm_spreadsheet_failed(table);
}

/* A URL in a title above the table does not count. */
static bool holds_urls(const layout *self, size_t index)
{
    return column_at(self, index)->last_lines[self->kind] >=
           column_at(self, self->chosen)->first_line;
}

static sm_status fail_several(const layout *self, sm_spreadsheet *table, sm_error *error)
{
    size_t first_line = column_at(self, self->chosen)->first_line;
    size_t heading_line = 0;
    for (sm_spreadsheet_rewind(table); sm_spreadsheet_next(table) && table->line < first_line;)
        heading_line = table->line;
    for (sm_spreadsheet_rewind(table); sm_spreadsheet_next(table) && table->line < heading_line;)
        continue;

    SM_SCOPED(sm_buf) names = {0};
    for (size_t i = 0; i < self->column_count; i++) {
        if (!holds_urls(self, i))
            continue;
        sm_str heading = sm_spreadsheet_cell(table, i);
        sm_buf_printf(&names, "%s%zu", names.len ? ", " : "", i + 1);
        if (heading_line && heading.len && !sm_url_form_of(heading))
            sm_buf_printf(&names, " '%.*s'", SM_STR_ARG(heading));
    }
    return sm_fail(error, SM_ERR_USAGE, "%s has URLs in several columns (%s); keep one of them",
                   table->name, sm_buf_text(&names));
}

static sm_status add_url(sm_slot slot, sm_str cell, sm_arena *scratch, sm_error *error)
{
    if (sm_str_contains(cell, SM_STR(" http://")) || sm_str_contains(cell, SM_STR(" https://")) ||
        memchr(cell.ptr, '\t', cell.len) || memchr(cell.ptr, '\n', cell.len))
        return sm_fail(error, SM_ERR_USAGE, "expected one URL a line");
    sm_list *list = slot.field;
    sm_status status = sm_storage_append(slot.owner, list, cell, error);
    if (status != SM_OK)
        return status;
    /* Stricter than for an operand: a lone word in a list is a title far more often than a host. */
    const char *url = list->items[list->count - 1];
    if (!strpbrk(url, ".:/") && !sm_url_form_of(cell))
        return sm_fail(error, SM_ERR_USAGE, "this is not a URL; begin a comment with #");
    sm_resolved resolved;
    sm_arena_reset(scratch);
    return sm_url_from_user(url, scratch, &resolved, error);
}

static sm_status add_urls(sm_slot slot, const layout *self, sm_spreadsheet *table, sm_error *error)
{
    const column *urls = column_at(self, self->chosen);
    size_t last_line = SM_MAX(urls->last_lines[SM_FORM_HOST], urls->last_lines[SM_FORM_URL]);
    SM_SCOPED(sm_arena) scratch = {0};
    sm_error cause;
    sm_status status = SM_OK;
    for (sm_spreadsheet_rewind(table); status == SM_OK && sm_spreadsheet_next(table);) {
        sm_str cell = sm_line_without_comment(sm_spreadsheet_cell(table, self->chosen));
        bool is_total = table->count > 1 && table->line > last_line && !sm_url_form_of(cell);
        if (table->line >= urls->first_line && cell.len && cell.ptr[0] != '#' && !is_total)
            status = add_url(slot, cell, &scratch, &cause);
    }
    if (status != SM_OK)
        return sm_fail(error, status, "%s:%zu: %s", table->name, table->line, cause.message);
    return sm_spreadsheet_failed(table) ? sm_fail_memory(error) : SM_OK;
}

static sm_status read_table(sm_slot slot, layout *self, sm_spreadsheet *table, sm_error *error)
{
    if (!measure(self, table))
        return sm_fail_memory(error);
    if (!self->column_count)
        return SM_OK;
    if (self->kind == SM_FORM_NONE)
        return sm_fail(error, SM_ERR_USAGE, "%s holds no URL", table->name);
    for (size_t i = 0; i < self->column_count; i++) {
        if (i != self->chosen && holds_urls(self, i))
            return fail_several(self, table, error);
    }
    return add_urls(slot, self, table, error);
}

sm_status sm_url_list_parse(sm_slot slot, const char *name, sm_str text, sm_error *error)
{
    SM_SCOPED(sm_spreadsheet) table;
    layout self = {0};
    sm_status status = sm_spreadsheet_init(&table, name, text, error);
    if (status == SM_OK)
        status = read_table(slot, &self, &table, error);
    sm_buf_deinit(&self.columns);
    return status;
}

sm_str sm_line_without_comment(sm_str line)
{
    for (size_t i = 1; i < line.len; i++) {
        if (line.ptr[i] == '#' && sm_is_space(line.ptr[i - 1]))
            return sm_str_trim(sm_str_take(line, i));
    }
    return line;
}
