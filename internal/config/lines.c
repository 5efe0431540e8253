#include "config/lines.h"

#include "base/error.h"
#include "base/file.h"
#include "config/storage.h"
#include "parse/url/url.h"

#define MAX_FILE_BYTES ((size_t)256 << 20)

typedef struct reader {
    sm_slot slot;
    bool is_csv;
    sm_arena scratch;
} reader;

/* A spreadsheet quotes a cell that holds a comma. */
static sm_str unquote(sm_str item)
{
    if (item.len >= 2 && item.ptr[0] == '"' && item.ptr[item.len - 1] == '"')
        return sm_str_trim((sm_str){item.ptr + 1, item.len - 2});
    return item;
}

static bool is_column_heading(sm_str item)
{
    static const char *const headings[] = {"url", "urls", "address", "link", "loc"};
    for (size_t i = 0; i < SM_COUNT(headings); i++) {
        if (sm_str_equal_nocase(item, sm_str_of(headings[i])))
            return true;
    }
    return false;
}

sm_str sm_line_without_comment(sm_str line)
{
    for (size_t i = 1; i < line.len; i++) {
        if (line.ptr[i] == '#' && sm_is_space(line.ptr[i - 1]))
            return sm_str_trim(sm_str_take(line, i));
    }
    return line;
}

static bool has_second_url(sm_str line)
{
    return sm_str_contains(line, SM_STR(" http://")) || sm_str_contains(line, SM_STR(" https://"));
}

/* A URL may hold a comma or a semicolon, so those end a cell only after quotes or in a CSV file. */
static bool has_second_cell(sm_str line, bool is_csv)
{
    if (sm_str_starts_with(line, SM_STR("\""))) {
        line = sm_str_drop(line, 1);
        sm_str_cut(&line, '"');
    } else if (!is_csv) {
        return false;
    }
    return sm_str_contains(line, SM_STR(",")) || sm_str_contains(line, SM_STR(";"));
}

/* Stricter than for an operand: a lone word in a list is a title far more often than a host. */
static sm_status check_url(const char *item, sm_arena *scratch, sm_error *error)
{
    if (!strpbrk(item, ".:/") && strcmp(item, "localhost") != 0)
        return sm_fail(error, SM_ERR_USAGE, "this is not a URL; begin a comment with #");
    sm_resolved resolved;
    sm_arena_reset(scratch);
    return sm_url_from_user(item, scratch, &resolved, error);
}

static sm_status add_line(reader *self, sm_str line, sm_error *error)
{
    bool is_url = self->slot.option->flags & SM_OPTION_URL;
    line = is_url ? sm_line_without_comment(line) : line;
    sm_str item = unquote(line);
    if (item.len == 0 || item.ptr[0] == '#' || is_column_heading(item))
        return SM_OK;
    bool has_more = is_url && (has_second_url(line) || has_second_cell(line, self->is_csv));
    if (has_more || memchr(item.ptr, '\t', item.len) || memchr(item.ptr, '\0', item.len))
        return sm_fail(error, SM_ERR_USAGE,
                       "expected one item a line, in plain text and with no other columns");

    sm_list *list = self->slot.field;
    sm_status status = sm_storage_append(self->slot.owner, list, item, error);
    if (status == SM_OK && is_url)
        status = check_url(list->items[list->count - 1], &self->scratch, error);
    return status;
}

static sm_status add_lines(sm_slot slot, const char *name, sm_str rest, sm_error *error)
{
    reader self = {
        .slot = slot,
        .is_csv = sm_str_equal_nocase(sm_str_extension(sm_str_of(name)), SM_STR(".csv")),
    };
    sm_error cause;
    sm_status status = SM_OK;
    size_t line = 0;
    for (; rest.len && status == SM_OK; line++)
        status = add_line(&self, sm_str_trim(sm_str_cut_line(&rest)), &cause);
    sm_arena_deinit(&self.scratch);
    return status == SM_OK ? SM_OK
                           : sm_fail(error, status, "%s:%zu: %s", name, line, cause.message);
}

sm_status sm_lines_read(sm_slot slot, const char *path, sm_error *error)
{
    if (strstr(path, "://"))
        return sm_fail(error, SM_ERR_USAGE, "--%s takes a file, not a URL", slot.option->name);

    sm_buf text = {0};
    sm_error cause;
    sm_status status = sm_file_read_text(path, MAX_FILE_BYTES, &text, &cause);
    if (status == SM_OK)
        status = add_lines(slot, strcmp(path, "-") == 0 ? "standard input" : path,
                           sm_buf_str(&text), error);
    else
        status = sm_fail(error, sm_unless_memory(status, SM_ERR_USAGE), "--%s: %s",
                         slot.option->name, cause.message);
    sm_buf_deinit(&text);
    return status;
}
