/* Calendars whose "next" and "previous" never end. */
#ifndef SM_SCOPE_CALENDAR_H
#define SM_SCOPE_CALENDAR_H

#include "scope/step.h"
#include "scope/tally.h"

typedef struct sm_calendars {
    int this_year;
    sm_tally undated;  /* spares reading a page's URL again for each of its links */
    sm_tally trails;   /* by URL */
    sm_tally contents; /* the links and texts that each calendar has shown */
} sm_calendars;

/* False when memory ran out. Needs sm_calendars_deinit either way. */
bool sm_calendars_init(sm_calendars *calendars);
void sm_calendars_deinit(sm_calendars *calendars);

bool sm_calendars_ahead(sm_calendars *calendars, const sm_step *step);

#endif
