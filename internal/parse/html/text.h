/*
 * Turns slices of a source into UTF-8. Most are plain ASCII and serve as they are, so a body is
 * neither converted nor validated as a whole.
 */
#ifndef SM_HTML_TEXT_H
#define SM_HTML_TEXT_H

#include "base/arena.h"
#include "parse/html/converter.h"
#include "parse/html/unescape.h"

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
} sm_text_decoder;

void sm_text_deinit(sm_text_decoder *decoder);

/* Forgets all earlier results, and sets `source` to what the tokenizer is to read. */
void sm_text_start(sm_text_decoder *decoder, sm_str body, const sm_encoding *encoding);

/* Settles an undeclared encoding. NULL if iconv lacks the document's. */
sm_converter *sm_text_converter(sm_text_decoder *decoder);

/* Appends the whole source as valid UTF-8. */
void sm_text_add_source(sm_text_decoder *decoder, sm_buf *out);

/* What a slice means. `raw` lies in the source, or is absent and stays so. */
sm_str sm_text_value(sm_text_decoder *decoder, sm_str raw, sm_text_kind kind);

/* What a slice of the source means, with white space collapsed and trimmed, and cut short. */
sm_str sm_text_collapse(sm_text_decoder *decoder, sm_str raw, sm_text_kind kind,
                        size_t max_characters);

/* The same for a slice of the visible text. */
sm_str sm_text_collapse_visible(sm_text_decoder *decoder, sm_str raw, size_t max_characters);

/* Whether `raw` is in an encoding other than UTF-8, and differs in it. */
bool sm_text_needs_conversion(sm_text_decoder *decoder, sm_str raw);

#endif
