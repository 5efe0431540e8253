/* Users' PCRE2 patterns. A compiled one is shared; each thread brings its own match data. */
#ifndef SM_BASE_REGEX_H
#define SM_BASE_REGEX_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "sitemapper/core.h"

/* A bad pattern is SM_ERR_USAGE, with a message that names `option` and the place. */
sm_status sm_regex_compile(sm_str pattern, uint32_t flags, const char *option, pcre2_code **out,
                           sm_error *error);

bool sm_regex_matches(const pcre2_code *code, sm_str text, pcre2_match_data *match);

#endif
