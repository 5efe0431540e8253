/* Finds the URLs in the JSON documents that browsers load. */
#ifndef SM_JSON_URLS_H
#define SM_JSON_URLS_H

#include "sitemapper/page.h"

typedef enum sm_json_document {
    SM_JSON_WEB_MANIFEST, /* icons, screenshots, shortcuts and the start URL */
    SM_JSON_IMPORT_MAP,   /* modules, but not the folders that prefixes map to */
} sm_json_document;

/* `url` is as written, and lasts for the call. `line` counts from 1. */
typedef void sm_json_url_visitor(void *context, sm_str url, uint32_t line, sm_resource expects);

/* Reads up to the first error in the JSON. False if memory ran out. */
bool sm_json_find_urls(sm_json_document kind, sm_str json, sm_json_url_visitor *visit,
                       void *context);

#endif
