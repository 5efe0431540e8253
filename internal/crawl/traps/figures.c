#include "crawl/traps/figures.h"

#include "scope/words.h"

sm_str sm_next_number(sm_str *rest)
{
    sm_str word = sm_word_next(rest);
    while (word.len && !sm_is_digit(word.ptr[0]))
        word = sm_word_next(rest);
    return word;
}

bool sm_has_number(sm_str text, int64_t value, int64_t margin)
{
    for (sm_str number; (number = sm_next_number(&text)).len;) {
        int64_t other = sm_word_value(number);
        if (other >= value - margin && other <= value + margin)
            return true;
    }
    return false;
}

bool sm_has_greater_number(sm_str text, sm_str other)
{
    int64_t difference = 0;
    while (!difference && text.len)
        difference = sm_word_value(sm_next_number(&text)) - sm_word_value(sm_next_number(&other));
    return difference > 0;
}

bool sm_could_be_date(sm_str number, bool is_alone)
{
    int64_t year = sm_word_value(sm_str_take(number, 4));
    int64_t month = sm_word_value(sm_str_take(sm_str_drop(number, 4), 2));
    return (sm_word_value(number) <= 60 && !is_alone) ||
           (number.len % 2 == 0 && sm_could_be_year(year) && month <= 12);
}

/* Whether `rest` begins with `separator` and a digit. */
static bool goes_on_after(sm_str rest, char separator)
{
    return rest.len > 1 && rest.ptr[0] == separator && sm_is_digit(rest.ptr[1]);
}

static bool has_year_or_time(sm_str line)
{
    for (sm_str number; (number = sm_next_number(&line)).len;) {
        if (sm_could_be_year(sm_word_value(number)) || goes_on_after(line, ':'))
            return true;
    }
    return false;
}

sm_figures sm_figures_read(sm_seen *seen, sm_str text, sm_str ignored)
{
    sm_figures figures = {0};
    while (text.len) {
        sm_str line = sm_str_cut(&text, '\n');
        if (has_year_or_time(line))
            continue;
        for (sm_str number; (number = sm_next_number(&line)).len;) {
            if (goes_on_after(line, '.') || goes_on_after(line, ',')) {
                number.len += 1 + sm_next_number(&line).len;
                figures.new_decimals += sm_seen_add(seen, sm_hash_in(SM_SEEN_DECIMAL, number));
            } else if (sm_has_number(ignored, sm_word_value(number), 0)) {
                continue;
            }
            figures.hash = sm_hash_in(figures.hash, number);
        }
    }
    return figures;
}
