/*
 * Two stages take turns. The first finds the brackets in a window of the source, by masks. The
 * second goes from tag to tag by a table, with no branch that depends on which tag it is.
 */
#include "parse/html/skim.h"

#include "parse/html/layout.h"
#include "parse/html/visible.h"

enum {
    KEY_BYTES = 8,
    COPIED_BYTES = 32, /* text is copied in pieces of this size, which may reach past its end */
};

void sm_skimmer_init(sm_skimmer *skimmer, sm_parser *parser)
{
    skimmer->isa = sm_best_isa();
    skimmer->parser = parser;
    for (sm_tag tag = 0; tag < SM_TAG_COUNT; tag++) {
        const sm_name *name = &sm_tag_names[tag];
        for (int is_end = 0; is_end <= 1; is_end++) {
            sm_skim_rule *rule = &skimmer->rules[tag][is_end];
            bool applies = sm_tree_find_shortcut(&parser->tree, tag, is_end, &rule->shortcut) &&
                           name->text.len <= KEY_BYTES &&
                           (is_end || !(name->traits & SM_IS_SOUGHT));
            rule->key = parser->tokenizer.tags.keys[tag];
            rule->name_length = applies ? (uint8_t)name->text.len : UINT8_MAX;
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
    uint64_t value_may_start;
    bool in_tag;
    bool in_quotes;
    bool in_doubt;
} carries;

/* Where a role attribute may start: at "r?l?" in any case, before a '=' or a space. */
SM_ALWAYS_INLINE uint64_t find_roles(sm_isa isa, const char *at, uint64_t before_values)
{
    return (sm_mask_equal(isa, at, 'r') | sm_mask_equal(isa, at, 'R')) &
           (sm_mask_equal(isa, at + 2, 'l') | sm_mask_equal(isa, at + 2, 'L')) &
           ~(~before_values >> 4);
}

/*
 * The first '>' after a '<' ends the tag unless it lies in a quoted value. It is left out if it
 * may: if the last '"' before it could open a value, or any apostrophe could, or another '<' comes
 * between. That depends on nothing before the '<', so scripts and comments cannot mislead it.
 * It is also left out if the tag may have an attribute that the parser has to see.
 */
SM_ALWAYS_INLINE uint64_t find_brackets(sm_isa isa, const char *at, bool stops_at_values,
                                        carries *carry)
{
    uint64_t opens = sm_mask_equal(isa, at, '<');
    uint64_t closes = sm_mask_equal(isa, at, '>');
    uint64_t quotes = sm_mask_equal(isa, at, '"');
    uint64_t equals = sm_mask_equal(isa, at, '=');
    uint64_t before_values = equals | sm_mask_range(isa, at, 0, ' ');
    uint64_t value_starts = before_values << 1 | carry->value_may_start;
    carry->value_may_start = before_values >> 63;

    uint64_t doubts = equals;
    if (!stops_at_values)
        doubts = (sm_mask_equal(isa, at, '\'') & value_starts) | find_roles(isa, at, before_values);
    uint64_t brackets = opens | closes;
    closes &= sm_mask_next(opens, brackets, &carry->in_tag);
    closes &= ~sm_mask_next(quotes & value_starts, brackets | quotes, &carry->in_quotes);
    closes &= ~sm_mask_next(doubts, brackets, &carry->in_doubt);
    return opens | closes;
}

/* Writes eight at a time, since a loop that ends at the last bit could not be predicted. */
SM_ALWAYS_INLINE uint16_t *add_offsets(uint16_t *out, uint64_t mask, size_t base)
{
    uint16_t *end = out + __builtin_popcountll(mask);
    do {
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++, mask &= mask - 1)
            *out++ = (uint16_t)(base + (size_t)__builtin_ctzll(mask | UINT64_C(1) << 63));
    } while (mask);
    return end;
}

/* The window stops short of the source's end, so that both stages can read past a bracket. */
SM_ALWAYS_INLINE void index_window(sm_isa isa, sm_skimmer *skimmer)
{
    const sm_tokenizer *tokenizer = &skimmer->parser->tokenizer;
    const char *window = tokenizer->at;
    size_t size = SM_MIN((size_t)(tokenizer->end - window), SM_SKIM_WINDOW_BYTES + COPIED_BYTES);
    bool stops_at_values = skimmer->stops_at_values;
    uint16_t *out = skimmer->brackets;
    carries carry = {0};
    for (size_t i = 0; i + SM_MASK_BYTES + COPIED_BYTES <= size; i += SM_MASK_BYTES)
        out = add_offsets(out, find_brackets(isa, window + i, stops_at_values, &carry), i);
    skimmer->window = window;
    skimmer->next = skimmer->brackets;
    skimmer->last = out > skimmer->brackets ? out - 1 : out;
}

SM_FOR_EACH_ISA(next_window, index_window, sm_skimmer)

SM_ALWAYS_INLINE char *copy_text(char *out, const char *from, const char *to)
{
    size_t length = (size_t)(to - from);
    memcpy(out, from, COPIED_BYTES);
    for (size_t i = COPIED_BYTES; i < length; i += COPIED_BYTES)
        memcpy(out + i, from + i, COPIED_BYTES);
    return out + length;
}

/* The rule for the tag at `open`, or NULL. */
SM_ALWAYS_INLINE const sm_skim_rule *find_rule(const sm_skimmer *skimmer, const sm_name_index *tags,
                                               const char *open)
{
    static const uint64_t key_masks[KEY_BYTES + 2] = {
        0,          0xFF,         0xFFFF,         0xFFFFFF,
        0xFFFFFFFF, 0xFFFFFFFFFF, 0xFFFFFFFFFFFF, 0xFFFFFFFFFFFFFF,
        UINT64_MAX, UINT64_MAX,
    };
    bool is_end = open[1] == '/';
    const char *name = open + 1 + is_end;
    sm_block block = sm_block_load_whole(name);
    unsigned stops = sm_block_bits((block == ' ') | (block == '>') | (block == '/'));
    unsigned length = (unsigned)__builtin_ctz(stops | 2U << KEY_BYTES);
    uint64_t key = sm_word_load(name) & key_masks[length];
    const sm_skim_rule *rule = &skimmer->rules[sm_name_guess(tags, key, length)][is_end];
    return rule->key == key && rule->name_length == length ? rule : NULL;
}

SM_ALWAYS_INLINE void skim_tags(sm_isa isa, sm_skimmer *skimmer)
{
    (void)isa;
    sm_parser *parser = skimmer->parser;
    const char *at = parser->tokenizer.at;
    const char *window = skimmer->window;
    const uint16_t *next = skimmer->next;
    const uint16_t *last = skimmer->last;
    uint32_t *state = &parser->tree.states[parser->tree.depth];
    char *out = skimmer->text_end;
    for (; next < last; next += 2) {
        const char *open = window + next[0];
        const char *close = window + next[1];
        out = copy_text(out, at, open);
        at = open;
        const sm_skim_rule *rule = find_rule(skimmer, &parser->tokenizer.tags, open);
        if (!rule || *close != '>' || (*state & rule->shortcut.mask) != rule->shortcut.want ||
            state > &parser->tree.states[SM_TREE_FULL_DEPTH])
            break;
        state[1] = (*state & rule->shortcut.effect.keep) | rule->shortcut.effect.set;
        state += rule->shortcut.step;
        *out++ = rule->separator;
        at = close + 1;
    }
    parser->tokenizer.at = at;
    parser->tree.depth = (unsigned)(state - parser->tree.states);
    skimmer->next = next;
    skimmer->text_end = out;
}

SM_FOR_EACH_ISA(skim_window, skim_tags, sm_skimmer)

void sm_skim(sm_skimmer *skimmer)
{
    const char *at = skimmer->parser->tokenizer.at;
    const uint16_t *next = skimmer->next;
    while (next < skimmer->last && skimmer->window + *next < at)
        next++;
    skimmer->next = next;
    if (next >= skimmer->last)
        next_window(skimmer->isa, skimmer);
    skim_window(skimmer->isa, skimmer);
}
