/* Running the engine for a command: crawl, check and download all come through here. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "command.h"

/*
 * Completes the call's config, from the stored crawl on --resume and with the password that
 * --user lacks. Afterwards there is a start URL. Returns an exit status, and has reported why.
 */
int cli_complete_config(cli_call *call);

/* Just the password, for a run that needs no start URL. */
int cli_complete_login(cli_call *call);

/*
 * Crawls as the completed config says, with signals, messages and progress. Takes over `writer`,
 * which may be zeroed. Returns an exit status, and has reported any error.
 */
int cli_run_crawl(cli_call *call, sm_writer writer, sm_stats *stats);

#endif
