#include "page/reader.h"

bool sm_page_sniffs_as_html(sm_str body)
{
    static const char *const openers[] = {
        "<!doctype html", "<html", "<head",  "<script", "<iframe", "<h1",   "<div", "<font",
        "<table",         "<a",    "<style", "<title",  "<b",      "<body", "<br",  "<p",
        "<!--",
    };
    /* The standard calls such a body plain text, but its author meant it as a page. */
    const sm_str bom = SM_STR("\xEF\xBB\xBF");
    if (sm_str_starts_with(body, bom))
        body = sm_str_drop(body, bom.len);

    body = sm_str_take(body, SM_SNIFFED_BYTES);
    while (body.len && sm_is_space(body.ptr[0]))
        body = sm_str_drop(body, 1);
    for (size_t i = 0; i < SM_COUNT(openers); i++) {
        sm_str opener = sm_str_of(openers[i]);
        if (body.len > opener.len && sm_str_starts_with_nocase(body, opener) &&
            (sm_is_space(body.ptr[opener.len]) || body.ptr[opener.len] == '>'))
            return true;
    }
    return false;
}
