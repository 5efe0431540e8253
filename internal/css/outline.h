/*
 * A page reduced to what decides the shape of its tree. gumbo's time goes by the byte, so it gets
 * bare tags and a mark for each run of text, and the tree leads back to the page for the rest.
 * Attributes and text thus also read exactly as they do to the link scanner.
 */
#ifndef SM_CSS_OUTLINE_H
#define SM_CSS_OUTLINE_H

#include "html/tree.h"
#include "html/unescape.h"

typedef struct sm_outline_run {
    sm_str raw;
    sm_text_kind kind;
} sm_outline_run;

/* Zeroed, it is ready for sm_outline_init. It serves one page after another. */
typedef struct sm_outline {
    sm_str page;
    sm_buf markup;          /* for gumbo */
    sm_buf start_tags;      /* those with attributes */
    sm_buf runs;            /* of sm_outline_run */
    sm_buf html_attributes; /* of every html tag, as they merge */
    sm_buf body_attributes;
    sm_buf unescaped; /* for readers of the outline */
    bool is_xhtml;
    bool has_controls; /* that unescaping replaces */
    sm_tokenizer tokenizer;
    sm_tree open;
} sm_outline;

void sm_outline_init(sm_outline *outline);
void sm_outline_deinit(sm_outline *outline);

/* `page` is UTF-8, and is borrowed. False if memory ran out. */
bool sm_outline_make(sm_outline *outline, sm_str page, bool is_xhtml);

/* The attributes as written, of the start tag that `tag` points to in the markup. */
sm_str sm_outline_attributes(const sm_outline *outline, const char *tag);

/* Removes one mark or space from text of the markup, and returns what it stands for. */
sm_outline_run sm_outline_next_run(const sm_outline *outline, sm_str *marks);

#endif
