/* Talking to the user, on standard error. Control characters in messages are masked. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <stdio.h>

#include "base/buf.h"
#include "command.h"

#define CLI_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

typedef enum cli_style {
    CLI_PLAIN,
    CLI_BOLD,
    CLI_RED,
    CLI_YELLOW,
} cli_style;

/* The escape sequence that starts `style`, or "" where `stream` takes no colours. */
const char *cli_style_code(FILE *stream, cli_style style);

/* One line. Details need --verbose, and --quiet leaves only warnings. */
void cli_say(const cli_call *call, sm_level level, const char *format, ...) CLI_PRINTF(3);

/* The same as a callback for the library, whose context is the call. */
void cli_warn(void *call, const char *message);

/* For a stored crawl called `name`: says why it lacks pages, if it does, and the `consequence`. */
void cli_warn_if_incomplete(const cli_call *call, const char *name, const sm_stats *stats,
                            const char *consequence);

/* Reports `error`, unless it is a closed pipe, and returns the exit status that it calls for. */
int cli_fail(const sm_error *error);

/* Reports wrong usage with a pointer to the help, and returns CLI_EXIT_USAGE. */
int cli_fail_usage(const cli_call *call, const char *format, ...) CLI_PRINTF(2);

/* Flushes standard output. Returns `exit_status`, or what a failed write calls for. */
int cli_finish_output(int exit_status);

/*
 * Redraws the live line, cut to the terminal's width; after a signal it says so instead. Does
 * nothing off a terminal or if quiet.
 */
void cli_show_progress(const cli_call *call, const char *format, ...) CLI_PRINTF(2);
void cli_clear_progress(void);

/* Shows on that line how far an index has come. */
sm_progress cli_index_progress(cli_call *call);

/* Whether there is someone to ask: standard input and standard error are terminals. */
bool cli_is_interactive(void);

/* Replaces `answer` with a line that the user types. False at the end of input. */
bool cli_ask(const char *question, sm_buf *answer);

/* The same without echo, on the controlling terminal. False also when there is none. */
bool cli_ask_secret(const char *question, sm_buf *answer);

#endif
