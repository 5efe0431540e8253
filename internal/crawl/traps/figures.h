/* The numbers in a page's text. Prices and measurements are content; dates are not. */
#ifndef SM_TRAPS_FIGURES_H
#define SM_TRAPS_FIGURES_H

#include "crawl/traps/seen.h"

typedef struct sm_figures {
    uint64_t hash;       /* zero if there are none */
    size_t new_decimals; /* numbers such as 1.25 that `seen` did not have */
} sm_figures;

/* Leaves out each line with a year or a time of day, and the numbers that `ignored` has. */
sm_figures sm_figures_read(sm_seen *seen, sm_str text, sm_str ignored);

/* Takes the next run of digits from a URL or a title; empty at the end. */
sm_str sm_next_number(sm_str *rest);

/* Whether a number in `text` differs from `value` by at most `margin`. */
bool sm_has_number(sm_str text, int64_t value, int64_t margin);

/* Whether the first number in which two texts differ is greater in `text`. */
bool sm_has_greater_number(sm_str text, sm_str other);

/* A year, perhaps with its month and day; or a small number that does not stand alone. */
bool sm_could_be_date(sm_str number, bool is_alone);

static inline bool sm_could_be_year(int64_t value)
{
    return value >= 1800 && value <= 2200;
}

#endif
