/* Paths whose segments recur, as when a server answers every path with the same relative links. */
#ifndef SM_SCOPE_RECURRENCE_H
#define SM_SCOPE_RECURRENCE_H

#include "scope/step.h"
#include "scope/tally.h"

/* By how much the commonest segment is too common. */
size_t sm_recurrence_excess(const sm_url *url);

/* `memo` spares reading a page's links again for each of them. */
bool sm_recurrence_ahead(sm_tally *memo, const sm_step *step);

/*
 * The path by which `link` leads down from `folder` (a URL without its final slash) to below
 * `page`; empty if it does not.
 */
sm_str sm_recurrence_descent(const sm_url *page, sm_str folder, sm_str link);

#endif
