#include "parse/css/value.h"

#include "parse/html/tokenizer.h"

sm_str sm_css_raw_value(sm_str attributes, sm_str name)
{
    for (sm_str each, value;
         attributes.len && sm_tokenizer_attribute(&attributes, &each, &value);) {
        if (sm_str_equal_nocase(each, name))
            return value;
    }
    return SM_ABSENT;
}

static bool is_same(sm_str a, sm_str b, bool any_case)
{
    return any_case ? sm_str_equal_nocase(a, b) : sm_str_equal(a, b);
}

static bool has_word(sm_str list, sm_str word, bool any_case)
{
    while (list.len >= word.len) {
        size_t length = 0;
        while (length < list.len && !sm_is_space(list.ptr[length]))
            length++;
        if (is_same(sm_str_take(list, length), word, any_case))
            return true;
        list = sm_str_drop(list, length + 1);
    }
    return false;
}

static bool has_part(sm_str text, sm_str part, bool any_case)
{
    if (!any_case)
        return sm_str_contains(text, part);
    while (text.len >= part.len && !sm_str_starts_with_nocase(text, part))
        text = sm_str_drop(text, 1);
    return text.len >= part.len;
}

bool sm_css_value_passes(sm_str value, const sm_css_test *test, bool any_case)
{
    sm_str wanted = test->value;
    char comparison = test->comparison;
    if (value.len < wanted.len || (!wanted.len && comparison != '=' && comparison != '|'))
        return false;
    size_t excess = value.len - wanted.len;
    switch (comparison) {
    case '~':
        return has_word(value, wanted, any_case);
    case '*':
        return has_part(value, wanted, any_case);
    case '$':
        return is_same(sm_str_drop(value, excess), wanted, any_case);
    case '^':
        return is_same(sm_str_take(value, wanted.len), wanted, any_case);
    case '|':
        return (!excess || value.ptr[wanted.len] == '-') &&
               is_same(sm_str_take(value, wanted.len), wanted, any_case);
    default:
        return is_same(value, wanted, any_case);
    }
}
