#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "help.h"
#include "signals.h"
#include "terminal.h"

static void prepare_process(void)
{
    cli_init_signals();

    /* Were standard error closed, the first file opened would take its place and its messages. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
    }

    struct rlimit descriptors;
    if (getrlimit(RLIMIT_NOFILE, &descriptors) == 0) {
        descriptors.rlim_cur = descriptors.rlim_max;
        setrlimit(RLIMIT_NOFILE, &descriptors);
    }
}

static bool is_one_of(const char *argument, const char *letter, const char *name)
{
    return strcmp(argument, letter) == 0 || strcmp(argument, name) == 0;
}

static const cli_command *unnamed_command(sm_list arguments)
{
    const cli_command *command = NULL;
    for (size_t i = 0; (command = cli_command_at(i)); i++) {
        if (command->matches && command->matches(arguments))
            return command;
    }
    return cli_command_at(0);
}

/* As in "sitemapper audit https://example.com", which names no host "audit". */
static bool is_word_before_url(sm_list arguments)
{
    const char *first = arguments.items[0];
    return arguments.count > 1 && first[0] != '-' && !strpbrk(first, "./:") &&
           strcmp(first, "localhost") != 0 && strncmp(arguments.items[1], "http", 4) == 0;
}

static int dispatch(sm_list arguments)
{
    if (arguments.count == 0) {
        cli_print_overview(stderr);
        return CLI_EXIT_USAGE;
    }
    const char *first = arguments.items[0];
    if (is_one_of(first, "-V", "--version")) {
        printf("sitemapper %s\n", sm_version());
        return CLI_EXIT_DONE;
    }
    if (is_one_of(first, "-h", "--help")) {
        cli_print_overview(stdout);
        return CLI_EXIT_DONE;
    }

    const cli_command *command = cli_command_named(first);
    if (command)
        return cli_command_run(command, (sm_list){arguments.items + 1, arguments.count - 1});
    if (cli_command_resembling(first) || is_word_before_url(arguments))
        return cli_fail_unknown_command(first);
    return cli_command_run(unnamed_command(arguments), arguments);
}

int main(int argc, char **argv)
{
    prepare_process();
    sm_list arguments = {(const char *const *)argv + 1, argc > 0 ? (size_t)argc - 1 : 0};
    return cli_finish_output(dispatch(arguments));
}
