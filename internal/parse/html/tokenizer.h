/*
 * The HTML Standard's tokenizer, over a whole body in any encoding that is not opaque. It only
 * finds where things lie: text and values are slices of the source, for html/text.h to decode.
 */
#ifndef SM_HTML_TOKENIZER_H
#define SM_HTML_TOKENIZER_H

#include "base/mask.h"
#include "parse/html/names.h"

typedef enum sm_token_kind {
    SM_TOKEN_START_TAG,
    SM_TOKEN_END_TAG,
    SM_TOKEN_CDATA,
    SM_TOKEN_IGNORED, /* a comment or a doctype */
    SM_TOKEN_END,
} sm_token_kind;

/* A piece of markup, and the text that leads up to it. */
typedef struct sm_token {
    sm_token_kind kind;
    sm_str text_before;
    sm_str name; /* of a tag, as written */
    sm_str cdata;
    bool self_closing;
    sm_element element; /* of a tag; the namespace is left to the caller */
} sm_token;

typedef struct sm_tokenizer {
    const char *at;
    const char *end;
    bool allows_cdata; /* the caller's to set: true in SVG, MathML and XHTML */
    /* The caller may set this to the '>' of the next tag, if it has no role or other attribute that
     * counts on every element. Attributes that then cannot matter are not read. */
    const char *known_tag_end;

    sm_isa isa;
    sm_name_index tags;
    sm_name_index attributes;
} sm_tokenizer;

void sm_tokenizer_init(sm_tokenizer *tokenizer);
void sm_tokenizer_start(sm_tokenizer *tokenizer, sm_str source);
void sm_tokenizer_next(sm_tokenizer *tokenizer, sm_token *token);

/* Follows the start tag of a raw element: returns its content and stops before its end tag. */
sm_str sm_tokenizer_raw_text(sm_tokenizer *tokenizer, sm_tag tag, sm_str name);

/*
 * If an attribute starts at `at` as most do, with a space, a short name in lower case and `="`: the
 * length of its name. Else 0. Reads SM_BLOCK_BYTES and two more.
 */
static inline size_t sm_usual_name_length(const char *at)
{
    sm_block block = sm_block_load_whole(at);
    unsigned in_name = sm_block_bits(sm_block_in_range(block, 'a', 'z') | (block == '-'));
    size_t after = (size_t)__builtin_ctz(~in_name & ~1U);
    return at[0] == ' ' && memcmp(at + after, "=\"", 2) == 0 ? after - 1 : 0;
}

/* Removes one attribute from `rest`, which follows a tag's name. False at the end of the tag. */
bool sm_tokenizer_attribute(sm_str *rest, sm_str *name, sm_str *value);

#endif
