/*
 * Two stages take turns. The first finds the brackets in a window of the source, by masks. The
 * second goes from tag to tag by a table, with no branch that depends on which tag it is.
 */
#include "parse/html/skim.h"

#include "parse/html/layout.h"
#include "parse/html/visible.h"

enum {
    KEY_BYTES = 8,
};

void sm_skimmer_init(sm_skimmer *skimmer, sm_parser *parser)
{
    skimmer->parser = parser;
    skimmer->tags = parser->tokenizer.tags;
    for (sm_tag tag = 0; tag < SM_TAG_COUNT; tag++) {
        const sm_name *name = &sm_tag_names[tag];
        for (int is_end = 0; is_end <= 1; is_end++) {
            sm_skim_rule *rule = &skimmer->rules[tag][is_end];
            bool is_skimmed = sm_tree_find_shortcut(&parser->tree, tag, is_end, &rule->shortcut) &&
                              name->text.len < KEY_BYTES &&
                              (is_end || tag == SM_TAG_A || !(name->traits & SM_IS_SIGNIFICANT));
            rule->key = parser->tokenizer.tags.keys[tag];
            rule->name_length = is_skimmed ? (uint8_t)name->text.len : UINT8_MAX;
            rule->is_link = tag == SM_TAG_A;
            rule->separator = sm_tag_separates_words(tag) ? SM_WORD_BREAK : SM_WORD_JOIN;
        }
    }
}

void sm_skimmer_start(sm_skimmer *skimmer, char *text, bool stops_at_values)
{
    skimmer->stops_at_values = stops_at_values;
    skimmer->text_end = text;
    skimmer->next = skimmer->brackets;
    skimmer->last = skimmer->brackets;
}

/* What one mask passes on to the next. */
typedef struct carries {
    uint64_t after_equals;
    bool in_tag;
    bool in_quotes;
} carries;

/* Where a role attribute may start: at "r?l?" in any case, before a '=' or a space. */
SM_ALWAYS_INLINE uint64_t find_roles(sm_isa isa, const char *at, uint64_t before_values)
{
    return sm_mask_letter(isa, at, 'r') & sm_mask_letter(isa, at + 2, 'l') & ~(~before_values >> 4);
}

/*
 * The first '>' after a '<' ends the tag unless it lies in a quoted value. It is left out if it
 * may: if the last '"' before it follows a '=', or a space or apostrophe follows any '='. So it is
 * if another '<' comes between, or the tag may have an attribute that the parser has to see. None
 * of this depends on what precedes the '<', so scripts and comments cannot mislead it.
 */
SM_ALWAYS_INLINE uint64_t find_brackets(sm_isa isa, const char *at, bool stops_at_values,
                                        carries *carry)
{
    uint64_t opens = sm_mask_equal(isa, at, '<');
    uint64_t closes = sm_mask_equal(isa, at, '>');
    uint64_t quotes = sm_mask_equal(isa, at, '"');
    uint64_t equals = sm_mask_equal(isa, at, '=');
    uint64_t value_starts = equals << 1 | carry->after_equals;
    carry->after_equals = equals >> 63;

    uint64_t spaces = sm_mask_range(isa, at, 0, ' ');
    uint64_t doubts = (spaces | sm_mask_equal(isa, at, '\'')) & value_starts;
    if (stops_at_values) /* of the names in names.c, only "as" ends as "class" does */
        doubts |= equals & ~(sm_mask_equal(isa, at, 's') << 1);
    else
        doubts |= find_roles(isa, at, equals | spaces);
    uint64_t brackets = opens | closes;
    closes &= sm_mask_next(opens, brackets | doubts, &carry->in_tag);
    closes &= ~sm_mask_next(quotes & value_starts, brackets | quotes, &carry->in_quotes);
    return opens | closes;
}

SM_ALWAYS_INLINE uint16_t *list_brackets(sm_isa isa, sm_str window, bool stops_at_values,
                                         uint16_t *out)
{
    carries carry = {0};
    for (size_t i = 0; i < window.len; i += SM_MASK_BYTES)
        out = sm_mask_offsets(isa, out, find_brackets(isa, window.ptr + i, stops_at_values, &carry),
                              (uint16_t)i);
    return out;
}

