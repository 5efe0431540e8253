/* Keeps outputs off stored crawls. */
#ifndef SM_OUTPUT_GUARD_H
#define SM_OUTPUT_GUARD_H

#include "sitemapper/core.h"

/* The refusal of sm_output_open, for outputs that something else opens. NULL is stdout. */
sm_status sm_output_guard(const char *path, sm_list sources, sm_error *error);

#endif
