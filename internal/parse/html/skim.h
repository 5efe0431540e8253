/*
 * The fast path of the pass. Most tags name nothing and nest as they should, so they need neither
 * the tokenizer nor a search of the tree. Skimming applies such tags to the tree and copies the
 * text between them, and leaves every other token to the parser.
 */
#ifndef SM_HTML_SKIM_H
#define SM_HTML_SKIM_H

#include "base/mask.h"
#include "parse/html/parser.h"

enum {
    SM_SKIM_WINDOW_BYTES = 4096
};

typedef struct sm_skim_rule {
    uint64_t key; /* of the name, which is in lower case */
    sm_tree_shortcut shortcut;
    uint8_t name_length;
    char separator; /* stands for the tag in the visible text */
} sm_skim_rule;

typedef struct sm_skimmer {
    sm_isa isa;
    sm_parser *parser;
    bool stops_at_values; /* leaves every tag with an attribute value to the parser */
    char *text_end;       /* where the visible text goes on */

    /* Offsets from `window`, in order: of each '<', and of each '>' that surely ends a tag. */
    const char *window;
    const uint16_t *next;
    const uint16_t *last;
    uint16_t brackets[SM_SKIM_WINDOW_BYTES + SM_MASK_BYTES];

    sm_skim_rule rules[SM_TAG_COUNT][2]; /* for the start tag, then the end tag */
} sm_skimmer;

void sm_skimmer_init(sm_skimmer *skimmer, sm_parser *parser);

/* Follows sm_parser_start. `text` has room for the source and SM_VISIBLE_PADDING. */
void sm_skimmer_start(sm_skimmer *skimmer, char *text, bool stops_at_values);

/* Moves the parser, which is between two tokens of HTML, past any number of tags. */
void sm_skim(sm_skimmer *skimmer);

#endif
