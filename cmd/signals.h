/* Ending on SIGINT and SIGTERM. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

/* From here on, either signal names any drafts and ends the process. */
void cli_init_signals(void);

/* The first signal calls `stop`, which must be safe in a handler. A second ends the process. */
void cli_catch_signals(void (*stop)(void *context), void *context);

/* Call before `context` goes away. Signals then end the process again. */
void cli_release_signals(void);

/* 130 or 143 once a signal was caught, else 0. */
int cli_signal_exit_status(void);

#endif
