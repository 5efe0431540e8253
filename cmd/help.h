/* Help on the program and its commands. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <stdio.h>

#include "command.h"

#define CLI_TAGLINE "map a website: one JSON line for every page, with its links"

/* The commands, and the common options of the one that needs no name. */
void cli_print_overview(FILE *out);

/* Without `all`, a long list of options is cut down to the common ones. */
void cli_print_command_help(const cli_command *command, bool all);

/* The command that `word` is probably a typo for, or NULL. A URL resembles none. */
const char *cli_command_resembling(const char *word);

/* Reports it, with any suggestion, and returns the exit status. */
int cli_fail_unknown_command(const char *word);

#endif
