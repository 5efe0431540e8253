#include "config/spreadsheet.h"

#include "base/error.h"

/* Of two that fit equally well, the earlier is the less likely to be part of a cell. */
#define SEPARATORS "\t;,|"

/* What a table looks like when it is read with one separator. */
typedef struct fit {
    size_t heading_cells; /* of the last row above the first URL; 0 if there is none */
    size_t first_cells;   /* of the first row with a URL */
    size_t rows;          /* those with a URL or a path; the counts below are of these */
    size_t split;         /* with several cells */
    size_t evident;       /* that could not be one URL */
    size_t spaced;        /* that could, if it held a space */
    size_t indented;      /* that begin with an empty cell */
    size_t score;
    size_t doubtful_line; /* the first that is split, and neither evident nor spaced */
} fit;

static bool has_any(sm_str text, const char *characters)
{
    for (; text.len && *characters; characters++) {
        if (memchr(text.ptr, *characters, text.len))
            return true;
    }
    return false;
}

static bool is_host(sm_str host)
{
    size_t dots = 0;
    size_t last_dot = 0;
    for (size_t i = 0; i < host.len; i++) {
        char c = host.ptr[i];
        if (!sm_is_alnum(c) && !(c & 0x80) && !strchr("-_.", c))
            return false;
        if (c == '.' && i && i + 1 < host.len) {
            dots++;
            last_dot = i;
        }
    }
    /* One dot before digits makes a number, and two a date. */
    return dots == 3 || (dots && !sm_is_digit(host.ptr[last_dot + 1])) ||
           sm_str_equal_nocase(host, SM_STR("localhost"));
}

sm_url_form sm_url_form_of(sm_str cell)
{
    size_t word = 0;
    while (word < cell.len && sm_is_alpha(cell.ptr[word]))
        word++;
    sm_str rest = sm_str_drop(cell, word);
    if (sm_str_starts_with(rest, SM_STR(":/")) || sm_str_starts_with(rest, SM_STR("//")))
        return SM_FORM_URL;
    if (sm_str_starts_with(cell, SM_STR("/")))
        return SM_FORM_PATH;

    sm_str authority = sm_str_before(cell, "/?#");
    if (sm_str_starts_with(authority, SM_STR("[")))
        return has_any(authority, ":") ? SM_FORM_HOST : SM_FORM_NONE;
    sm_str host = sm_str_cut(&authority, ':');
    uint64_t port;
    bool has_port = word && !has_any(host, " ") && sm_str_to_u64(authority, &port);
    return has_port || has_any(authority, "@") || is_host(host) ? SM_FORM_HOST : SM_FORM_NONE;
}

/* Takes a quoted string from the front of `line`, and further lines if it spans them. */
static bool take_quoted(sm_spreadsheet *table, sm_str *line, sm_buf *cell)
{
    *line = sm_str_drop(*line, 1);
    for (;;) {
        sm_buf_add(cell, sm_str_cut(line, '"'));
        if (sm_str_starts_with(*line, SM_STR("\""))) {
            sm_buf_add_char(cell, '"');
            *line = sm_str_drop(*line, 1);
        } else if (line->ptr || !table->rest.len) {
            return line->ptr != NULL;
        } else {
            sm_buf_add_char(cell, '\n');
            *line = sm_str_cut_line(&table->rest);
            table->lines_read++;
        }
    }
}

/* A quote that is never closed is text. `line` is absent after the last cell. */
static sm_str take_cell(sm_spreadsheet *table, sm_str *line)
{
    while (sm_str_starts_with(*line, SM_STR(" ")))
        *line = sm_str_drop(*line, 1);
    if (sm_str_starts_with(*line, SM_STR("\""))) {
        sm_str rest = table->rest;
        size_t lines_read = table->lines_read;
        sm_str after = *line;
        SM_SCOPED(sm_buf) cell = {0};
        if (take_quoted(table, &after, &cell)) {
            sm_buf_add(&cell, sm_str_cut(&after, table->separator));
            *line = after;
            return sm_str_trim(sm_arena_adopt(&table->unquoted, &cell));
        }
        table->rest = rest;
        table->lines_read = lines_read;
    }
    return sm_str_trim(sm_str_cut(line, table->separator));
}

bool sm_spreadsheet_next(sm_spreadsheet *table)
{
    bool has_text = false;
    while (!has_text && table->rest.len && !sm_spreadsheet_failed(table)) {
        sm_str line = sm_str_cut_line(&table->rest);
        table->line = ++table->lines_read;
        /* "#" alone may head a column of row numbers. */
        sm_str start = sm_str_trim(line);
        if (sm_str_starts_with(start, SM_STR("#")) &&
            (start.len == 1 || start.ptr[1] != table->separator))
            continue;
        table->row.len = 0;
        sm_arena_reset(&table->unquoted);
        while (line.ptr) {
            sm_str cell = take_cell(table, &line);
            has_text |= cell.len > 0;
            sm_buf_append(&table->row, &cell, sizeof cell);
        }
    }
    table->cells = (const sm_str *)table->row.data;
    table->count = table->row.len / sizeof *table->cells;
    return has_text && !sm_spreadsheet_failed(table);
}

