/* Any bytes as a style sheet. */
#include <stdlib.h>

#include "parse/css/urls.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sm_arena arena = {0};
    sm_css_urls scan = {.rest = {(const char *)data, size}};
    uint32_t last_line = 0;
    for (sm_css_url url; sm_css_next_url(&scan, &arena, &url); last_line = url.line) {
        if (!url.text.len || memchr(url.text.ptr, '\0', url.text.len) || url.line < last_line ||
            url.line > size)
            abort();
    }
    if (scan.rest.len)
        abort();
    sm_arena_deinit(&arena);
    return 0;
}
