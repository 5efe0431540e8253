#include "signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/clock.h"
#include "outputs.h"

/* timeout(1) and make pass a signal to both the process and its group. That is one request. */
#define REPEAT_US (100 * SM_US_PER_MS)

static void (*stop_function)(void *context);
static void *stop_context;
static atomic_int caught;
static _Atomic int64_t caught_at_us;

static void on_signal(int number)
{
    int64_t now_us = sm_now_us();
    int64_t first_us = 0;
    if (atomic_compare_exchange_strong(&caught_at_us, &first_us, now_us)) {
        caught = number;
        stop_function(stop_context);
    } else if (now_us - first_us > REPEAT_US) {
        cli_report_drafts();
        _exit(CLI_EXIT_SIGNAL + number);
    }
}

static void end_process(int number)
{
    cli_report_drafts();
    signal(number, SIG_DFL);
    raise(number);
}

static void handle_with(void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void cli_init_signals(void)
{
    /* A closed pipe and a file size limit become errors of the write that meets them. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    /* A shell makes its background jobs ignore Ctrl-C. */
    bool is_background = signal(SIGINT, SIG_IGN) == SIG_IGN;
    handle_with(end_process);
    if (is_background)
        signal(SIGINT, SIG_IGN);
}

void cli_catch_signals(void (*stop)(void *context), void *context)
{
    stop_function = stop;
    stop_context = context;
    handle_with(on_signal);
}

void cli_release_signals(void)
{
    /* After a first signal the handler no longer calls `stop`, but must still ignore its repeat. */
    if (!caught)
        handle_with(end_process);
}

int cli_signal_exit_status(void)
{
    return caught ? CLI_EXIT_SIGNAL + caught : 0;
}
