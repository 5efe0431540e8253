/* Keeps outputs off stored crawls, and off the files that a run reads. */
#ifndef SM_OUTPUT_GUARD_H
#define SM_OUTPUT_GUARD_H

#include "sitemapper/core.h"

/* True of NULL and "-". */
bool sm_output_is_stdout(const char *path);

/*
 * Refuses, as SM_ERR_USAGE, an output that is a file of any stored crawl, or by any name one of
 * `sources`: the files and crawl folders being read, where "-" is standard input.
 */
sm_status sm_output_guard(const char *path, sm_list sources, sm_error *error);

#endif
