/* The assembler reads the files, relative to the top of the project. */
#include "view/assets.h"

#define WEB_FILE(name) ".incbin \"internal/view/web/" name "\"\n"

#define EMBED(symbol, files)                                                                       \
    __asm__(".pushsection .rodata\n"                                                               \
            ".globl " #symbol "\n"                                                                 \
            ".hidden " #symbol "\n" #symbol ":\n" files ".byte 0\n"                                \
            ".popsection\n")

EMBED(sm_view_body, WEB_FILE("body.html"));
EMBED(sm_view_style, WEB_FILE("style.css"));

/* clang-format off */
EMBED(sm_view_script,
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
