/* Finds what a Web Application Manifest names: icons, screenshots, shortcuts and the start URL. */
#ifndef SM_WEB_MANIFEST_WEB_MANIFEST_H
#define SM_WEB_MANIFEST_WEB_MANIFEST_H

#include "sitemapper/page.h"

/* `url` is as written, and lasts for the call. */
typedef void sm_web_manifest_visitor(void *context, sm_str url, uint32_t line, sm_resource expects);

/* Reads up to the first error in the JSON. False if memory ran out. */
bool sm_web_manifest_read(sm_str json, sm_web_manifest_visitor *visit, void *context);

#endif
