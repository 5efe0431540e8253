/* The grammar of Selectors Level 4, section 18, by recursive descent. */
#include "parse/css/selector.h"

#include <utlist.h>

#include "parse/css/tokens.h"

enum {
    MAX_NESTING = 32
};

typedef struct parser {
    sm_str rest; /* after the first problem, it is empty and lies where that does */
    sm_arena *arena;
    const char *problem;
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

static void fail_at(parser *p, const char *place, const char *problem)
{
    if (p->problem)
        return;
    p->problem = problem;
    p->rest = (sm_str){place, 0};
}

static void fail_here(parser *p, const char *problem)
{
    fail_at(p, p->rest.ptr, problem);
}

/* The next byte, or NUL. */
static char peek(const parser *p)
{
    return p->rest.len ? p->rest.ptr[0] : '\0';
}

/* Moves past `text`, in any letter case, if it comes next. */
static bool take(parser *p, const char *text)
{
    bool found = sm_str_starts_with_nocase(p->rest, sm_str_of(text));
    p->rest = sm_str_drop(p->rest, found ? strlen(text) : 0);
    return found;
}

static void expect(parser *p, const char *text, const char *problem)
{
    if (!take(p, text))
        fail_here(p, problem);
}

static sm_str keep(parser *p, sm_str token)
{
    sm_str text = sm_arena_copy(p->arena, sm_css_unescape(token, p->arena));
    if (p->arena->failed)
        fail_here(p, "out of memory");
    return text;
}

/* This and the next give an absent slice if something else comes next. */
static sm_str take_identifier(parser *p)
{
    sm_str after = p->rest;
    sm_str name = sm_css_take_name(&after);
    sm_str start = sm_str_drop(name, peek(p) == '-');
    if (!start.len || sm_is_digit(start.ptr[0]))
        return SM_ABSENT;
    p->rest = after;
    size_t backslashes = 0;
    while (backslashes < name.len && name.ptr[name.len - 1 - backslashes] == '\\')
        backslashes++;
    if (backslashes % 2)
        fail_here(p, "expected a character after the backslash");
    return keep(p, name);
}

static sm_str take_string(parser *p)
{
    const char *start = p->rest.ptr;
    if (!sm_css_starts_string(p->rest))
        return SM_ABSENT;
    sm_str text = sm_css_take_string(&p->rest);
    if (!text.ptr || text.ptr + text.len == p->rest.ptr)
        fail_at(p, start, "the quote is never closed");
    return keep(p, text);
}

static void *allocate(parser *p, size_t size)
{
    void *room = sm_arena_alloc(p->arena, 1, size);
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
    sm_str name = take_identifier(p);
    if (sm_is_digit(peek(p)) && !name.ptr)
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
        if (take(p, operators[i]))
            return operators[i][0];
    }
    return '\0';
}

static void parse_value(parser *p, sm_css_test *test)
{
    sm_css_skip_space(&p->rest);
    test->value = take_string(p);
    if (!test->value.ptr)
        test->value = take_identifier(p);
    if (!test->value.ptr)
        fail_here(p, "expected a value in quotes");
    sm_css_skip_space(&p->rest);
    if (take(p, "i"))
        test->value_case = SM_CSS_ANY_CASE;
    else if (!take(p, "s") && has_caseless_values(test->name))
        test->value_case = SM_CSS_ANY_CASE_IN_HTML;
    sm_css_skip_space(&p->rest);
    expect(p, "]", "expected ']' (a value with punctuation needs quotes)");
}

