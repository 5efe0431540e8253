/* Gives files whose URLs have no name the one that the server suggests. */
#ifndef SM_PLAN_NAMING_H
#define SM_PLAN_NAMING_H

#include "download/mirror/destination.h"
#include "download/mirror/heads.h"
#include "download/plan/plan.h"

/* Afterwards no path of the plan is provisional, and none clash. */
sm_status sm_plan_name_files(sm_plan *plan, const sm_heads *heads, const sm_destination *dest,
                             sm_error *error);

#endif
