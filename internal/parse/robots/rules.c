/*
 * A pattern is a literal head and then, from its first `*`, a tail. Rules are sorted by head, and
 * each is chained to the nearest earlier one whose head begins its own, so one binary search leads
 * to every rule whose head begins the target.
 *
 * A tail is matched greedily, piece by piece, which never backtracks. Most tails are dismissed
 * unsearched, since they hold a gram, a run of up to three bytes, that the target lacks.
 */
#include "parse/robots/rules.h"

#include <stdlib.h>

#include "parse/url/percent.h"
#include "sitemapper/config.h"

enum {
    ESCAPE_BYTES = 3,
    GRAM_BYTES = 3,
    GRAM_HASH_BITS = 14,
    GRAM_HASHES = 1 << GRAM_HASH_BITS,
    NO_GRAM = GRAM_HASHES,
    /* Only a file built to stall crawlers has this much searched for one target. */
    MAX_SEARCHED_BYTES = 4 << 20,
};

typedef struct rule {
    sm_str head;
    sm_str tail;
    bool is_anchored;
    bool allows;
    uint16_t rarest_gram; /* of the tail, among all tails; the first to be looked for */
    size_t rank;          /* the longer pattern wins, and then Allow */
    const struct rule *shorter;
} rule;

typedef struct matcher {
    sm_str target;
    size_t searched_bytes;
    bool has_grams;
    uint64_t grams[GRAM_HASHES / 64];
} matcher;

static bool is_unreserved(char c)
{
    return sm_is_alnum(c) || c == '-' || c == '.' || c == '_' || c == '~';
}

/* Delimiters whose meaning an escape would change. `'` is none: URL parsers escape it at will. */
static bool is_delimiter(char c)
{
    return c == '/' || (c && strchr("?=&:@+,;!()[]", c));
}

static bool is_normal(sm_str text)
{
    for (size_t i = 0; i < text.len; i++) {
        if (!is_unreserved(text.ptr[i]) && !is_delimiter(text.ptr[i]))
            return false;
    }
    return true;
}

/* The byte that an escape at the start of `text` stands for, or -1. */
static int escaped_byte(sm_str text)
{
    if (text.len < ESCAPE_BYTES || text.ptr[0] != '%')
        return -1;
    int high = sm_hex_value(text.ptr[1]);
    int low = sm_hex_value(text.ptr[2]);
    return high < 0 || low < 0 ? -1 : high * 16 + low;
}

/*
 * Gives all spellings of a path one form, at most ESCAPE_BYTES times as long. A literal `*` or `$`
 * is escaped, as a pattern must write it.
 */
static sm_str normalise(sm_str text, bool is_pattern, char *out)
{
    size_t len = 0;
    while (text.len) {
        int escaped = escaped_byte(text);
        char c = (char)(escaped < 0 ? text.ptr[0] : escaped);
        bool stays = escaped < 0 && (is_delimiter(c) || c == '%' || (c == '*' && is_pattern));
        if (stays || is_unreserved(c))
            out[len++] = c;
        else
            len = (size_t)(sm_percent_escape(out + len, c) - out);
        text = sm_str_drop(text, escaped < 0 ? 1 : ESCAPE_BYTES);
    }
    return (sm_str){out, len};
}

void sm_robots_rules_deinit(sm_robots_rules *rules)
{
    sm_buf_deinit(&rules->list);
    sm_arena_deinit(&rules->patterns);
}

void sm_robots_rules_add(sm_robots_rules *rules, sm_str pattern, bool allows)
{
    if (!sm_str_starts_with(pattern, SM_STR("/")) && !sm_str_starts_with(pattern, SM_STR("*")))
        return;
    rule added = {.allows = allows, .is_anchored = sm_str_ends_with(pattern, SM_STR("$"))};
    pattern.len -= added.is_anchored;

    char *room = sm_arena_reserve(&rules->patterns, pattern.len * ESCAPE_BYTES);
    if (!room)
        return;
    added.tail = sm_arena_commit(&rules->patterns, normalise(pattern, true, room).len);
    added.rank = (added.tail.len + added.is_anchored) * 2 + allows;
    added.head = sm_str_cut(&added.tail, '*');
    sm_buf_append(&rules->list, &added, sizeof added);
}

/* A gram's hash is built a byte at a time from 0, and its top bits are the ones used. */
static uint32_t extend_hash(uint32_t hash, char c)
{
    return (hash + (unsigned char)c) * UINT32_C(0x9E3779B1);
}

/* Steps through the longest gram at each literal byte of a tail, and ends with NO_GRAM. */
static unsigned next_gram(sm_str *tail)
{
    while (tail->len && tail->ptr[0] == '*')
        *tail = sm_str_drop(*tail, 1);
    if (tail->len == 0)
        return NO_GRAM;
    uint32_t hash = 0;
    for (size_t i = 0; i < SM_MIN(tail->len, GRAM_BYTES) && tail->ptr[i] != '*'; i++)
        hash = extend_hash(hash, tail->ptr[i]);
    *tail = sm_str_drop(*tail, 1);
    return hash >> (32 - GRAM_HASH_BITS);
}

