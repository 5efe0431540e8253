#include "parse/css/urls.h"

#include "parse/css/tokens.h"

/* After `name` and its parenthesis. Gives the argument of url(). */
static sm_str enter_function(sm_css_urls *scan, sm_str name)
{
    if (!sm_css_name_is(name, "url")) {
        scan->depth++;
        if (sm_css_name_is(name, "image-set") || sm_css_name_is(name, "-webkit-image-set"))
            scan->image_set_depth = scan->depth;
        return SM_ABSENT;
    }
    scan->rest = sm_str_trim_start(scan->rest);
    if (!sm_css_starts_string(scan->rest))
        return sm_css_take_bare_url(&scan->rest);
    scan->depth++;
    return sm_css_take_string(&scan->rest);
}

static void enter_at_rule(sm_css_urls *scan, sm_str name)
{
    if (!name.len || scan->depth || scan->in_prelude)
        return;
    scan->in_prelude = true;
    scan->after_import = sm_css_name_is(name, "import");
    scan->in_font_face = sm_css_name_is(name, "font-face");
}

/* A declaration, a prelude or a block ends any parenthesis left open, to limit the damage. */
static void take_delimiter(sm_css_urls *scan)
{
    char c = scan->rest.ptr[0];
    scan->rest = sm_str_drop(scan->rest, sm_str_starts_with(scan->rest, SM_STR("<!--")) ? 4 : 1);
    if (c == '@') {
        enter_at_rule(scan, sm_css_take_name(&scan->rest));
    } else if (c == '#') {
        sm_css_take_name(&scan->rest);
    } else if (c == '(') {
        scan->depth++;
    } else if (c == ')' && scan->depth) {
        if (scan->depth-- == scan->image_set_depth)
            scan->image_set_depth = 0;
    } else if (c == ';' || c == '{' || c == '}') {
        scan->depth = scan->image_set_depth = 0;
        scan->in_prelude = false;
        scan->in_font_face &= c != '}';
    }
}

/* Moves past one token, and gives it if it is a URL. */
static sm_str take_token(sm_css_urls *scan, bool is_import)
{
    sm_str *rest = &scan->rest;
    if (sm_css_starts_string(*rest)) {
        sm_str text = sm_css_take_string(rest);
        bool is_image = scan->depth && scan->depth == scan->image_set_depth;
        return is_import || is_image ? text : SM_ABSENT;
    }
    sm_str name = sm_css_take_name(rest);
    if (!name.len)
        take_delimiter(scan);
    else if (sm_str_skip(rest, SM_STR("(")))
        return enter_function(scan, name);
    return SM_ABSENT;
}

static uint32_t count_lines(const char *from, const char *to)
{
    uint32_t count = 0;
    for (; (from = memchr(from, '\n', (size_t)(to - from))); from++)
        count++;
    return count;
}

bool sm_css_next_url(sm_css_urls *scan, sm_arena *arena, sm_css_url *url)
{
    const char *start = scan->rest.ptr;
    for (sm_css_skip_space(&scan->rest); scan->rest.len && !arena->failed;
         sm_css_skip_space(&scan->rest)) {
        bool is_import = scan->after_import;
        scan->after_import = false;
        sm_str token = take_token(scan, is_import);
        if (!token.len || (scan->in_prelude && !is_import))
            continue;
        url->text = sm_css_unescape(token, arena);
        if (!url->text.len)
            continue;
        url->expects = scan->in_font_face ? SM_RESOURCE_MEDIA : SM_RESOURCE_IMAGE;
        if (is_import)
            url->expects = SM_RESOURCE_STYLE;
        url->line = scan->line + count_lines(start, token.ptr);
        scan->line = url->line + count_lines(token.ptr, scan->rest.ptr);
        return true;
    }
    return false;
}
