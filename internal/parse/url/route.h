/* Hash routes: fragments such as "#/cart" and "#!cart", by which applications name their pages. */
#ifndef SM_URL_ROUTE_H
#define SM_URL_ROUTE_H

#include "parse/url/url.h"

/* If the fragment is a route, makes it part of the URL's text. The root route is just dropped. */
void sm_url_adopt_route(sm_resolved *resolved, sm_arena *arena);

/* A copy of the URL's text, with the fragment if that is a route and the URL is no file's. */
sm_str sm_url_with_route(sm_resolved resolved, sm_arena *arena);

static inline bool sm_url_has_route(sm_str url)
{
    return memchr(url.ptr, '#', url.len);
}

static inline sm_str sm_url_without_route(sm_str url)
{
    return sm_str_cut(&url, '#');
}

#endif
