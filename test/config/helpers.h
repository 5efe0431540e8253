/* Configs made from command lines, and shown as the JSON that crawl.json would hold. */
#ifndef TEST_CONFIG_HELPERS_H
#define TEST_CONFIG_HELPERS_H

#include "base/buf.h"
#include "sitemapper/options.h"

/* `line` has '|' between arguments. All of a config's options are known, and --config. */
sm_status parse_line(sm_config *config, const char *line, sm_error *error);

/* Checks the stored form of `config`; `want` has ' for ". */
void expect_settings(const sm_config *config, const char *want, const char *label);

/* Checks that a call failed as wrong usage, said `part`, and kept "hush" to itself. */
void expect_refusal(sm_status status, const sm_error *error, const char *part, const char *label);

void write_file(const char *name, sm_str content);

#endif
