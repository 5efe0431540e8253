/* An output's extension promises a format, so one that would get another is refused. */
#ifndef SM_OUTPUT_EXTENSION_H
#define SM_OUTPUT_EXTENSION_H

#include "sitemapper/core.h"

/* `extensions` have their dots, and spaces between them. Letter case does not count. */
bool sm_has_extension(const char *path, const char *extensions);

/*
 * Refuses, as SM_ERR_USAGE, a compressed file, and the extension of a well-known format unless it
 * is among `own`. With NULL for `own`, as when --format is given, any format's extension will do.
 * `format_name`, which may be NULL, gives the choices for the message.
 */
sm_status sm_check_extension(const char *path, const char *own, const char *(*format_name)(size_t),
                             sm_error *error);

#endif
