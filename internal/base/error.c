#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/credentials.h"
#include "base/utf8.h"

sm_error *sm_error_new(void)
{
    return calloc(1, sizeof(sm_error));
}

void sm_error_free(sm_error *error)
{
    free(error);
}

const char *sm_error_message(const sm_error *error)
{
    return error ? error->message : "out of memory";
}

sm_status sm_fail(sm_error *error, sm_status status, const char *format, ...)
{
    if (!error)
        return status;

    /* Formatted apart, so that the old message may be an argument. */
    sm_error fresh = {.status = status};
    va_list args;
    va_start(args, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, args);
    va_end(args);
    /* Messages repeat what was typed, and a URL may be given to the wrong option. */
    sm_credentials_hide(fresh.message);
    sm_utf8_mask_controls(fresh.message, strlen(fresh.message));
    *error = fresh;
    return status;
}

sm_status sm_fail_errno(sm_error *error, const char *verb, const char *subject)
{
    sm_status status = errno == EPIPE ? SM_ERR_CLOSED : SM_ERR_IO;
    char room[128];
    const char *cause = strerror_r(errno, room, sizeof room);
    return sm_fail(error, status, "cannot %s %s: %s", verb, subject, cause);
}
