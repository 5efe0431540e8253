/* The text that a reader of a page sees, with its title. */
#ifndef SM_KEYWORD_PROSE_H
#define SM_KEYWORD_PROSE_H

#include "parse/html/scanner.h"

/* A zeroed one is ready for use. */
typedef struct sm_prose {
    sm_buf text;
    sm_buf unescaped;
} sm_prose;

void sm_prose_deinit(sm_prose *prose);

/*
 * One line for each block of the document, in the form of sm_prose_add. It lasts until the next
 * call, and is absent if memory ran out.
 */
sm_str sm_prose_of(sm_prose *prose, const sm_document *document);

/* Appends valid UTF-8 with one space for any white space, and without invisible characters. */
void sm_prose_add(sm_buf *out, sm_str text);

#endif
