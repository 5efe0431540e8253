/* Where to look for a sitemap when robots.txt names none. Names are tried one after the other. */
#ifndef SM_KINDS_SITEMAP_NAMES_H
#define SM_KINDS_SITEMAP_NAMES_H

#include "parse/url/url.h"

#define SM_FIRST_SITEMAP_NAME "sitemap.xml"

bool sm_sitemap_name_is_usual(const sm_url *url);

/* The name to try in the same folder when there is no sitemap at `url`; or NULL. */
const char *sm_sitemap_name_after(const sm_url *url);

/* Whether the path suggests a sitemap, rather than a home, login or error page. */
bool sm_sitemap_name_is_likely(const sm_url *url);

#endif
