/*
 * Turns slices of a source into UTF-8. Most are plain ASCII and serve as they are, so a body is
 * neither converted nor validated as a whole.
 */
#ifndef SM_HTML_TEXT_H
#define SM_HTML_TEXT_H

#include "base/arena.h"
#include "parse/html/converter.h"
#include "parse/html/unescape.h"

/* Text that arrives in pieces, with its white space collapsed and trimmed. */
typedef struct sm_gathered {
    sm_str text; /* in the source while there is one plain piece, else in `buf` */
    sm_buf buf;
    size_t room; /* in characters */
    bool wants_space;
} sm_gathered;

/* A zeroed one is ready for sm_text_start. */
typedef struct sm_text_decoder {
    sm_str source;
    const sm_encoding *encoding; /* of the document; NULL until an undeclared one is needed */
    bool encoding_mattered;      /* some result depends on it */
    bool unsupported;            /* iconv lacks it */
    bool failed;                 /* memory ran out */
    sm_arena arena;              /* holds the results */
    sm_converter converter;
    sm_buf transcoded; /* the source, when the encoding is opaque */
    sm_buf converted;
    sm_buf unescaped;
    sm_gathered collapsed;
} sm_text_decoder;

void sm_text_deinit(sm_text_decoder *decoder);

/* Forgets all earlier results, and sets `source` to what the tokenizer is to read. */
void sm_text_start(sm_text_decoder *decoder, sm_str body, const sm_encoding *encoding);

/* Settles an undeclared encoding. NULL if iconv lacks the document's. */
sm_converter *sm_text_converter(sm_text_decoder *decoder);

/* Appends the whole source as valid UTF-8. */
void sm_text_add_source(sm_text_decoder *decoder, sm_buf *out);

/* What an attribute's value means. `raw` lies in the source, or is absent and stays so. */
sm_str sm_text_value(sm_text_decoder *decoder, sm_str raw);

static inline void sm_gathered_start(sm_gathered *gathered, size_t max_characters)
{
    gathered->text = SM_STR("");
    gathered->room = max_characters;
    gathered->wants_space = false;
}

/* `raw` lies in the source. */
void sm_text_gather(sm_text_decoder *decoder, sm_gathered *gathered, sm_str raw, sm_text_kind kind);

/* The text so far, which lasts until the next sm_text_start. */
sm_str sm_text_keep(sm_text_decoder *decoder, const sm_gathered *gathered);

/* Gathers and keeps text that is all in one piece. */
sm_str sm_text_collapse(sm_text_decoder *decoder, sm_str raw, sm_text_kind kind,
                        size_t max_characters);

#endif
