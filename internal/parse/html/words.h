/* Counts the words of visible text, and gathers its characters without the white space. */
#ifndef SM_HTML_WORDS_H
#define SM_HTML_WORDS_H

#include "base/buf.h"
#include "base/mask.h"

typedef enum sm_character_class {
    SM_CHARACTER_LETTER,    /* any part of a word, so also digits and most punctuation */
    SM_CHARACTER_SPACE,     /* Unicode's White_Space, and the ASCII controls */
    SM_CHARACTER_INVISIBLE, /* soft hyphens, zero-width spaces, joiners and marks of direction */
    SM_CHARACTER_WORD,      /* of a script written without spaces: counts as a word */
    SM_CHARACTER_STOP,      /* punctuation of such a script: separates words */
} sm_character_class;

sm_character_class sm_character_class_of(uint32_t code_point);

/*
 * `text` is a slice of the visible text, in UTF-8. Appends its characters to `out`, with references
 * replaced and without spaces or invisible characters. Returns the number of words.
 */
size_t sm_words_add(sm_isa isa, sm_str text, sm_buf *out);

#endif
