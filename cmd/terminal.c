#include "terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "base/error.h"
#include "base/utf8.h"
#include "signals.h"

#define ERASE_TO_END "\033[K"

enum {
    USUAL_COLUMNS = 80
};

static bool progress_is_shown; /* guarded by the lock of stderr */

static bool takes_escape_codes(FILE *stream)
{
    const char *term = getenv("TERM");
    return isatty(fileno(stream)) && !(term && strcmp(term, "dumb") == 0);
}

const char *cli_style_code(FILE *stream, cli_style style)
{
    static const char *const codes[] = {
        [CLI_PLAIN] = "\033[0m",
        [CLI_BOLD] = "\033[1m",
        [CLI_RED] = "\033[31m",
        [CLI_YELLOW] = "\033[33m",
    };
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && takes_escape_codes(stream) ? codes[style] : "";
}

void cli_clear_progress(void)
{
    flockfile(stderr);
    if (progress_is_shown)
        fputs("\r" ERASE_TO_END, stderr);
    progress_is_shown = false;
    funlockfile(stderr);
}

__attribute__((format(printf, 3, 0))) static void print_line(cli_style style, const char *label,
                                                             const char *format, va_list args)
{
    SM_SCOPED(sm_buf) text = {0};
    sm_buf_vprintf(&text, format, args);
    sm_utf8_mask_controls(text.data, text.len);

    flockfile(stderr);
    cli_clear_progress();
    fprintf(stderr, "%s%s%s%s\n", cli_style_code(stderr, style), label,
            cli_style_code(stderr, CLI_PLAIN), sm_buf_text(&text));
    funlockfile(stderr);
}

void cli_say(const cli_call *call, sm_level level, const char *format, ...)
{
    bool is_warning = level == SM_LEVEL_WARNING;
    if ((call->quiet && !is_warning) || (level == SM_LEVEL_DETAIL && !call->verbose))
        return;
    va_list args;
    va_start(args, format);
    print_line(CLI_YELLOW, is_warning ? "warning: " : "", format, args);
    va_end(args);
}

CLI_PRINTF(1) static void print_error(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_line(CLI_RED, "sitemapper: ", format, args);
    va_end(args);
}

void cli_warn(void *call, const char *message)
{
    cli_say(call, SM_LEVEL_WARNING, "%s", message);
}

void cli_warn_if_incomplete(const cli_call *call, const char *name, const sm_stats *stats,
                            const char *consequence)
{
    if (sm_stats_are_complete(stats))
        return;
    cli_say(call, SM_LEVEL_WARNING, "%s %s incomplete (%s): %s", name,
            stats->ending == SM_END_UNKNOWN ? "may be" : "is", sm_why_incomplete(stats->ending),
            consequence);
}

int cli_fail(const sm_error *error)
{
    if (error->status == SM_ERR_CLOSED)
        return CLI_EXIT_DONE;
    print_error("%s", error->message);
    return error->status == SM_ERR_USAGE ? CLI_EXIT_USAGE : CLI_EXIT_FAILED;
}

int cli_fail_usage(const cli_call *call, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_line(CLI_RED, "sitemapper: ", format, args);
    va_end(args);
    fprintf(stderr, "See 'sitemapper %s --help'.\n", call->command->name);
    return CLI_EXIT_USAGE;
}

int cli_finish_output(int exit_status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return exit_status;
    sm_error error;
    bool closed = sm_fail_errno(&error, "write", "standard output") == SM_ERR_CLOSED;
    clearerr(stdout);
    return closed ? exit_status : cli_fail(&error);
}

/* One column short of the width, as some terminals wrap on reaching the last. */
static sm_str fit_to_terminal(sm_str line)
{
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    size_t columns = size.ws_col ? size.ws_col : USUAL_COLUMNS;
    sm_str rest = line;
    for (size_t used = 1; used < columns && rest.len; used++)
        sm_utf8_next(&rest);
    return sm_str_take(line, line.len - rest.len);
}

void cli_show_progress(const cli_call *call, const char *format, ...)
{
    if (call->quiet || !takes_escape_codes(stderr))
        return;
    SM_SCOPED(sm_buf) text = {0};
    va_list args;
    va_start(args, format);
    if (cli_signal_exit_status())
        sm_buf_add_text(&text, "Stopping; press Ctrl-C again to end at once");
    else
        sm_buf_vprintf(&text, format, args);
    va_end(args);
    sm_utf8_mask_controls(text.data, text.len);
    sm_str line = fit_to_terminal(sm_buf_str(&text));

    flockfile(stderr);
    fprintf(stderr, "\r%.*s" ERASE_TO_END, SM_STR_ARG(line));
    progress_is_shown = true;
    funlockfile(stderr);
}

static void show_indexing(void *call, uint64_t done_bytes, uint64_t total_bytes)
{
    if (total_bytes)
        cli_show_progress(call, "Indexing  %u%%", (unsigned)(100 * done_bytes / total_bytes));
    else
        cli_clear_progress();
}

sm_progress cli_index_progress(cli_call *call)
{
    return (sm_progress){show_indexing, call};
}

bool cli_is_interactive(void)
{
    return isatty(STDIN_FILENO) && isatty(STDERR_FILENO);
}

/* Reads up to a newline or `also`, and returns which of them came; EOF at the end of input. */
static int read_answer(int fd, const char *question, char also, sm_buf *answer)
{
    cli_clear_progress();
    fputs(question, stderr);
    sm_buf_reset(answer);
    char c = 0;
    while (read(fd, &c, 1) == 1) {
        if (c == '\n' || c == also)
            return c;
        sm_buf_add_char(answer, c);
    }
    return EOF;
}

bool cli_ask(const char *question, sm_buf *answer)
{
    return read_answer(STDIN_FILENO, question, '\n', answer) != EOF && !answer->failed;
}

static bool read_without_echo(int fd, const char *question, sm_buf *answer)
{
    struct termios usual;
    if (tcgetattr(fd, &usual) != 0)
        return false;
    /* Ctrl-C ends the line instead of the process, so that echo is turned on again first. */
    struct termios hidden = usual;
    hidden.c_lflag &= ~(tcflag_t)(ECHO | ISIG);
    hidden.c_cc[VEOL] = usual.c_cc[VINTR];
    if (tcsetattr(fd, TCSANOW, &hidden) != 0)
        return false;

    int end = read_answer(fd, question, (char)usual.c_cc[VINTR], answer);
    tcsetattr(fd, TCSANOW, &usual);
    fputc('\n', stderr);
    if (end != '\n' && end != EOF)
        raise(SIGINT);
    return end == '\n' && !answer->failed;
}

bool cli_ask_secret(const char *question, sm_buf *answer)
{
    int fd = isatty(STDERR_FILENO) ? open("/dev/tty", O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return false;
    bool answered = read_without_echo(fd, question, answer);
    close(fd);
    return answered;
}
