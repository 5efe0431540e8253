/* A draft is the file that an output is written to before it takes the output's name. */
#ifndef SM_OUTPUT_DRAFT_H
#define SM_OUTPUT_DRAFT_H

#include <limits.h>

#include "sitemapper/core.h"

typedef struct sm_output_draft {
    char target[PATH_MAX]; /* the output's path, after symbolic links */
    char path[PATH_MAX];   /* "TARGET.partial", or else the first free "TARGET.partial-N" */
    bool replaces;         /* the target exists */
} sm_output_draft;

/*
 * Chooses the names, and changes nothing. False if `output` can only be written directly: a device,
 * a pipe, an open descriptor such as /dev/stdout, or a path that opening will refuse.
 */
bool sm_output_draft_plan(const char *output, sm_output_draft *draft);

/* Creates the file, with the owner and permissions of the target. Negative, with errno, if not. */
int sm_output_draft_create(const sm_output_draft *draft);

/* Gives the draft at `path` its name. Sets errno, and keeps the draft, on failure. */
bool sm_output_draft_commit(const char *path, const char *target);

#endif
