/* Reads the Link header of RFC 8288 as the link elements that it stands for. */
#ifndef SM_HTML_LINK_HEADER_H
#define SM_HTML_LINK_HEADER_H

#include "parse/html/names.h"

/*
 * Removes one link from `rest`, and gives its href, rel and hreflang. False after the last, or at
 * a fault in the syntax. A link whose `anchor` makes it about another resource has no href.
 */
bool sm_link_header_next(sm_str *rest, sm_element *link);

#endif