void sm_spreadsheet_rewind(sm_spreadsheet *table)
{
    table->rest = table->text;
    table->lines_read = 0;
}

/* Only such a cell is a copy. */
static bool was_quoted(const sm_spreadsheet *table, sm_str cell)
{
    return (uintptr_t)cell.ptr - (uintptr_t)table->text.ptr > table->text.len;
}

static void count_split_row(const sm_spreadsheet *table, fit *out)
{
    bool evident = !sm_url_form_of(table->cells[0]) || !table->cells[table->count - 1].len;
    bool spaced = false;
    for (size_t i = 0; i < table->count && !evident; i++) {
        sm_str cell = table->cells[i];
        evident = was_quoted(table, cell) || (i && sm_url_form_of(cell) == SM_FORM_URL);
        spaced |= !evident && i && (has_any(cell, " ") || cell.ptr[-1] == ' ');
    }
    out->split++;
    out->indented += !table->cells[0].len;
    out->evident += evident;
    out->spaced += spaced && !evident;
    if (!evident && !spaced && !out->doubtful_line)
        out->doubtful_line = table->line;
}

static fit try_separator(sm_spreadsheet *table, char separator)
{
    fit out = {0};
    table->separator = separator;
    for (sm_spreadsheet_rewind(table); sm_spreadsheet_next(table);) {
        size_t url = 0;
        while (url < table->count && !sm_url_form_of(table->cells[url]))
            url++;
        if (url == table->count) {
            out.heading_cells = out.rows ? out.heading_cells : table->count;
            continue;
        }
        if (!out.rows++)
            out.first_cells = table->count;
        out.score += 3 * (table->count == out.heading_cells) + (table->count == out.first_cells) +
                     !has_any(table->cells[url], SEPARATORS);
        if (table->count > 1 && !sm_str_contains(table->cells[0], SM_STR(" #")))
            count_split_row(table, &out);
    }
    return out;
}

static bool separates(char separator, const fit *found, bool is_csv)
{
    bool all_split = found->split == found->rows;
    if (!found->split)
        return false;
    if (separator == '\t')
        return all_split || found->heading_cells > 1 || !found->indented;
    if (found->heading_cells > 1)
        return all_split || is_csv;
    if (found->heading_cells && found->evident < found->rows)
        return false;
    if (is_csv && separator != '|')
        return !found->doubtful_line || all_split;
    return all_split && (found->evident || (found->spaced == found->rows && found->rows > 1));
}

static sm_status find_separator(sm_spreadsheet *table, sm_error *error)
{
    bool is_csv = sm_str_equal_nocase(sm_str_extension(sm_str_of(table->name)), SM_STR(".csv"));
    char best = 0;
    size_t best_score = 0;
    size_t doubtful_line = 0;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        if (!memchr(table->text.ptr, *separator, table->text.len))
            continue;
        fit found = try_separator(table, *separator);
        if (separates(*separator, &found, is_csv) && (!best || found.score > best_score)) {
            best = *separator;
            best_score = found.score;
        } else if (is_csv && !found.heading_cells && strchr(",;", *separator) && !doubtful_line) {
            doubtful_line = found.doubtful_line;
        }
    }
    table->separator = best;
    if (sm_spreadsheet_failed(table))
        return sm_fail_memory(error);
    if (best || !doubtful_line)
        return SM_OK;
    return sm_fail(error, SM_ERR_USAGE,
                   "%s:%zu: a comma or semicolon may end the URL or be part of it; give the "
                   "columns a row of headings",
                   table->name, doubtful_line);
}

sm_status sm_spreadsheet_init(sm_spreadsheet *table, const char *name, sm_str text, sm_error *error)
{
    *table = (sm_spreadsheet){.name = name, .text = text.ptr ? text : SM_STR("")};
    if (memchr(table->text.ptr, '\0', table->text.len))
        return sm_fail(error, SM_ERR_USAGE, "%s is not plain text; save a spreadsheet as CSV",
                       name);
    sm_status status = find_separator(table, error);
    sm_spreadsheet_rewind(table);
    return status;
}

void sm_spreadsheet_deinit(sm_spreadsheet *table)
{
    sm_buf_deinit(&table->row);
    sm_arena_deinit(&table->unquoted);
}
