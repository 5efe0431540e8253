/*
 * A catalogue has millions of URLs on one path, and so has a set of filters. But each page of a
 * catalogue has a term (id=7) or a pair of terms (cat=a, id=7) that no other has, while filters
 * soon run out of both. Only then does a URL cost anything.
 */
#include "scope/families.h"

#include "scope/words.h"

enum {
    BUDGET = 100000,
    COST_OF_GRID_CELL = 1,
    COST_OF_DEEP_PATH = 5,
    COST_IN_TREE = 10,
    COST_OF_RECOMBINATION = 100,

    MAX_TERMS = 32,
    FREE_TERMS = 2,
    FREE_DIMENSIONS = 3, /* book, chapter and verse */
    FREE_SHAPES = 12,    /* lists of names; a real script takes few */
    COMMON_TERM_USES = 4096,
    FREE_SEGMENTS = 2,
    FREE_ORDERINGS = 2, /* /from/a/to/b and /from/b/to/a */
    FREE_DEPTH = 16,
};

typedef struct term {
    uint64_t key;
    uint32_t uses; /* before this one */
} term;

/* What a query amounts to. */
typedef struct combination {
    size_t term_count;
    size_t dimensions; /* terms whose parameter has had other values */
    size_t list_items; /* terms that share their parameter with an earlier one */
    uint64_t shape;
    term rarest[2];
} combination;

bool sm_families_init(sm_families *families)
{
    *families = (sm_families){0};
    return sm_tally_init(&families->terms, 1 << 18) &&
           sm_tally_init(&families->orderings, 1 << 16) &&
           sm_tally_init(&families->accounts, 1 << 15);
}

void sm_families_deinit(sm_families *families)
{
    sm_tally_deinit(&families->terms);
    sm_tally_deinit(&families->orderings);
    sm_tally_deinit(&families->accounts);
}

static bool overdraws(sm_families *families, sm_trap_kind kind, sm_str family, uint32_t cost)
{
    return sm_tally_add(&families->accounts, sm_key(kind, family), cost) >= BUDGET;
}

bool sm_families_count_in_tree(sm_families *families, const sm_url *url)
{
    return overdraws(families, SM_TRAP_RECURRING, sm_url_origin(url), COST_IN_TREE);
}

static bool has_recurring_tree(const sm_families *families, const sm_url *url)
{
    return sm_tally_get(&families->accounts, sm_key(SM_TRAP_RECURRING, sm_url_origin(url)));
}

/* Like sm_str_cut, for the lists that a value may be: "red,blue". */
static sm_str cut_item(sm_str *rest)
{
    sm_str list = *rest;
    for (size_t i = 0; i < list.len; i++) {
        sm_str here = sm_str_drop(list, i);
        char c = here.ptr[0];
        bool is_escaped = c == '%' && (sm_str_starts_with_nocase(here, SM_STR("%2c")) ||
                                       sm_str_starts_with_nocase(here, SM_STR("%7c")));
        if (is_escaped || c == ',' || c == '|' || c == '+' || c == ';' || c == '~') {
            *rest = sm_str_drop(here, is_escaped ? 3 : 1);
            return sm_str_take(list, i);
        }
    }
    *rest = SM_ABSENT;
    return list;
}

static void count_term(sm_tally *terms, uint64_t name, sm_str value, combination *sum)
{
    term counted = {.key = sm_key(name, value)};
    counted.uses = sm_tally_add(terms, counted.key, 1);
    sum->dimensions += counted.uses < sm_tally_add(terms, name, 1);
    sum->term_count++;
    if (counted.uses < sum->rarest[0].uses) {
        sum->rarest[1] = sum->rarest[0];
        sum->rarest[0] = counted;
    } else if (counted.uses < sum->rarest[1].uses) {
        sum->rarest[1] = counted;
    }
}

