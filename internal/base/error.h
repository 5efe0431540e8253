/* Shorthands for the commonest failures. sm_fail itself is public. */
#ifndef SM_BASE_ERROR_H
#define SM_BASE_ERROR_H

#include "sitemapper/core.h"

static inline sm_status sm_fail_memory(sm_error *error)
{
    sm_fail(error, SM_ERR_MEMORY, "out of memory");
    return SM_ERR_MEMORY;
}

/* Returns the status of a failure that was kept, and copies it unless that is SM_OK. */
static inline sm_status sm_fail_again(const sm_error *kept, sm_error *error)
{
    if (kept->status != SM_OK && error)
        *error = *kept;
    return kept->status;
}

/* "cannot VERB SUBJECT: cause", from errno. A broken pipe gives SM_ERR_CLOSED. */
sm_status sm_fail_errno(sm_error *error, const char *verb, const char *subject);

#endif
