/* From what a search found to the files to take, the failures, and what is left out. */
#ifndef SM_SEARCH_CHOOSE_H
#define SM_SEARCH_CHOOSE_H

#include "download/mirror/failures.h"
#include "download/plan/plan.h"
#include "download/search/omissions.h"
#include "download/search/search.h"

/* Fills the three lists. The plan's paths may still clash. */
sm_status sm_search_choose(sm_search *search, sm_plan *plan, sm_failures *failures,
                           sm_omissions *omissions, sm_error *error);

/* Whether every start URL may be a file's, and got an HTTP error. */
bool sm_search_was_refused_files(const sm_search *search);

#endif
