/*
 * Parsing costs by the token, and most tokens of a record belong to its links. So a link that is
 * spelled exactly as the encoder spells it, and has no escapes, is read without the parser.
 */
#ifndef SM_RECORD_DIRECT_H
#define SM_RECORD_DIRECT_H

#include "store/record/schema.h"

/* Whether the items of this array are links. */
bool sm_field_holds_links(const sm_field *array);

/* Removes a comma and a link from `rest`, which the link points into. False if it cannot. */
bool sm_link_read_directly(sm_str *rest, sm_link *out);

/* The URL of a line that begins and ends as a page does. False for any other line. */
bool sm_page_url_read_directly(sm_str line, sm_str *out);

/* Removes all before the comma of the next link that may follow another; or else everything. */
sm_str sm_cut_before_link(sm_str *rest);

#endif
