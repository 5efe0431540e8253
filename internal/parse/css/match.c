/*
 * Nothing here searches or backtracks. Every test and combinator is one pass that turns a set of
 * elements into another, which works because parents and earlier siblings come first in the array.
 */
#include "parse/css/match.h"

#include <utlist.h>

#include "parse/css/value.h"

typedef struct sm_css_set {
    struct sm_css_set *next; /* among the spare ones */
    bool has[];              /* never the document */
} set;

/* How many children of one parent, or of one parent and type, a pass has met. */
typedef struct sm_css_tally {
    uint32_t example;
    uint32_t count;
} tally;

static set *match_list(sm_css_matcher *matcher, const sm_css_selector *list, bool is_relative);

static set *take_set(sm_css_matcher *matcher, bool is_full)
{
    size_t count = matcher->tree->count;
    set *taken = matcher->spare_sets;
    if (taken)
        LL_DELETE(matcher->spare_sets, taken);
    else
        taken = sm_css_allocate(matcher->tree, 1, sizeof *taken + count);
    memset(taken->has, is_full, count);
    taken->has[0] = false;
    return taken;
}

static void give_back(sm_css_matcher *matcher, set *spare)
{
    LL_PREPEND(matcher->spare_sets, spare);
}

static bool has_attribute(const sm_css_tree *tree, const sm_css_element *element,
                          const sm_css_test *test)
{
    sm_str value = sm_css_attribute(tree, element, test->name);
    if (!value.ptr || !test->comparison)
        return value.ptr;
    bool is_html = element->space == SM_NS_HTML;
    bool any_case = test->value_case == SM_CSS_ANY_CASE ||
                    (test->value_case == SM_CSS_ANY_CASE_IN_HTML && is_html) ||
                    (test->value_case == SM_CSS_ANY_CASE_IN_QUIRKS && tree->has_quirks);
    return sm_css_value_passes(value, test, any_case);
}

/* Positions */

static size_t tally_count(const sm_css_tree *tree)
{
    return 2 * (size_t)tree->count;
}

static tally *tally_of_type(const sm_css_matcher *matcher, uint32_t index)
{
    const sm_css_element *elements = matcher->tree->elements;
    const sm_css_element *element = &elements[index];
    /* No page knows the address, so none can aim its names at one slot. */
    uint64_t hash = ((uintptr_t)elements + element->parent) * SM_GOLDEN_MULTIPLIER;
    for (size_t i = 0; i < element->name.len; i++)
        hash = (hash ^ (unsigned char)sm_to_lower(element->name.ptr[i])) * SM_GOLDEN_MULTIPLIER;

    for (uint64_t slot = hash >> 32;; slot++) {
        tally *found = &matcher->tallies[slot % tally_count(matcher->tree)];
        if (!found->example)
            found->example = index;
        const sm_css_element *example = &elements[found->example];
        if (example->parent == element->parent && sm_str_equal_nocase(example->name, element->name))
            return found;
    }
}

static bool is_at(const sm_css_position *wanted, int64_t position)
{
    int64_t distance = position - wanted->offset;
    if (!wanted->step)
        return !distance;
    return distance % wanted->step == 0 && distance / wanted->step >= 0;
}

static void keep_positions(sm_css_matcher *matcher, const sm_css_test *test, set *kept)
{
    const sm_css_tree *tree = matcher->tree;
    const sm_css_position *position = &test->position;
    set *counted =
        test->arguments ? match_list(matcher, test->arguments, false) : take_set(matcher, true);
    if (matcher->tallies)
        memset(matcher->tallies, 0, tally_count(tree) * sizeof(tally));
    else
        matcher->tallies = sm_css_allocate(tree, tally_count(tree), sizeof(tally));

    for (uint32_t turn = 1; turn < tree->count; turn++) {
        uint32_t i = position->from_end ? tree->count - turn : turn;
        tally *siblings = position->of_type ? tally_of_type(matcher, i)
                                            : &matcher->tallies[tree->elements[i].parent];
        siblings->count += counted->has[i];
        kept->has[i] = kept->has[i] && counted->has[i] && is_at(position, siblings->count);
    }
    give_back(matcher, counted);
}

/* Compound selectors */

