/*
 * URLs that only recombine what earlier ones held. Each family of them has a budget, which URLs
 * that bring something new never touch.
 */
#ifndef SM_SCOPE_FAMILIES_H
#define SM_SCOPE_FAMILIES_H

#include "scope/step.h"
#include "scope/tally.h"

typedef struct sm_families {
    sm_tally terms;
    sm_tally orderings;
    sm_tally accounts; /* apart, so that a large catalogue cannot crowd them out */
} sm_families;

/* False when memory ran out. Needs sm_families_deinit either way. */
bool sm_families_init(sm_families *families);
void sm_families_deinit(sm_families *families);

/* SM_TRAP_FILTERS, SM_TRAP_ORDERINGS, SM_TRAP_DEEP or none. */
sm_trap_kind sm_families_count(sm_families *families, const sm_url *url);

/* For a URL among the recurring names of a folder tree: whether its site has had its share. */
bool sm_families_count_in_tree(sm_families *families, const sm_url *url);

#endif
