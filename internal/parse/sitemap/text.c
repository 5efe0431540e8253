#include "parse/sitemap/text.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/utf8.h"

enum {
    MAX_STRAY_LINES_BEFORE_ANY_URL = 1000
};

void sm_text_list_deinit(sm_text_list *list)
{
    sm_buf_deinit(&list->line.text);
}

static sm_status fail_as_no_sitemap(sm_error *error)
{
    return sm_fail(error, SM_ERR_FORMAT, "not a sitemap: neither XML nor a list of URLs");
}

static sm_status read_line(sm_text_list *list, sm_error *error)
{
    const sm_location *line = &list->line;
    if (line->text.failed)
        return sm_fail_memory(error);
    if (line->text.len == 0 || line->text.data[0] == '#')
        return SM_OK;
    if (sm_location_is_http(line) && (line->is_too_long || sm_utf8_is_valid(sm_location_str(line))))
        return sm_entries_deliver(list->entries, line, false, error);

    if (list->stray_lines++ == 0)
        list->first_stray_line = list->lines_ended;
    if (list->entries->delivered == 0 && list->stray_lines > MAX_STRAY_LINES_BEFORE_ANY_URL)
        return fail_as_no_sitemap(error);
    return SM_OK;
}

static sm_status end_line(sm_text_list *list, sm_error *error)
{
    list->lines_ended++;
    sm_status status = read_line(list, error);
    sm_location_reset(&list->line);
    return status;
}

sm_status sm_text_list_feed(sm_text_list *list, sm_str text, sm_error *error)
{
    sm_status status = SM_OK;
    while (text.len && status == SM_OK) {
        size_t len = 0;
        while (len < text.len && text.ptr[len] != '\n' && text.ptr[len] != '\r')
            len++;
        sm_location_add(&list->line, sm_str_take(text, len));

        bool has_break = len < text.len;
        bool completes_crlf = list->after_carriage_return && text.ptr[0] == '\n';
        list->after_carriage_return = has_break && text.ptr[len] == '\r';
        if (has_break && !completes_crlf)
            status = end_line(list, error);
        text = sm_str_drop(text, len + 1);
    }
    return status;
}

sm_status sm_text_list_finish(sm_text_list *list, sm_error *error)
{
    sm_status status = end_line(list, error);
    if (status != SM_OK || list->stray_lines == 0)
        return status;
    if (list->entries->delivered == 0)
        return fail_as_no_sitemap(error);
    return sm_fail(error, SM_ERR_FORMAT,
                   "line %" PRIu64 ": not a full URL in UTF-8 (lines passed over: %" PRIu64 ")",
                   list->first_stray_line, list->stray_lines);
}
