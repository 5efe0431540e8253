#include "parse/css/filter.h"

#include "parse/css/value.h"

typedef struct needed_step {
    const sm_css_test *tests;
    sm_css_need need;
} needed_step;

void sm_css_filter_deinit(sm_css_filter *filter)
{
    sm_buf_deinit(&filter->steps);
}

static void add_step(sm_css_filter *filter, const sm_css_step *step)
{
    bool is_only_ancestor = step->next && step->next->combinator == SM_CSS_DESCENDANT;
    bool is_left_to_arguments = false;
    bool sees_siblings =
        step->combinator == SM_CSS_NEXT_SIBLING || step->combinator == SM_CSS_LATER_SIBLING;
    for (const sm_css_test *test = step->tests; test; test = test->next) {
        is_only_ancestor &= test->kind == SM_CSS_TYPE || test->kind == SM_CSS_ATTRIBUTE;
        is_left_to_arguments |= test->kind == SM_CSS_IS;
        sees_siblings |= test->kind == SM_CSS_POSITION;
        sm_css_filter_add(filter, test->arguments);
    }
    needed_step needed = {step->tests,
                          is_only_ancestor ? SM_CSS_NEEDED_AS_ANCESTOR : SM_CSS_NEEDED_WHOLE};
    if (!is_left_to_arguments)
        sm_buf_append(&filter->steps, &needed, sizeof needed);
    filter->needs_all |= sees_siblings || filter->steps.failed;
}

void sm_css_filter_add(sm_css_filter *filter, const sm_css_selector *list)
{
    for (; list; list = list->next) {
        for (const sm_css_step *step = list->steps; step; step = step->next)
            add_step(filter, step);
    }
}

static bool is_escaped(sm_str raw)
{
    for (size_t i = 0; i < raw.len; i++) {
        if (raw.ptr[i] == '&' || raw.ptr[i] == '\r' || !raw.ptr[i])
            return true;
    }
    return false;
}

static bool may_have(sm_str attributes, const sm_css_test *test)
{
    sm_str raw = sm_css_raw_value(attributes, test->name);
    return raw.ptr &&
           (!test->comparison || sm_css_value_passes(raw, test, true) || is_escaped(raw));
}

static bool may_match(const sm_css_test *test, sm_str name, sm_str attributes)
{
    for (; test; test = test->next) {
        if (test->kind == SM_CSS_TYPE && !sm_str_equal_nocase(name, test->name))
            return false;
        if (test->kind == SM_CSS_ATTRIBUTE && !may_have(attributes, test))
            return false;
    }
    return true;
}

sm_css_need sm_css_filter_need(const sm_css_filter *filter, sm_str name, sm_str attributes)
{
    const needed_step *steps = (const needed_step *)filter->steps.data;
    sm_css_need need = SM_CSS_NOT_NEEDED;
    for (size_t i = 0; i < filter->steps.len / sizeof *steps; i++) {
        if (steps[i].need > need && may_match(steps[i].tests, name, attributes))
            need = steps[i].need;
    }
    return need;
}
