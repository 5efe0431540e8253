/* The grammar of Selectors Level 4, section 18, by recursive descent. */
#include "parse/css/selector.h"

#include <utlist.h>

#include "parse/css/cursor.h"

enum {
    MAX_NESTING = 32
};

typedef struct parser {
    sm_css_cursor cursor;
    unsigned nesting;
    bool is_in_has;
} parser;

typedef enum argument {
    NO_ARGUMENT,
    FORMULA,
    SELECTORS,
} argument;

typedef struct pseudo_class {
    const char *name;
    sm_css_test_kind kind;
    argument takes;
    bool from_end;
    bool of_type;
} pseudo_class;

/* A name on two rows stands for both tests. */
static const pseudo_class pseudo_classes[] = {
    {"root", SM_CSS_ROOT, NO_ARGUMENT, false, false},
    {"empty", SM_CSS_EMPTY, NO_ARGUMENT, false, false},
    {"not", SM_CSS_NOT, SELECTORS, false, false},
    {"is", SM_CSS_IS, SELECTORS, false, false},
    {"where", SM_CSS_IS, SELECTORS, false, false},
    {"has", SM_CSS_HAS, SELECTORS, false, false},
    {"nth-child", SM_CSS_POSITION, FORMULA, false, false},
    {"nth-last-child", SM_CSS_POSITION, FORMULA, true, false},
    {"nth-of-type", SM_CSS_POSITION, FORMULA, false, true},
    {"nth-last-of-type", SM_CSS_POSITION, FORMULA, true, true},
    {"first-child", SM_CSS_POSITION, NO_ARGUMENT, false, false},
    {"last-child", SM_CSS_POSITION, NO_ARGUMENT, true, false},
    {"only-child", SM_CSS_POSITION, NO_ARGUMENT, false, false},
    {"only-child", SM_CSS_POSITION, NO_ARGUMENT, true, false},
    {"first-of-type", SM_CSS_POSITION, NO_ARGUMENT, false, true},
    {"last-of-type", SM_CSS_POSITION, NO_ARGUMENT, true, true},
    {"only-of-type", SM_CSS_POSITION, NO_ARGUMENT, false, true},
    {"only-of-type", SM_CSS_POSITION, NO_ARGUMENT, true, true},
};

static sm_css_selector *parse_list(parser *p, bool is_relative);

static void fail_here(parser *p, const char *problem)
{
    sm_css_fail(&p->cursor, p->cursor.rest.ptr, problem);
}

static void *allocate(parser *p, size_t size)
{
    void *room = sm_arena_alloc(p->cursor.arena, 1, size);
    if (!room)
        fail_here(p, "out of memory");
    return room;
}

static void add_test(parser *p, sm_css_step *step, sm_css_test test)
{
    sm_css_test *kept = allocate(p, sizeof *kept);
    if (!kept)
        return;
    *kept = test;
    LL_APPEND(step->tests, kept);
}

static sm_str parse_name(parser *p, const char *problem)
{
    sm_str name = sm_css_identifier(&p->cursor);
    if (sm_is_digit(sm_css_peek(&p->cursor, 0)) && !name.ptr)
        fail_here(p, "a name cannot begin with a digit (try the form [id=\"1a\"])");
    else if (!name.ptr)
        fail_here(p, problem);
    return name;
}

/* The HTML Standard's list, under "Case-sensitivity of selectors". */
static bool has_caseless_values(sm_str attribute)
{
    return sm_str_is_one_of(
        attribute,
        "accept accept-charset align alink axis bgcolor charset checked clear codetype color "
        "compact declare defer dir direction disabled enctype face frame hreflang http-equiv lang "
        "language link media method multiple nohref noresize noshade nowrap readonly rel rev rules "
        "scope scrolling selected shape target text type valign valuetype vlink");
}

