#include "scope/words.h"

bool sm_word_in(sm_str word, const char *const *list)
{
    if (word.len == 0)
        return false;
    char initial = sm_to_lower(word.ptr[0]);
    for (; *list; list++) {
        if (**list == initial && sm_str_equal_nocase(word, sm_str_of(*list)))
            return true;
    }
    return false;
}

sm_str sm_word_next(sm_str *rest)
{
    while (rest->len && !sm_is_alnum(rest->ptr[0]))
        *rest = sm_str_drop(*rest, rest->ptr[0] == '%' ? strlen("%2F") : 1);
    size_t len = 0;
    while (len < rest->len && sm_is_alnum(rest->ptr[len]) &&
           sm_is_digit(rest->ptr[len]) == sm_is_digit(rest->ptr[0]))
        len++;
    sm_str word = sm_str_take(*rest, len);
    *rest = sm_str_drop(*rest, len);
    return word;
}

bool sm_word_is_number(sm_str word)
{
    for (size_t i = 0; i < word.len; i++) {
        if (!sm_is_digit(word.ptr[i]))
            return false;
    }
    return word.len > 0;
}

int64_t sm_word_value(sm_str word)
{
    uint64_t value;
    return word.len <= 18 && sm_str_to_u64(word, &value) ? (int64_t)value : 0;
}

size_t sm_count_char(sm_str text, char c)
{
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += text.ptr[i] == c;
    return count;
}
