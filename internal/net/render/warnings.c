/* The warnings of a page that is being rendered. */
#include "net/render/render.h"

enum {
    MAX_WARNINGS = 20
};

void sm_rendering_warn(sm_rendering *page, const char *kind, const char *format, ...)
{
    const sm_warning *earlier = (const sm_warning *)(void *)page->warnings.data;
    size_t count = page->warnings.len / sizeof *earlier;
    bool is_new = count < MAX_WARNINGS || strcmp(kind, "subrequest") != 0;
    SM_SCOPED(sm_buf) text = {0};
    va_list args;
    va_start(args, format);
    sm_buf_vprintf(&text, format, args);
    va_end(args);
    for (size_t i = 0; is_new && i < count; i++)
        is_new = !sm_str_equal(earlier[i].message, sm_buf_str(&text));
    if (is_new) {
        sm_warning warning = {sm_str_of(kind), sm_arena_adopt(&page->arena, &text)};
        sm_buf_append(&page->warnings, &warning, sizeof warning);
    }
}
