/* What sm_words_add does, a character at a time, for text without references. */
#ifndef SM_TEST_WORDS_H
#define SM_TEST_WORDS_H

#include "base/utf8.h"
#include "parse/html/unescape.h"
#include "parse/html/words.h"

static inline size_t add_words_plainly(sm_str text, sm_buf *out)
{
    size_t words = 0;
    for (bool in_word = false; text.len;) {
        uint32_t code_point = sm_utf8_next(&text);
        sm_character_class class = sm_character_class_of(code_point);
        if (class == SM_CHARACTER_INVISIBLE)
            continue;
        if (class != SM_CHARACTER_SPACE)
            sm_utf8_add(out, code_point);
        words += class == SM_CHARACTER_WORD || (class == SM_CHARACTER_LETTER && !in_word);
        in_word = class == SM_CHARACTER_LETTER;
    }
    return words;
}

#endif