/* The window stops short of the source's end, so that a mask can be read at any place in it. */
SM_ALWAYS_INLINE void index_window(sm_isa isa, sm_skimmer *skimmer)
{
    const sm_tokenizer *tokenizer = &skimmer->parser->tokenizer;
    size_t masks = (size_t)(tokenizer->end - tokenizer->at) / SM_MASK_BYTES;
    sm_str window = sm_str_take((sm_str){tokenizer->at, (masks - (masks > 0)) * SM_MASK_BYTES},
                                SM_SKIM_WINDOW_BYTES);
    /* Two calls, so that the loop is compiled for each case. */
    uint16_t *end = skimmer->stops_at_values ? list_brackets(isa, window, true, skimmer->brackets)
                                             : list_brackets(isa, window, false, skimmer->brackets);
    skimmer->window = window.ptr;
    skimmer->next = skimmer->brackets;
    skimmer->last = end > skimmer->brackets ? end - 1 : end;
}

SM_FOR_EACH_ISA(next_window, index_window, sm_skimmer)

/* May read and write up to a mask's bytes past the text. */
SM_ALWAYS_INLINE char *copy_text(char *out, const char *from, const char *to)
{
    size_t length = (size_t)(to - from);
    memcpy(out, from, SM_MASK_BYTES);
    for (size_t i = SM_MASK_BYTES; __builtin_expect(i < length, 0); i += SM_MASK_BYTES)
        memcpy(out + i, from + i, SM_MASK_BYTES);
    return out + length;
}

/* The rule for the tag at `open`, or NULL. */
SM_ALWAYS_INLINE const sm_skim_rule *find_rule(const sm_skimmer *skimmer, const char *open)
{
    size_t is_end = open[1] == '/';
    const char *name = open + 1 + is_end;
    sm_block block = sm_block_load_whole(name);
    unsigned stops = sm_block_bits((block == ' ') | (block == '>') | (block == '/'));
    unsigned length = (unsigned)__builtin_ctz(stops | 1U << KEY_BYTES);
    uint64_t key = sm_word_load(name) & ((UINT64_C(1) << 8 * length % 64) - 1);
    const sm_skim_rule *rule = &skimmer->rules[sm_name_guess(&skimmer->tags, key, length)][is_end];
    return rule->key == key && rule->name_length == length ? rule : NULL;
}

SM_ALWAYS_INLINE bool applies(const sm_tree_shortcut *shortcut, uint32_t state)
{
    return (state & shortcut->mask) == shortcut->want;
}

SM_ALWAYS_INLINE bool closes_same_tag(const sm_tree_shortcut *shortcut, uint32_t state)
{
    return shortcut->closes_same_tag &&
           (state & (SM_STATE_TAG | SM_STATE_SPACE | SM_STATE_WATCHED)) ==
               (shortcut->effect.set & SM_STATE_TAG);
}

SM_ALWAYS_INLINE void skim_tags(sm_isa isa, sm_skimmer *skimmer)
{
    (void)isa;
    sm_tree *tree = &skimmer->parser->tree;
    const char *at = skimmer->parser->tokenizer.at;
    const char *window = skimmer->window;
    const uint16_t *next = skimmer->next;
    uint32_t *state = &tree->states[tree->depth];
    char *out = skimmer->text_end;
    sm_link_tag *link_tag = skimmer->link_tags;
    for (; next < skimmer->last; next += 2) {
        const char *open = window + next[0];
        out = copy_text(out, at, open);
        at = open;
        const sm_skim_rule *rule = find_rule(skimmer, open);
        if (!rule || window[next[1]] != '>' || state > &tree->states[SM_TREE_FULL_DEPTH])
            break;
        if (__builtin_expect(!applies(&rule->shortcut, *state), 0)) {
            if (!closes_same_tag(&rule->shortcut, *state) || !applies(&rule->shortcut, state[-1]))
                break;
            state--;
        }
        state[1] = (*state & rule->shortcut.effect.keep) | rule->shortcut.effect.set;
        state += rule->shortcut.step;
        at = window + next[1] + 1;
        *out++ = rule->separator;
        *link_tag = (sm_link_tag){next, out};
        link_tag += rule->is_link;
    }
    skimmer->parser->tokenizer.at = at;
    if (next < skimmer->last && window[next[1]] == '>')
        skimmer->parser->tokenizer.known_tag_end = window + next[1];
    tree->depth = (unsigned)(state - tree->states);
    skimmer->next = next;
    skimmer->text_end = out;
    skimmer->link_tag_count = (size_t)(link_tag - skimmer->link_tags);
}

SM_FOR_EACH_ISA(skim_window, skim_tags, sm_skimmer)

void sm_skim(sm_skimmer *skimmer)
{
    const sm_tokenizer *tokenizer = &skimmer->parser->tokenizer;
    const uint16_t *next = skimmer->next;
    while (next < skimmer->last && skimmer->window + *next < tokenizer->at)
        next++;
    skimmer->next = next;
    if (next >= skimmer->last)
        next_window(tokenizer->isa, skimmer);
    skim_window(tokenizer->isa, skimmer);
}
