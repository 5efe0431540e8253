/* The numbers that options take, read the same way in every locale. */
#ifndef SM_CONFIG_NUMBER_H
#define SM_CONFIG_NUMBER_H

#include "base/buf.h"
#include "sitemapper/options.h"

/* Whether the field is a number at all, and if so which type. */
bool sm_option_is_integer(const sm_option *option);
bool sm_option_is_real(const sm_option *option);

/* Sets `field`, and leaves it alone on failure. */
sm_status sm_number_parse(const sm_option *option, sm_str text, void *field, sm_error *error);

/* Refuses a field that is outside the option's range. */
sm_status sm_number_check(const sm_option *option, const void *field, sm_error *error);

/* As JSON, which sm_number_parse reads too. */
void sm_number_add(const sm_option *option, const void *field, sm_buf *out);

#endif
