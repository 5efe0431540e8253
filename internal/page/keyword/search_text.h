/* The text that a reader of a page sees, with its title. */
#ifndef SM_KEYWORD_SEARCH_TEXT_H
#define SM_KEYWORD_SEARCH_TEXT_H

#include "parse/html/scanner.h"

/* A zeroed one is ready for use. */
typedef struct sm_search_text {
    sm_buf text;
    sm_buf unescaped;
} sm_search_text;

void sm_search_text_deinit(sm_search_text *search_text);

/*
 * One line for each block of the document, in the form of sm_search_text_add. It lasts until the
 * next call, and is absent if memory ran out.
 */
sm_str sm_search_text_of(sm_search_text *search_text, const sm_document *document);

/* Appends valid UTF-8 with one space for any white space, and without invisible characters. */
void sm_search_text_add(sm_buf *out, sm_str text);

#endif
