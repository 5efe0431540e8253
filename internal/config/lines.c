#include "config/lines.h"

#include "base/file.h"
#include "config/storage.h"

#define MAX_FILE_BYTES ((size_t)256 << 20)

/* A line ends in LF, CRLF or CR. */
static sm_str cut_line(sm_str *rest)
{
    size_t len = 0;
    while (len < rest->len && rest->ptr[len] != '\n' && rest->ptr[len] != '\r')
        len++;
    sm_str line = sm_str_take(*rest, len);
    bool crlf = sm_str_starts_with(sm_str_drop(*rest, len), SM_STR("\r\n"));
    *rest = sm_str_drop(*rest, len + (crlf ? 2 : 1));
    return line;
}

/* A spreadsheet quotes a cell that holds a comma. */
static sm_str unquote(sm_str item)
{
    if (item.len >= 2 && item.ptr[0] == '"' && item.ptr[item.len - 1] == '"')
        return sm_str_trim((sm_str){item.ptr + 1, item.len - 2});
    return item;
}

static sm_status add_lines(sm_slot slot, const char *path, sm_str rest, sm_error *error)
{
    sm_status status = SM_OK;
    for (size_t number = 1; rest.len && status == SM_OK; number++) {
        sm_str item = unquote(sm_str_trim(cut_line(&rest)));
        if (item.len == 0 || item.ptr[0] == '#')
            continue;
        if (memchr(item.ptr, '\0', item.len))
            return sm_fail(error, SM_ERR_USAGE, "%s:%zu: this is not text", path, number);
        status = sm_storage_append(slot.owner, slot.field, item, error);
    }
    return status;
}

sm_status sm_lines_read(sm_slot slot, const char *path, sm_error *error)
{
    if (strstr(path, "://"))
        return sm_fail(error, SM_ERR_USAGE, "--%s takes a file, not a URL", slot.option->name);

    sm_buf text = {0};
    sm_error cause;
    sm_status status = sm_file_read_text(path, MAX_FILE_BYTES, &text, &cause);
    if (status == SM_OK)
        status = add_lines(slot, path, sm_buf_str(&text), error);
    else
        status = sm_fail(error, SM_ERR_USAGE, "--%s: %s", slot.option->name, cause.message);
    sm_buf_deinit(&text);
    return status;
}
