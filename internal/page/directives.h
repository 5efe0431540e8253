/* What meta robots and X-Robots-Tag say to this crawler. */
#ifndef SM_PAGE_DIRECTIVES_H
#define SM_PAGE_DIRECTIVES_H

#include "sitemapper/page.h"

/* This joins repeated X-Robots-Tag headers, since a "botname:" reaches to the end of one. */
#define SM_DIRECTIVE_SEPARATOR "; "

bool sm_page_is_noindex(const sm_page *page);
bool sm_page_is_nofollow(const sm_page *page);

#endif