static char parse_comparison(parser *p)
{
    static const char *const operators[] = {"=", "~=", "|=", "^=", "$=", "*="};
    for (size_t i = 0; i < SM_COUNT(operators); i++) {
        if (sm_css_accept(&p->cursor, operators[i]))
            return operators[i][0];
    }
    return '\0';
}

static void parse_value(parser *p, sm_css_test *test)
{
    sm_css_cursor *cursor = &p->cursor;
    sm_css_skip_space(cursor);
    test->value = sm_css_string(cursor);
    if (!test->value.ptr)
        test->value = sm_css_identifier(cursor);
    if (!test->value.ptr)
        fail_here(p, "expected a value in quotes");
    sm_css_skip_space(cursor);
    if (sm_css_accept(cursor, "i"))
        test->value_case = SM_CSS_ANY_CASE;
    else if (!sm_css_accept(cursor, "s") && has_caseless_values(test->name))
        test->value_case = SM_CSS_ANY_CASE_IN_HTML;
    sm_css_skip_space(cursor);
    sm_css_expect(cursor, "]", "expected ']' (a value with punctuation needs quotes)");
}

static void parse_attribute(parser *p, sm_css_step *step)
{
    sm_css_test test = {.kind = SM_CSS_ATTRIBUTE};
    sm_css_skip_space(&p->cursor);
    test.name = parse_name(p, "expected the name of an attribute");
    sm_css_skip_space(&p->cursor);
    test.comparison = parse_comparison(p);
    if (test.comparison)
        parse_value(p, &test);
    else
        sm_css_expect(&p->cursor, "]", "expected ']' or one of = ~= |= ^= $= *=");
    add_test(p, step, test);
}

static void parse_shorthand(parser *p, sm_css_step *step, sm_str attribute, char comparison)
{
    sm_css_test test = {.kind = SM_CSS_ATTRIBUTE,
                        .name = attribute,
                        .value = parse_name(p, "expected a name"),
                        .comparison = comparison,
                        .value_case = SM_CSS_ANY_CASE_IN_QUIRKS};
    add_test(p, step, test);
}

static sm_css_selector *parse_nested(parser *p, bool is_has)
{
    if (p->nesting == MAX_NESTING)
        fail_here(p, "selectors are nested too deeply");
    if (is_has && p->is_in_has)
        fail_here(p, ":has cannot be used inside :has");
    bool was_in_has = p->is_in_has;
    p->is_in_has |= is_has;
    p->nesting++;
    sm_css_selector *list = parse_list(p, is_has);
    p->nesting--;
    p->is_in_has = was_in_has;
    return list;
}

static void parse_argument(parser *p, const pseudo_class *row, sm_css_test *test)
{
    sm_css_cursor *cursor = &p->cursor;
    sm_css_expect(cursor, "(", "expected '('");
    sm_css_skip_space(cursor);
    if (row->takes == FORMULA) {
        sm_css_formula(cursor, &test->position);
        sm_css_skip_space(cursor);
    }
    if (row->takes == SELECTORS || (!row->of_type && sm_css_accept(cursor, "of")))
        test->arguments = parse_nested(p, row->kind == SM_CSS_HAS);
    sm_css_expect(cursor, ")", "expected ')'");
}

static void parse_pseudo_class(parser *p, sm_css_step *step)
{
    const char *colon = p->cursor.rest.ptr - 1;
    if (sm_css_peek(&p->cursor, 0) == ':')
        sm_css_fail(&p->cursor, colon,
                    "pseudo-elements are not supported (for an attribute, end with @NAME)");
    sm_str name = sm_css_identifier(&p->cursor);
    bool is_known = false;
    for (size_t i = 0; i < SM_COUNT(pseudo_classes); i++) {
        const pseudo_class *row = &pseudo_classes[i];
        if (!sm_str_equal_nocase(name, sm_str_of(row->name)))
            continue;
        is_known = true;
        sm_css_test test = {.kind = row->kind, .position = {0, 1, row->from_end, row->of_type}};
        if (row->takes != NO_ARGUMENT)
            parse_argument(p, row, &test);
        add_test(p, step, test);
    }
    if (!is_known)
        sm_css_fail(&p->cursor, colon, "this pseudo-class is not supported");
}

