/* An option in words, for the help and the manual. */
#ifndef CLI_DESCRIBE_H
#define CLI_DESCRIBE_H

#include "base/buf.h"
#include "command.h"

/* "-c, --concurrency N" */
void cli_add_option_usage(sm_buf *out, const sm_option *option);

/* Its help, with its choices and the default that `target`, its group's struct, holds. */
void cli_add_option_meaning(sm_buf *out, const sm_option *option, const void *target);

void cli_add_option_choices(sm_buf *out, const sm_option *option, const char *separator);

#endif
