/* Which part of its page an element belongs to, by its ARIA role or else by its tag. */
#ifndef SM_HTML_REGIONS_H
#define SM_HTML_REGIONS_H

#include "parse/html/names.h"
#include "sitemapper/page.h"

/*
 * `outer` is the parent's region. A header or footer is the page's own unless it lies in another
 * region or, as `in_section` says, in an article, section or main.
 */
sm_region sm_region_of(const sm_element *element, sm_region outer, bool in_section);

/* Whether the element's role makes it an article or main. */
bool sm_role_is_section(const sm_element *element);

#endif
