#include "page/reader.h"

bool sm_page_sniffs_as_html(sm_str body)
{
    static const char *const openers[] = {
        "<!doctype html", "<html", "<head",  "<script", "<iframe", "<h1",   "<div", "<font",
        "<table",         "<a",    "<style", "<title",  "<b",      "<body", "<br",  "<p",
        "<!--",
    };
    /* The standard calls such a body plain text, but its author meant it as a page. */
    sm_str_skip(&body, SM_STR("\xEF\xBB\xBF"));
    body = sm_str_trim_start(sm_str_take(body, SM_SNIFFED_BYTES));
    for (size_t i = 0; i < SM_COUNT(openers); i++) {
        sm_str opener = sm_str_of(openers[i]);
        if (body.len > opener.len && sm_str_starts_with_nocase(body, opener) &&
            (sm_is_space(body.ptr[opener.len]) || body.ptr[opener.len] == '>'))
            return true;
    }
    return false;
}
