/* The files that a command writes. None may be an input, and a draft left behind is reported. */
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "command.h"

/*
 * Sets the --format of a command with `extensions` from a flag such as --json, or from an output
 * such as a.json. Refuses an extension that promises another. Returns an exit status.
 */
int cli_choose_format(cli_call *call);

/*
 * Lists the call's `inputs`, and refuses an output option that names one. Call it again when the
 * config has changed. Returns an exit status, and has reported why.
 */
int cli_check_outputs(cli_call *call);

/* The same for an output that no option names. */
int cli_check_output(cli_call *call, const char *path);

/* The file that takes what is written to the output `path` just now. */
const char *cli_output_in_progress(const char *path);

/* Names each draft that did not become its output. Safe in a signal handler. */
void cli_report_drafts(void);

#endif
