#include "analyse/view/assets.h"

#include "base/embed.h"

#define WEB_FILE(name) SM_EMBED_FILE("internal/analyse/view/web/" name)

SM_EMBED(sm_view_body, WEB_FILE("body.html"));
SM_EMBED(sm_view_style, WEB_FILE("style.css"));

/* clang-format off */
SM_EMBED(sm_view_script,
         WEB_FILE("site.js")
         WEB_FILE("folders.js")
         WEB_FILE("layout.js")
         WEB_FILE("tree_layout.js")
         WEB_FILE("pack.js")
         WEB_FILE("clusters.js")
         WEB_FILE("graph_layout.js")
         WEB_FILE("colours.js")
         WEB_FILE("camera.js")
         WEB_FILE("labels.js")
         WEB_FILE("paint.js")
         WEB_FILE("display.js")
         WEB_FILE("dom.js")
         WEB_FILE("findings.js")
         WEB_FILE("panel.js")
         WEB_FILE("gestures.js")
         WEB_FILE("main.js"));
/* clang-format on */
