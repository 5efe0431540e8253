/* Whether a page shows an image or a frame, or loads another asset, that the crawl has not seen. */
#ifndef SM_TRAPS_ASSETS_H
#define SM_TRAPS_ASSETS_H

#include "crawl/traps/seen.h"
#include "parse/url/url.h"
#include "sitemapper/page.h"

/* Remembers them. It reads the page's body too, if that is at hand. */
bool sm_assets_have_new(sm_seen *seen, const sm_page *page, const sm_url *url);

#endif
