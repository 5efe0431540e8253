/*
 * Finds what a style sheet or a style attribute loads: url(), @import and the strings of
 * image-set(). Tokens are those of CSS Syntax Level 3, so comments, strings and malformed URLs
 * give nothing. Neither do the preludes of other at-rules, such as @namespace and @supports.
 */
#ifndef SM_CSS_URLS_H
#define SM_CSS_URLS_H

#include "base/arena.h"
#include "sitemapper/page.h"

typedef struct sm_css_url {
    sm_str text; /* with escapes undone; never empty */
    uint32_t line;
    sm_resource expects;
} sm_css_url;

/* Set the first two fields and zero the rest. */
typedef struct sm_css_urls {
    sm_str rest;   /* UTF-8 */
    uint32_t line; /* on which `rest` begins */

    size_t depth;           /* of parentheses */
    size_t image_set_depth; /* directly within the open image-set(), or 0 */
    bool in_prelude;        /* of an at-rule */
    bool after_import;      /* the last token was @import */
    bool in_font_face;
} sm_css_urls;

/* False at the end, or when `arena` has failed. The text lies in the input or in `arena`. */
bool sm_css_next_url(sm_css_urls *scan, sm_arena *arena, sm_css_url *url);

#endif
