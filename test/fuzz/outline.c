/* The first line is a selector, and the rest a page. gumbo, which aborts on some, is left out. */
#include <stdlib.h>

#include "base/utf8.h"
#include "parse/css/match.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sm_str page = {(const char *)data, size};
    if (!sm_utf8_is_valid(page))
        return 0;
    sm_arena arena = {0};
    const sm_css_selector *selector = sm_css_parse(sm_str_cut(&page, '\n'), &arena).selector;
    static sm_outline outline;
    sm_outline_init(&outline);
    sm_css_filter_add(&outline.filter,
                      selector ? selector : sm_css_parse(SM_STR("a"), &arena).selector);
    if (!sm_outline_make(&outline, page.ptr ? page : SM_STR(""), size % 2))
        abort();
    sm_outline_deinit(&outline);
    sm_arena_deinit(&arena);
    return 0;
}
