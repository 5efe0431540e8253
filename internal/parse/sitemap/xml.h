/* XML sitemaps and feeds in UTF-8: expat, kept to a fixed amount of memory. */
#ifndef SM_SITEMAP_XML_H
#define SM_SITEMAP_XML_H

#include "parse/sitemap/entries.h"

typedef struct sm_xml sm_xml;

/* `lines_before` counts the padding that the caller dropped. NULL when memory ran out. */
sm_xml *sm_xml_new(sm_entries *entries, uint64_t lines_before);
void sm_xml_free(sm_xml *xml);

/* `text` is copied, so it should be short. After a failure, neither call reads anything more. */
sm_status sm_xml_feed(sm_xml *xml, sm_str text, sm_error *error);
sm_status sm_xml_finish(sm_xml *xml, sm_error *error);

#endif
