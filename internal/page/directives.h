/*
 * What a page tells crawlers, by the rules that Google documents. `agent` is the token given with
 * --robots-agent. With NULL, nofollow is read as sitemapper, and noindex also as SM_SEARCH_AGENT.
 */
#ifndef SM_PAGE_DIRECTIVES_H
#define SM_PAGE_DIRECTIVES_H

#include "sitemapper/page.h"

#define SM_SEARCH_AGENT "googlebot"

/*
 * Joins repeated X-Robots-Tag headers, and meta tags, since a "botname:" reaches to the end of one.
 * A meta tag for one crawler is kept as "botname: content".
 */
#define SM_DIRECTIVE_SEPARATOR "; "

bool sm_page_is_nofollow(const sm_page *page, const char *agent);
bool sm_page_is_noindex(const sm_page *page, const char *agent);

/* Decides the record's `indexable`. Everything else reads it there. */
bool sm_page_is_indexable(const sm_page *page, const char *agent);

#endif
