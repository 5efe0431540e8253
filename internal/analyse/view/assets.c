#include "analyse/view/assets.h"

#include "base/embed.h"

#define WEB_FILE(name) SM_EMBED_FILE("internal/analyse/view/web/" name)

/* Where Debian's node-d3-hierarchy has it. */
#ifndef SM_D3_HIERARCHY
#define SM_D3_HIERARCHY "/usr/share/nodejs/d3-hierarchy/dist/d3-hierarchy.min.js"
#endif

SM_EMBED(sm_view_body, WEB_FILE("body.html"));
SM_EMBED(sm_view_style, WEB_FILE("style.css"));

/* clang-format off */
SM_EMBED(sm_view_script,
         WEB_FILE("words.js")
         SM_EMBED_FILE(SM_D3_HIERARCHY)
         WEB_FILE("site.js")
         WEB_FILE("search.js")
         WEB_FILE("embedded_source.js")
         WEB_FILE("served_source.js")
         WEB_FILE("folders.js")
         WEB_FILE("layout.js")
         WEB_FILE("tree_layout.js")
         WEB_FILE("pack.js")
         WEB_FILE("clusters.js")
         WEB_FILE("sections.js")
         WEB_FILE("graph_layout.js")
         WEB_FILE("colours.js")
         WEB_FILE("camera.js")
         WEB_FILE("labels.js")
         WEB_FILE("paint.js")
         WEB_FILE("display.js")
         WEB_FILE("picking.js")
         WEB_FILE("gestures.js")
         WEB_FILE("site_map.js")
         WEB_FILE("dom.js")
         WEB_FILE("route.js")
         WEB_FILE("csv.js")
         WEB_FILE("lists.js")
         WEB_FILE("findings.js")
         WEB_FILE("overview.js")
         WEB_FILE("details.js")
         WEB_FILE("table.js")
         WEB_FILE("panel.js")
         WEB_FILE("main.js"));
/* clang-format on */
