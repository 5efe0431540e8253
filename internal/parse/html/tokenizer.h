/*
 * The HTML Standard's tokenizer, over a whole body in any encoding that is not opaque. It only
 * finds where things lie: text and values are slices of the source, for html/text.h to decode.
 */
#ifndef SM_HTML_TOKENIZER_H
#define SM_HTML_TOKENIZER_H

#include "parse/html/names.h"
#include "parse/html/skim.h"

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

    const char *skim_resumes; /* up to here, skimming has to go tag by tag */
    sm_name_index tags;
    sm_name_index attributes;
    sm_skim_filter filter;
    sm_skim_sight sight;
} sm_tokenizer;

void sm_tokenizer_init(sm_tokenizer *tokenizer);
void sm_tokenizer_start(sm_tokenizer *tokenizer, sm_str source);
void sm_tokenizer_next(sm_tokenizer *tokenizer, sm_token *token);

/* The same, but may pass over anything other than the start tag of a sought or raw element. */
void sm_tokenizer_skim(sm_tokenizer *tokenizer, sm_token *token);

/* Follows the start tag of a raw element: returns its content and stops before its end tag. */
sm_str sm_tokenizer_raw_text(sm_tokenizer *tokenizer, sm_tag tag, sm_str name);

/* If only text lies before the next "</a>", returns it and moves past that tag; else absent. */
sm_str sm_tokenizer_simple_link_text(sm_tokenizer *tokenizer);

/* Removes one attribute from `rest`, which follows a tag's name. False at the end of the tag. */
bool sm_tokenizer_attribute(sm_str *rest, sm_str *name, sm_str *value);

#endif
