#include "config/lines.h"

#include "base/error.h"
#include "base/file.h"
#include "config/storage.h"
#include "config/url_list.h"

#define MAX_FILE_BYTES ((size_t)256 << 20)

/* A spreadsheet quotes a cell that holds a comma. */
static sm_str unquote(sm_str item)
{
    if (item.len >= 2 && item.ptr[0] == '"' && item.ptr[item.len - 1] == '"')
        return sm_str_trim((sm_str){item.ptr + 1, item.len - 2});
    return item;
}

static sm_status add_lines(sm_slot slot, const char *name, sm_str rest, sm_error *error)
{
    sm_status status = SM_OK;
    for (size_t line = 1; rest.len && status == SM_OK; line++) {
        sm_str item = unquote(sm_str_trim(sm_str_cut_line(&rest)));
        if (item.len == 0 || item.ptr[0] == '#' ||
            sm_str_is_one_of(item, "url urls address link loc"))
            continue;
        if (memchr(item.ptr, '\t', item.len) || memchr(item.ptr, '\0', item.len))
            return sm_fail(error, SM_ERR_USAGE,
                           "%s:%zu: expected one item a line, in plain text and with no other "
                           "columns",
                           name, line);
        status = sm_storage_append(slot.owner, slot.field, item, error);
    }
    return status;
}

sm_status sm_lines_read(sm_slot slot, const char *path, sm_error *error)
{
    if (strstr(path, "://"))
        return sm_fail(error, SM_ERR_USAGE, "--%s takes a file, not a URL", slot.option->name);

    SM_SCOPED(sm_buf) text = {0};
    sm_status status = sm_file_read_input(slot.option->name, path, MAX_FILE_BYTES, &text, error);
    if (status != SM_OK)
        return status;
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    if (slot.option->flags & SM_OPTION_URL)
        return sm_url_list_parse(slot, name, sm_buf_str(&text), error);
    return add_lines(slot, name, sm_buf_str(&text), error);
}
