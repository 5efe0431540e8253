/* The input is a selector. If it parses, it and its negation must split a page between them. */
#include "css/kit.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_negation(const sm_css_selector *selector, sm_arena *arena)
{
    sm_css_tree tree = parse_page(SM_STR("<ul id=a class='a b'><li><a href=a-b>x</a><li lang=en>"
                                         "<x-y></x-y><b></b></ul><p><svg><a /></svg>"),
                                  arena);
    sm_css_test negation = {.kind = SM_CSS_NOT, .arguments = (sm_css_selector *)selector};
    sm_css_selector opposite = {.steps = &(sm_css_step){.tests = &negation}};
    const bool *in = sm_css_match(&(sm_css_matcher){.tree = &tree}, selector);
    const bool *out = sm_css_match(&(sm_css_matcher){.tree = &tree}, &opposite);
    for (uint32_t i = 0; i < tree.count; i++) {
        if (in[i] + out[i] != (i > 0))
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sm_arena arena = {0};
    sm_str text = {(const char *)data, size};
    sm_css_parsed parsed = sm_css_parse(text, &arena);
    if (parsed.end < text.ptr || parsed.end > text.ptr + size ||
        !parsed.problem == !parsed.selector)
        abort();
    if (parsed.selector)
        check_negation(parsed.selector, &arena);
    sm_arena_deinit(&arena);
    return 0;
}