static void keep_by_list(sm_css_matcher *matcher, const sm_css_test *test, set *kept)
{
    set *listed = match_list(matcher, test->arguments, test->kind == SM_CSS_HAS);
    bool is_negated = test->kind == SM_CSS_NOT;
    for (uint32_t i = 1; i < matcher->tree->count; i++)
        kept->has[i] &= listed->has[i] != is_negated;
    give_back(matcher, listed);
}

static bool passes(const sm_css_tree *tree, const sm_css_element *element, const sm_css_test *test)
{
    switch (test->kind) {
    case SM_CSS_TYPE:
        return sm_str_equal_nocase(element->name, test->name);
    case SM_CSS_ROOT:
        return !element->parent;
    case SM_CSS_EMPTY:
        return element->is_empty;
    default:
        return has_attribute(tree, element, test);
    }
}

static void keep_passing(sm_css_matcher *matcher, const sm_css_test *test, set *kept)
{
    const sm_css_tree *tree = matcher->tree;
    for (; test; test = test->next) {
        if (test->kind == SM_CSS_POSITION) {
            keep_positions(matcher, test, kept);
        } else if (test->arguments) {
            keep_by_list(matcher, test, kept);
        } else {
            for (uint32_t i = 1; i < tree->count; i++)
                kept->has[i] = kept->has[i] && passes(tree, &tree->elements[i], test);
        }
    }
}

/* Combinators */

/* The element on the left of `combinator` that is nearest to the one on its right. */
static uint32_t neighbour(const sm_css_element *element, sm_css_combinator combinator)
{
    bool is_vertical = combinator == SM_CSS_DESCENDANT || combinator == SM_CSS_CHILD;
    return is_vertical ? element->parent : element->previous;
}

static bool is_transitive(sm_css_combinator combinator)
{
    return combinator == SM_CSS_DESCENDANT || combinator == SM_CSS_LATER_SIBLING;
}

/* Trades a set for the elements that have one of it on the left of `combinator`. */
static set *go_right(sm_css_matcher *matcher, set *from, sm_css_combinator combinator)
{
    set *to = take_set(matcher, false);
    for (uint32_t i = 1; i < matcher->tree->count; i++) {
        uint32_t left = neighbour(&matcher->tree->elements[i], combinator);
        to->has[i] = from->has[left] || (is_transitive(combinator) && to->has[left]);
    }
    give_back(matcher, from);
    return to;
}

static set *go_left(sm_css_matcher *matcher, set *from, sm_css_combinator combinator)
{
    set *to = take_set(matcher, false);
    for (uint32_t i = matcher->tree->count - 1; i > 0; i--) {
        uint32_t left = neighbour(&matcher->tree->elements[i], combinator);
        to->has[left] |= from->has[i] || (is_transitive(combinator) && to->has[i]);
    }
    to->has[0] = false;
    give_back(matcher, from);
    return to;
}

static set *match_steps(sm_css_matcher *matcher, const sm_css_step *steps)
{
    set *found = take_set(matcher, true);
    for (const sm_css_step *step = steps; step; step = step->next) {
        if (step != steps)
            found = go_right(matcher, found, step->combinator);
        keep_passing(matcher, step->tests, found);
    }
    return found;
}

/* The elements from which the steps lead to a match, as :has asks. */
static set *match_anchors(sm_css_matcher *matcher, const sm_css_step *steps)
{
    set *found = take_set(matcher, true);
    const sm_css_step *step = steps;
    do {
        step = step->prev;
        keep_passing(matcher, step->tests, found);
        found = go_left(matcher, found, step->combinator);
    } while (step != steps);
    return found;
}

static set *match_list(sm_css_matcher *matcher, const sm_css_selector *list, bool is_relative)
{
    set *all = take_set(matcher, false);
    for (; list; list = list->next) {
        set *found = (is_relative ? match_anchors : match_steps)(matcher, list->steps);
        for (uint32_t i = 1; i < matcher->tree->count; i++)
            all->has[i] |= found->has[i];
        give_back(matcher, found);
    }
    return all;
}

const bool *sm_css_match(sm_css_matcher *matcher, const sm_css_selector *selector)
{
    set *found = match_list(matcher, selector, false);
    give_back(matcher, found);
    return found->has;
}
