/* The text that a reader of a page sees, with its title. */
#ifndef SM_KEYWORD_SEARCH_TEXT_H
#define SM_KEYWORD_SEARCH_TEXT_H

#include "base/mask.h"
#include "parse/html/scanner.h"

/* Fills `out` with valid UTF-8: words with one space between them, and no invisible characters. */
void sm_search_text_of_phrase(sm_str phrase, sm_buf *out);

/* The same, with a line for the title and for each block of the document. */
void sm_search_text_of(sm_isa isa, const sm_document *document, sm_buf *out);

#endif
