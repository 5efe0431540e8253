/* Keeps outputs off stored crawls. */
#ifndef SM_OUTPUT_GUARD_H
#define SM_OUTPUT_GUARD_H

#include "sitemapper/core.h"

/* NULL and "-" are. */
bool sm_output_is_stdout(const char *path);

/* The refusal of sm_output_open, for a file that is opened later or made in another way. */
sm_status sm_output_guard(const char *path, sm_list sources, sm_error *error);

#endif