static void parse_attribute(parser *p, sm_css_step *step)
{
    sm_css_test test = {.kind = SM_CSS_ATTRIBUTE};
    sm_css_skip_space(&p->rest);
    test.name = parse_name(p, "expected the name of an attribute");
    sm_css_skip_space(&p->rest);
    test.comparison = parse_comparison(p);
    if (test.comparison)
        parse_value(p, &test);
    else
        expect(p, "]", "expected ']' or one of = ~= |= ^= $= *=");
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

/* 1, -1, or 0 if there is no sign. */
static int take_sign(parser *p)
{
    if (take(p, "-"))
        return -1;
    return take(p, "+");
}

/* -1 if there are no digits. */
static int64_t take_number(parser *p)
{
    int64_t value = sm_is_digit(peek(p)) ? 0 : -1;
    for (; sm_is_digit(peek(p)); p->rest = sm_str_drop(p->rest, 1))
        value = SM_MIN(value * 10 + (p->rest.ptr[0] - '0'), INT32_MAX);
    return value;
}

/* The An+B notation. */
static void parse_formula(parser *p, sm_css_position *position)
{
    bool is_odd = take(p, "odd");
    if (is_odd || take(p, "even")) {
        position->step = 2;
        position->offset = is_odd;
        return;
    }

    int sign = take_sign(p) < 0 ? -1 : 1;
    int64_t number = take_number(p);
    if (take(p, "n")) {
        position->step = sign * (number < 0 ? 1 : number);
        sm_css_skip_space(&p->rest);
        sign = take_sign(p);
        sm_css_skip_space(&p->rest);
        number = sign ? take_number(p) : 0;
    }
    if (number < 0)
        fail_here(p, "expected a position such as 3, odd or 2n+1");
    position->offset = sign * number;
}

static void parse_argument(parser *p, const pseudo_class *row, sm_css_test *test)
{
    expect(p, "(", "expected '('");
    sm_css_skip_space(&p->rest);
    if (row->takes == FORMULA) {
        parse_formula(p, &test->position);
        sm_css_skip_space(&p->rest);
    }
    if (row->takes == SELECTORS || (!row->of_type && take(p, "of")))
        test->arguments = parse_nested(p, row->kind == SM_CSS_HAS);
    expect(p, ")", "expected ')'");
}

static void parse_pseudo_class(parser *p, sm_css_step *step)
{
    const char *colon = p->rest.ptr - 1;
    if (peek(p) == ':')
        fail_at(p, colon, "pseudo-elements are not supported (for an attribute, end with @NAME)");
    sm_str name = take_identifier(p);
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
        fail_at(p, colon, "this pseudo-class is not supported");
}

/* False if no class, id, attribute or pseudo-class comes next. */
static bool parse_subclass(parser *p, sm_css_step *step)
{
    sm_css_skip_comments(&p->rest);
    if (take(p, "."))
        parse_shorthand(p, step, SM_STR("class"), '~');
    else if (take(p, "#"))
        parse_shorthand(p, step, SM_STR("id"), '=');
    else if (take(p, "["))
        parse_attribute(p, step);
    else if (take(p, ":"))
        parse_pseudo_class(p, step);
    else
        return false;
    return true;
}

static void parse_compound(parser *p, sm_css_step *step)
{
    sm_str type = take_identifier(p);
    if (type.ptr)
        add_test(p, step, (sm_css_test){.kind = SM_CSS_TYPE, .name = type});
    bool has_part = type.ptr || take(p, "*");
    while (parse_subclass(p, step))
        has_part = true;
    if (peek(p) == '|')
        fail_here(p, "namespaces are not supported");
    if (!has_part)
        fail_here(p, "expected a CSS selector");
}

/* False if none is written out. */
static bool parse_combinator(parser *p, sm_css_combinator *combinator)
{
    *combinator = SM_CSS_DESCENDANT;
    if (take(p, ">"))
        *combinator = SM_CSS_CHILD;
    else if (take(p, "+"))
        *combinator = SM_CSS_NEXT_SIBLING;
    else if (take(p, "~"))
        *combinator = SM_CSS_LATER_SIBLING;
    sm_css_skip_space(&p->rest);
    return *combinator != SM_CSS_DESCENDANT;
}

static bool is_at_end_of_selector(const parser *p)
{
    char c = peek(p);
    return !c || c == ',' || c == ')' || c == '@';
}

static sm_css_step *parse_complex(parser *p, bool is_relative)
{
    sm_css_step *steps = NULL;
    sm_css_combinator combinator = SM_CSS_DESCENDANT;
    sm_css_skip_space(&p->rest);
    if (is_relative)
        parse_combinator(p, &combinator);
    for (sm_css_step *step; (step = allocate(p, sizeof *step));) {
        step->combinator = combinator;
        DL_APPEND(steps, step);
        parse_compound(p, step);
        bool is_spaced = sm_css_skip_space(&p->rest);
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
        if (!take(p, ","))
            break;
    }
    return list;
}

sm_css_parsed sm_css_parse(sm_str text, sm_arena *arena)
{
    parser p = {.rest = text, .arena = arena};
    const sm_css_selector *list = parse_list(&p, false);
    if (p.rest.len && p.rest.ptr[0] != '@')
        fail_here(&p, "unexpected character");
    return (sm_css_parsed){p.problem ? NULL : list, p.problem, p.rest.ptr};
}
