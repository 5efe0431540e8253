/* Writes the markup for a page, without the parts that cannot change what the selectors find. */
#ifndef SM_CSS_OUTLINE_H
#define SM_CSS_OUTLINE_H

#include "parse/css/filter.h"
#include "parse/css/markup.h"
#include "parse/css/nesting.h"
#include "parse/html/parser.h"

/* An open element whose start tag is not written yet, and may never be. */
typedef struct sm_held_tag {
    sm_markup_tag start;
    bool follows_pruned;
} sm_held_tag;

/* Zeroed, it is ready for sm_outline_init. It serves one page after another. */
typedef struct sm_outline {
    sm_css_filter filter; /* the caller adds every selector that the tree is to serve */

    sm_str page;
    bool has_controls; /* that unescaping replaces */
    sm_markup markup;
    sm_buf html_attributes; /* of every html tag, as they merge */
    sm_buf body_attributes;
    sm_buf unescaped;

    const char *written;        /* the markup stands for the page up to here */
    bool has_pruned;            /* since then, or since the last held tag */
    bool must_start_over;       /* what was left out may matter after all */
    unsigned whole_from;        /* the depth of the outermost element whose content is needed */
    unsigned preformatted_from; /* likewise, of the outermost pre */
    size_t targets;             /* that the link scanner finds so far */
    unsigned held_count;
    unsigned held_match;                    /* the count up to one that may match, or 0 */
    sm_held_tag held[SM_NESTING_MAX_DEPTH]; /* the innermost open elements */
    sm_nesting nesting;
    sm_parser parser;
} sm_outline;

void sm_outline_init(sm_outline *outline);
void sm_outline_deinit(sm_outline *outline);

/* `page` is UTF-8, and is borrowed. False if memory ran out. */
bool sm_outline_make(sm_outline *outline, sm_str page, bool is_xhtml);

/* What `raw`, a slice of the page, means. Valid until the next call; `unescaped` may fail. */
sm_str sm_outline_unescape(sm_outline *outline, sm_str raw, sm_text_kind kind);

#endif
