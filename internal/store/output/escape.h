/*
 * Text from a site, made safe for the file that it goes into. Whatever the bytes, the result is
 * valid UTF-8: invalid sequences and control characters become U+FFFD, or in a URL escapes.
 */
#ifndef SM_OUTPUT_ESCAPE_H
#define SM_OUTPUT_ESCAPE_H

#include "base/buf.h"

#define SM_XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

#define SM_URI_UNRESERVED "-._~" /* besides letters and digits: RFC 3986, section 2.3 */

/* One field, quoted if need be. What a spreadsheet would run as a formula gets a leading '. */
void sm_csv_add_field(sm_buf *buf, sm_str text);

/* Fit for element content and for attribute values in either kind of quotes. */
void sm_xml_add_text(sm_buf *buf, sm_str text);

/* A quoted Graphviz string that a label shows as it is. */
void sm_dot_add_label(sm_buf *buf, sm_str text);

/* The same for the attribute `URL`. */
void sm_dot_add_link(sm_buf *buf, sm_str url);

/* The same for an attribute that is only data, in which Graphviz decodes nothing but \". */
void sm_dot_add_string(sm_buf *buf, sm_str text);

/* A URL's path and query with only the characters that RFC 3986 allows there. Escapes stay. */
void sm_uri_add_target(sm_buf *buf, sm_str target);

#endif
