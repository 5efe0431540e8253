/*
 * Two stages take turns. The first finds the brackets in a window of the source, by masks. The
 * second goes from tag to tag by a table, with no branch that depends on which tag it is.
 */
#include "parse/html/skim.h"

#include "parse/html/layout.h"
#include "parse/html/visible.h"

void sm_skimmer_init(sm_skimmer *skimmer, sm_parser *parser)
{
    skimmer->parser = parser;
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

/* The top bit of the first byte that is `c` or outside ASCII, and perhaps of later ones. */
SM_ALWAYS_INLINE uint64_t find_byte(uint64_t word, uint8_t c)
{
    const uint64_t ones = UINT64_MAX / 0xFF;
    return ((word ^ ones * c) - ones) & ones << 7;
}

/* By arithmetic on a word, which gives the answer sooner than vectors do. */
SM_ALWAYS_INLINE uint64_t key_of(const char *open)
{
    uint64_t word = sm_word_load(open + 1);
    uint64_t stops = find_byte(word, ' ') | find_byte(word, '>');
    return word & (stops ^ (stops - 1));
}

/* The multiplier was found by trial: it gives the tags of eighty common elements a slot each. */
SM_ALWAYS_INLINE sm_skim_rule *slot_of(sm_skimmer *skimmer, uint64_t key)
{
    return &skimmer->rules[key * UINT64_C(0x1FB94792D3C4A261) >> (64 - SM_SKIM_RULE_BITS)];
}

__attribute__((noinline)) static sm_skim_rule make_rule(const sm_parser *parser, uint64_t key)
{
    char bytes[2 * SM_BLOCK_BYTES] = {0};
    memcpy(bytes, &(uint64_t){htole64(key)}, sizeof key);
    bool is_end = bytes[0] == '/';
    sm_str name = {bytes + is_end, 0};
    while (sm_is_alnum(name.ptr[name.len]))
        name.len++;
    const char *rest = name.ptr + name.len;
    /* The tag's length shows that an end tag has nothing after a name that fills the key. */
    bool is_whole = is_end ? *rest == '>' || rest == bytes + sizeof key
                           : *rest == '>' || *rest == ' ' || *rest == '/';
    sm_tag tag = name.len && is_whole
                     ? sm_name_find(&parser->tokenizer.tags, name, bytes + sizeof bytes)
                     : SM_TAG_OTHER;

    sm_skim_rule rule = {.key = key,
                         .separator = sm_tag_separates_words(tag) ? SM_WORD_BREAK : SM_WORD_JOIN,
                         .is_link = tag == SM_TAG_A};
    if (sm_tree_find_shortcut(&parser->tree, tag, is_end, &rule.shortcut) &&
        (is_end || rule.is_link || !(sm_tag_names[tag].traits & SM_IS_SIGNIFICANT)))
        rule.max_length = is_end ? (uint16_t)(strlen("</") + name.len) : UINT16_MAX;
    return rule;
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
        uint64_t key = key_of(open);
        sm_skim_rule *rule = slot_of(skimmer, key);
        if (__builtin_expect(rule->key != key, 0)) {
            *rule = make_rule(skimmer->parser, key);
            break;
        }
        if (next[1] - next[0] > rule->max_length || window[next[1]] != '>' ||
            state > &tree->states[SM_TREE_FULL_DEPTH])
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
