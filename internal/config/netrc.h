/*
 * netrc files. libcurl reads them too, but anew for each request, not for a given user name, and
 * not as Windows editors save them.
 */
#ifndef SM_CONFIG_NETRC_H
#define SM_CONFIG_NETRC_H

#include <limits.h>

#include "base/buf.h"
#include "sitemapper/config.h"

/* The file that the config asks for, or NULL. */
const char *sm_netrc_path(const sm_config *config, char room[PATH_MAX]);

/* Appends the text of the netrc file that `config` asks for, if any. */
sm_status sm_netrc_read(const sm_config *config, sm_buf *text, sm_error *error);

/* Sets `login` to "name:password" for `host`. A `name` that is not absent picks among entries. */
bool sm_netrc_find(sm_str text, sm_str host, sm_str name, sm_buf *login);

#endif