static bool pick_rarest_grams(rule *list, size_t count)
{
    uint32_t *uses = calloc(GRAM_HASHES + 1, sizeof *uses);
    if (!uses)
        return false;
    uses[NO_GRAM] = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        sm_str tail = list[i].tail;
        for (unsigned gram; (gram = next_gram(&tail)) != NO_GRAM;)
            uses[gram]++;
    }
    for (size_t i = 0; i < count; i++) {
        sm_str tail = list[i].tail;
        list[i].rarest_gram = NO_GRAM;
        for (unsigned gram; (gram = next_gram(&tail)) != NO_GRAM;) {
            if (uses[gram] < uses[list[i].rarest_gram])
                list[i].rarest_gram = (uint16_t)gram;
        }
    }
    free(uses);
    return true;
}

/* Among equal heads the highest rank comes last, where a search meets it first. */
static int compare_rules(const void *left, const void *right)
{
    const rule *a = left;
    const rule *b = right;
    int order = sm_str_compare(a->head, b->head);
    return order ? order : (a->rank > b->rank) - (a->rank < b->rank);
}

bool sm_robots_rules_seal(sm_robots_rules *rules)
{
    rule *list = (rule *)rules->list.data;
    size_t count = rules->list.len / sizeof *list;
    if (count)
        qsort(list, count, sizeof *list, compare_rules);
    for (size_t i = 1; i < count; i++) {
        const rule *shorter = &list[i - 1];
        while (shorter && !sm_str_starts_with(list[i].head, shorter->head))
            shorter = shorter->shorter;
        list[i].shorter = shorter;
    }
    return pick_rarest_grams(list, count) && !rules->list.failed && !rules->patterns.failed;
}

/* The last rule whose head begins `target`; its chain holds the others. */
static const rule *first_candidate(const sm_robots_rules *rules, sm_str target)
{
    const rule *list = (const rule *)rules->list.data;
    size_t low = 0;
    size_t high = rules->list.len / sizeof *list;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (sm_str_compare(list[middle].head, target) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    const rule *found = low ? &list[low - 1] : NULL;
    while (found && !sm_str_starts_with(target, found->head))
        found = found->shorter;
    return found;
}

static void note_grams(matcher *match)
{
    memset(match->grams, 0, sizeof match->grams);
    for (sm_str rest = match->target; rest.len; rest = sm_str_drop(rest, 1)) {
        uint32_t hash = 0;
        for (size_t i = 0; i < SM_MIN(rest.len, GRAM_BYTES); i++) {
            hash = extend_hash(hash, rest.ptr[i]);
            unsigned gram = hash >> (32 - GRAM_HASH_BITS);
            match->grams[gram / 64] |= UINT64_C(1) << gram % 64;
        }
    }
    match->has_grams = true;
}

static bool may_hold_tail(matcher *match, const rule *candidate)
{
    if (!match->has_grams)
        note_grams(match);
    sm_str tail = candidate->tail;
    for (unsigned gram = candidate->rarest_gram; gram != NO_GRAM; gram = next_gram(&tail)) {
        if (!(match->grams[gram / 64] >> gram % 64 & 1))
            return false;
    }
    return true;
}

static bool tail_matches(sm_str tail, bool is_anchored, sm_str rest)
{
    while (tail.ptr) {
        sm_str piece = sm_str_cut(&tail, '*');
        if (!tail.ptr && is_anchored)
            return sm_str_ends_with(rest, piece);
        const char *found = memmem(rest.ptr, rest.len, piece.ptr, piece.len);
        if (!found)
            return false;
        rest = sm_str_between(found + piece.len, rest.ptr + rest.len);
    }
    return true;
}

/* The head is known to match. */
static bool rule_matches(const rule *candidate, matcher *match)
{
    sm_str rest = sm_str_drop(match->target, candidate->head.len);
    if (!candidate->tail.ptr)
        return !candidate->is_anchored || rest.len == 0;
    if (!may_hold_tail(match, candidate))
        return false;
    match->searched_bytes += rest.len + candidate->tail.len;
    return tail_matches(candidate->tail, candidate->is_anchored, rest);
}

static bool allow_normal(const sm_robots_rules *rules, sm_str target)
{
    if (sm_str_equal(target, SM_STR("/robots.txt")))
        return true;

    matcher match; /* not zeroed, since few targets need their grams */
    match.target = target;
    match.searched_bytes = 0;
    match.has_grams = false;

    const rule *best = NULL;
    for (const rule *next = first_candidate(rules, target); next; next = next->shorter) {
        if (match.searched_bytes > MAX_SEARCHED_BYTES)
            return false;
        if ((!best || next->rank > best->rank) && rule_matches(next, &match))
            best = next;
    }
    return !best || best->allows;
}

bool sm_robots_rules_allow(const sm_robots_rules *rules, sm_str target)
{
    if (rules->list.len == 0)
        return true;
    if (target.len == 0)
        target = SM_STR("/");
    if (is_normal(target))
        return allow_normal(rules, target);

    /* On the stack, since a failed allocation could only read as a refusal. */
    char room[SM_MAX_URL_BYTES * ESCAPE_BYTES];
    return target.len <= SM_MAX_URL_BYTES && allow_normal(rules, normalise(target, false, room));
}
