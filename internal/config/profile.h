/* Profiles: a YAML mapping, and so also a JSON object, from option names to values. */
#ifndef SM_CONFIG_PROFILE_H
#define SM_CONFIG_PROFILE_H

#include "sitemapper/options.h"

/* Sets what nothing has set yet. Any fault is SM_ERR_USAGE, with the file's name and the line. */
sm_status sm_profile_read(const sm_options *options, const char *path, sm_error *error);

/* The same for UTF-8 text; `name` is for messages. */
sm_status sm_profile_parse(const sm_options *options, const char *name, sm_str text,
                           sm_error *error);

#endif
