#include "parse/url/route.h"

#include "sitemapper/config.h"

void sm_url_adopt_route(sm_resolved *resolved, sm_arena *arena)
{
    /* A second '#' names a place on the route's page. */
    sm_str place = resolved->fragment;
    sm_str route = place.len ? sm_str_cut(&place, '#') : SM_ABSENT;
    sm_str name = sm_str_drop(route, sm_str_starts_with(route, SM_STR("!")));
    name = sm_str_drop(name, sm_str_starts_with(name, SM_STR("/")));
    if (name.len == route.len)
        return;
    resolved->fragment = place;
    if (!name.len)
        return;
    sm_buf text = {0};
    sm_buf_printf(&text, "%.*s#%.*s", SM_STR_ARG(resolved->url.text), SM_STR_ARG(route));
    sm_str whole = sm_arena_adopt(arena, &text);
    if (whole.ptr && whole.len <= SM_MAX_URL_BYTES)
        resolved->url.text = whole;
}

sm_str sm_url_with_route(sm_resolved resolved, sm_arena *arena)
{
    if (!sm_url_names_file(&resolved.url))
        sm_url_adopt_route(&resolved, arena);
    return sm_arena_copy(arena, resolved.url.text);
}
