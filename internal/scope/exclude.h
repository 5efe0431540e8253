/* The --exclude rule that keeps a crawl out of a trap. */
#ifndef SM_SCOPE_EXCLUDE_H
#define SM_SCOPE_EXCLUDE_H

#include "scope/step.h"

/*
 * Appends a pattern that matches the step's target, and may stand between single quotes in a shell.
 * The step has a page unless the trap is one of a family.
 */
void sm_exclude_add_rule(sm_buf *rule, sm_trap_kind kind, const sm_step *step);

#endif
