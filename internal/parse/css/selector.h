/* CSS selectors as lists of steps, each a combinator and the tests of one compound selector. */
#ifndef SM_CSS_SELECTOR_H
#define SM_CSS_SELECTOR_H

#include "base/arena.h"

typedef struct sm_css_selector sm_css_selector;

typedef enum sm_css_test_kind {
    SM_CSS_TYPE,
    SM_CSS_ATTRIBUTE, /* also classes and ids */
    SM_CSS_POSITION,
    SM_CSS_ROOT,
    SM_CSS_EMPTY,
    SM_CSS_IS,
    SM_CSS_NOT,
    SM_CSS_HAS,
} sm_css_test_kind;

typedef enum sm_css_case {
    SM_CSS_EXACT_CASE,
    SM_CSS_ANY_CASE,
    SM_CSS_ANY_CASE_IN_HTML,   /* but not on SVG and MathML elements */
    SM_CSS_ANY_CASE_IN_QUIRKS, /* as classes and ids are */
} sm_css_case;

/* Where among its siblings an element is: at step * n + offset, for some n from 0 up. */
typedef struct sm_css_position {
    int64_t step;
    int64_t offset;
    bool from_end;
    bool of_type;
} sm_css_position;

typedef struct sm_css_test {
    sm_css_test_kind kind;
    sm_str name; /* of a type or an attribute */
    sm_str value;
    char comparison; /* the first character of the operator, or 0 for mere presence */
    sm_css_case value_case;
    sm_css_position position;
    sm_css_selector *arguments; /* of a position: the siblings that count, or NULL for all */
    struct sm_css_test *next;
} sm_css_test;

typedef enum sm_css_combinator {
    SM_CSS_DESCENDANT,
    SM_CSS_CHILD,
    SM_CSS_NEXT_SIBLING,
    SM_CSS_LATER_SIBLING,
} sm_css_combinator;

typedef struct sm_css_step {
    sm_css_combinator combinator; /* to the step before; a first step's counts only in :has */
    sm_css_test *tests;
    struct sm_css_step *prev; /* as in utlist: the first step's is the last */
    struct sm_css_step *next;
} sm_css_step;

struct sm_css_selector {
    sm_css_step *steps;
    sm_css_selector *next; /* after a comma */
};

typedef struct sm_css_parsed {
    const sm_css_selector *selector;
    const char *problem; /* NULL if there is none */
    const char *end;     /* where parsing stopped: at the problem, an '@' or the end of the text */
} sm_css_parsed;

/* Parses a selector list into `arena`, whose `failed` the caller must check. */
sm_css_parsed sm_css_parse(sm_str text, sm_arena *arena);

#endif