/* False if no class, id, attribute or pseudo-class comes next. */
static bool parse_subclass(parser *p, sm_css_step *step)
{
    sm_css_skip_comments(&p->cursor);
    if (sm_css_accept(&p->cursor, "."))
        parse_shorthand(p, step, SM_STR("class"), '~');
    else if (sm_css_accept(&p->cursor, "#"))
        parse_shorthand(p, step, SM_STR("id"), '=');
    else if (sm_css_accept(&p->cursor, "["))
        parse_attribute(p, step);
    else if (sm_css_accept(&p->cursor, ":"))
        parse_pseudo_class(p, step);
    else
        return false;
    return true;
}

static void parse_compound(parser *p, sm_css_step *step)
{
    sm_str type = sm_css_identifier(&p->cursor);
    if (type.ptr)
        add_test(p, step, (sm_css_test){.kind = SM_CSS_TYPE, .name = type});
    bool has_part = type.ptr || sm_css_accept(&p->cursor, "*");
    while (parse_subclass(p, step))
        has_part = true;
    if (sm_css_peek(&p->cursor, 0) == '|')
        fail_here(p, "namespaces are not supported");
    if (!has_part)
        fail_here(p, "expected a CSS selector");
}

/* False if none is written out. */
static bool parse_combinator(parser *p, sm_css_combinator *combinator)
{
    *combinator = SM_CSS_DESCENDANT;
    if (sm_css_accept(&p->cursor, ">"))
        *combinator = SM_CSS_CHILD;
    else if (sm_css_accept(&p->cursor, "+"))
        *combinator = SM_CSS_NEXT_SIBLING;
    else if (sm_css_accept(&p->cursor, "~"))
        *combinator = SM_CSS_LATER_SIBLING;
    sm_css_skip_space(&p->cursor);
    return *combinator != SM_CSS_DESCENDANT;
}

static bool is_at_end_of_selector(const parser *p)
{
    char c = sm_css_peek(&p->cursor, 0);
    return !c || c == ',' || c == ')' || c == '@';
}

static sm_css_step *parse_complex(parser *p, bool is_relative)
{
    sm_css_step *steps = NULL;
    sm_css_combinator combinator = SM_CSS_DESCENDANT;
    sm_css_skip_space(&p->cursor);
    if (is_relative)
        parse_combinator(p, &combinator);
    for (sm_css_step *step; (step = allocate(p, sizeof *step));) {
        step->combinator = combinator;
        DL_APPEND(steps, step);
        parse_compound(p, step);
        bool is_spaced = sm_css_skip_space(&p->cursor);
        if (is_at_end_of_selector(p))
            break;
        if (!parse_combinator(p, &combinator) && !is_spaced)
            fail_here(p, "unexpected character");
    }
    return steps;
}

static sm_css_selector *parse_list(parser *p, bool is_relative)
{
    sm_css_selector *list = NULL;
    for (sm_css_selector *selector; (selector = allocate(p, sizeof *selector));) {
        selector->steps = parse_complex(p, is_relative);
        LL_PREPEND(list, selector);
        if (!sm_css_accept(&p->cursor, ","))
            break;
    }
    return list;
}

sm_css_parsed sm_css_parse(sm_str text, sm_arena *arena)
{
    parser p = {.cursor = {.rest = text, .arena = arena}};
    const sm_css_selector *list = parse_list(&p, false);
    if (p.cursor.rest.len && p.cursor.rest.ptr[0] != '@')
        fail_here(&p, "unexpected character");
    return (sm_css_parsed){p.cursor.problem ? NULL : list, p.cursor.problem, p.cursor.rest.ptr};
}
