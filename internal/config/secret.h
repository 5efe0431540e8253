/* Telling the secret part of an option's value from its label, which may be stored and shown. */
#ifndef SM_CONFIG_SECRET_H
#define SM_CONFIG_SECRET_H

#include "base/buf.h"
#include "sitemapper/options.h"

static inline bool sm_secret_is_possible(const sm_option *option)
{
    return option->flags & (SM_OPTION_SECRET | SM_OPTION_URL | SM_OPTION_SERVER | SM_OPTION_HEADER);
}

/* Appends `value` without its secret part, and says whether it had one. */
bool sm_secret_strip(const sm_option *option, sm_str value, sm_buf *label);

/* The reverse. For a URL, `secret` is NAME:PASSWORD as a person types it. */
void sm_secret_restore(const sm_option *option, sm_str label, sm_str secret, sm_buf *value);

/* Names the missing part, as in "the value of the header Cookie". */
void sm_secret_describe(const sm_option *option, sm_str label, sm_buf *out);

#endif
