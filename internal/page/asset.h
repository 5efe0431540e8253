/* Assets that name further assets: style sheets and web app manifests. */
#ifndef SM_PAGE_ASSET_H
#define SM_PAGE_ASSET_H

#include "page/collector.h"

/* Running out of memory fails the collector. `charset` is the Content-Type's, if any. */
void sm_collect_style_sheet(sm_collector *collector, sm_str body, sm_str charset);
void sm_collect_web_manifest(sm_collector *collector, sm_str body);

#endif
