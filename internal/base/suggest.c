#include "base/suggest.h"

enum {
    MAX_NAME_BYTES = 40,
    MIN_PART_BYTES = 3,
    PART_DISTANCE = 2,
};

/* Insertions, deletions, substitutions and swaps of neighbours, ignoring case. */
static size_t edit_distance(sm_str a, sm_str b)
{
    size_t cost[MAX_NAME_BYTES + 1][MAX_NAME_BYTES + 1];
    for (size_t i = 0; i <= a.len; i++) {
        for (size_t j = 0; j <= b.len; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            char x = sm_to_lower(a.ptr[i - 1]);
            char y = sm_to_lower(b.ptr[j - 1]);
            size_t best = SM_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = SM_MIN(best, cost[i - 1][j - 1] + (x != y));
            if (i > 1 && j > 1 && x == sm_to_lower(b.ptr[j - 2]) && y == sm_to_lower(a.ptr[i - 2]))
                best = SM_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a.len][b.len];
}

static bool is_part_of(sm_str part, sm_str whole)
{
    return part.len >= MIN_PART_BYTES &&
           (sm_str_starts_with(whole, part) || sm_str_ends_with(whole, part));
}

void sm_suggestion_consider(sm_suggestion *suggestion, const char *name)
{
    sm_str typed = suggestion->typed;
    sm_str known = sm_str_of(name);
    if (typed.len > MAX_NAME_BYTES || known.len > MAX_NAME_BYTES)
        return;

    size_t distance = edit_distance(typed, known);
    if (is_part_of(typed, known) || is_part_of(known, typed))
        distance = SM_MIN(distance, PART_DISTANCE);
    else if (distance > typed.len / 3)
        return;

    if (!suggestion->best || distance < suggestion->distance) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}
