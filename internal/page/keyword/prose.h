/* The text that a reader of a page sees, with its title. */
#ifndef SM_KEYWORD_PROSE_H
#define SM_KEYWORD_PROSE_H

#include "base/buf.h"
#include "parse/html/tokenizer.h"

/* A zeroed one is ready once its tokenizer is initialised. */
typedef struct sm_prose {
    sm_tokenizer tokenizer;
    sm_buf text;
    sm_buf unescaped;
    size_t templates; /* how many are open */
    size_t foreign;   /* the same for SVG and MathML */
} sm_prose;

void sm_prose_deinit(sm_prose *prose);

/*
 * One line for each block of `html`, which is valid UTF-8, in the form of sm_prose_add. It lasts
 * until the next call, and is absent if memory ran out.
 */
sm_str sm_prose_read(sm_prose *prose, sm_str html, bool is_xhtml);

/* Appends valid UTF-8 with one space for any white space, and without invisible characters. */
void sm_prose_add(sm_buf *out, sm_str text);

#endif
