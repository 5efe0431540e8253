/* The text of elements, gathered when it is first asked for. */
#ifndef SM_CSS_TEXT_H
#define SM_CSS_TEXT_H

#include "parse/css/tree.h"

typedef struct sm_css_text_buffer {
    char *start;
    char *end; /* follows at least one byte */
    char *limit;
} sm_css_text_buffer;

/* Ready once `tree` is set and the rest is zeroed. */
typedef struct sm_css_texts {
    const sm_css_tree *tree;
    sm_str *of;     /* by element, known from `first` to before `after` */
    uint32_t first; /* the element last gathered */
    uint32_t after; /* its last descendant, plus one */
    sm_css_text_buffer collapsed;
    sm_css_text_buffer verbatim; /* of preformatted elements only */
} sm_css_texts;

/*
 * With white space collapsed and trimmed. A script's or style's is as written, and so is that of an
 * element in a pre, less one line end on each side. Valid until the next call. Any elements in
 * document order take linear time together, however they nest.
 */
sm_str sm_css_text(sm_css_texts *texts, uint32_t element);

#endif
