/* One setting as JSON. */
#ifndef SM_CONFIG_JSON_H
#define SM_CONFIG_JSON_H

#include "base/buf.h"
#include "sitemapper/options.h"

/* With `mark_secrets`, a value that holds one is {"secret": LABEL}; else it is just the label. */
void sm_setting_add_json(const sm_option *option, const sm_config *config, bool mark_secrets,
                         sm_buf *out);

#endif