static combination count_terms(sm_tally *terms, uint64_t path, sm_str parameters)
{
    combination sum = {.shape = ~path, .rarest = {{0, UINT32_MAX}, {0, UINT32_MAX}}};
    uint64_t previous = 0;
    while (parameters.len && sum.term_count < MAX_TERMS) {
        sm_str items = sm_str_cut(&parameters, '&');
        uint64_t name = sm_key(path, sm_str_cut(&items, '='));
        do {
            count_term(terms, name, cut_item(&items), &sum);
            sum.list_items += name == previous;
            sum.shape = sm_key_pair(sum.shape, name);
            previous = name;
        } while (items.len && sum.term_count < MAX_TERMS);
    }
    return sum;
}

static bool brings_something_new(sm_tally *terms, const combination *sum)
{
    const term *rarest = sum->rarest;
    bool is_new_pair = sm_tally_add(terms, rarest[0].key + rarest[1].key, 1) == 0;
    return rarest[0].uses == 0 || (is_new_pair && rarest[0].uses < COMMON_TERM_USES);
}

static bool combines_too_much(sm_families *families, const sm_url *url)
{
    sm_str parameters = sm_parameters_of(url);
    sm_str first = parameters;
    first = sm_str_cut(&first, '&');
    if (cut_item(&first).len == parameters.len)
        return false;

    uint64_t path = sm_hash(sm_without_query(url));
    combination sum = count_terms(&families->terms, path, parameters);
    bool is_new = brings_something_new(&families->terms, &sum);
    if (is_new || sum.term_count <= FREE_TERMS)
        return false;

    bool is_new_shape = sm_tally_add(&families->terms, sum.shape, 1) == 0;
    size_t shapes = is_new_shape + sm_tally_add(&families->accounts, path, is_new_shape);
    bool is_grid = shapes <= FREE_SHAPES && sum.list_items < FREE_TERMS;
    if (is_grid && sum.dimensions <= FREE_DIMENSIONS)
        return false;
    bool is_cheap = is_grid && sum.dimensions == FREE_DIMENSIONS + 1;
    return overdraws(families, SM_TRAP_FILTERS, sm_without_query(url),
                     is_cheap ? COST_OF_GRID_CELL : COST_OF_RECOMBINATION);
}

/*
 * Filters as segments: once /shop/red/large/wool has come in many orders, what lies below it is
 * only more of the same. Numbers keep their places.
 */
static bool reorders_too_much(sm_families *families, const sm_url *url)
{
    uint64_t path = sm_hash(sm_url_origin(url)) + sm_str_ends_with(sm_url_path(url), SM_STR("/"));
    uint64_t parent = 0;
    uint64_t place = 0;
    for (sm_str rest = sm_segments_of(url); rest.len;) {
        sm_str segment = sm_str_cut(&rest, '/');
        place++;
        parent = path;
        path += sm_key(sm_word_is_number(segment) ? place : 0, segment);
    }
    if (sm_url_query(url).len == 0)
        sm_tally_add(&families->orderings, path, 1);
    if (sm_tally_get(&families->orderings, parent) <= FREE_ORDERINGS)
        return false;
    return overdraws(families, SM_TRAP_ORDERINGS, sm_url_origin(url),
                     has_recurring_tree(families, url) ? COST_IN_TREE : COST_OF_RECOMBINATION);
}

sm_trap_kind sm_families_count(sm_families *families, const sm_url *url)
{
    size_t segments = 1 + sm_count_char(sm_segments_of(url), '/');
    if (segments > FREE_DEPTH &&
        overdraws(families, SM_TRAP_DEEP, sm_section_of(url), COST_OF_DEEP_PATH))
        return SM_TRAP_DEEP;
    if (segments > FREE_SEGMENTS && reorders_too_much(families, url))
        return SM_TRAP_ORDERINGS;
    return combines_too_much(families, url) ? SM_TRAP_FILTERS : SM_TRAP_NONE;
}
