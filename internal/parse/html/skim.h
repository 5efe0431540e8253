/*
 * The fast path of the pass. Most tags name nothing and nest as they should, so they need neither
 * the tokenizer nor a search of the tree. Skimming applies such tags to the tree and copies the
 * text between them, notes where links start and end, and leaves every other token to the parser.
 */
#ifndef SM_HTML_SKIM_H
#define SM_HTML_SKIM_H

#include "parse/html/parser.h"

enum {
    SM_SKIM_WINDOW_BYTES = 4096,
    SM_SKIM_RULE_BITS = 11,
};

/* What to do at the tags that begin in one way. */
typedef struct sm_skim_rule {
    uint64_t key; /* the bytes after the '<', up to and with a space or '>'; at most eight */
    sm_tree_shortcut shortcut;
    uint16_t max_length; /* from bracket to bracket; 0 if they are left to the parser */
    char separator;      /* stands for the tag in the visible text */
    bool is_link;
} sm_skim_rule;

/* A start or end tag of an `a` that was skimmed. No `a` was open at a start tag. */
typedef struct sm_link_tag {
    const uint16_t *brackets; /* its two */
    const char *text;         /* where the visible text goes on after it */
} sm_link_tag;

typedef struct sm_skimmer {
    sm_parser *parser;
    bool stops_at_values;  /* leaves a tag with any value but a class to the parser */
    char *text_end;        /* where the visible text goes on */
    size_t link_tag_count; /* of the last sm_skim */

    /* Offsets from `window`, in order: of each '<', and of each '>' that surely ends a tag. */
    const char *window;
    const uint16_t *next;
    const uint16_t *last;
    uint16_t brackets[SM_SKIM_WINDOW_BYTES + SM_MASK_BYTES];

    sm_link_tag link_tags[SM_SKIM_WINDOW_BYTES / (sizeof "<a>" - 1) + 1];
    sm_skim_rule rules[1 << SM_SKIM_RULE_BITS]; /* a cache, by the hash of the key */
} sm_skimmer;

/* The skimmer must be zeroed. */
void sm_skimmer_init(sm_skimmer *skimmer, sm_parser *parser);

/* Follows sm_parser_start. `text` has room for the source and SM_VISIBLE_PADDING. */
void sm_skimmer_start(sm_skimmer *skimmer, char *text, bool stops_at_values);

/* Moves the parser, which is between two tokens of HTML, past any number of tags. */
void sm_skim(sm_skimmer *skimmer);

/* What follows the name, up to and with the '>'. Another SM_MASK_BYTES are readable. */
static inline sm_str sm_link_tag_attributes(const sm_skimmer *skimmer, const sm_link_tag *tag)
{
    return sm_str_between(skimmer->window + tag->brackets[0] + 2,
                          skimmer->window + tag->brackets[1] + 1);
}

static inline bool sm_link_tag_is_end(const sm_skimmer *skimmer, const sm_link_tag *tag)
{
    return skimmer->window[tag->brackets[0] + 1] == '/';
}

#endif
