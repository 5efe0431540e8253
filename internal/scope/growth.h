/* URLs that get longer with every step. */
#ifndef SM_SCOPE_GROWTH_H
#define SM_SCOPE_GROWTH_H

#include "scope/step.h"

/* SM_TRAP_DEEP, SM_TRAP_NESTED, SM_TRAP_GROWING or none. */
sm_trap_kind sm_growth_ahead(const sm_step *step);

/* The one stretch of `longer` that `shorter` lacks; absent if they differ in another way. */
sm_str sm_growth_insertion(sm_str shorter, sm_str longer);

#endif
