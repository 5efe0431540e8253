/* Completion scripts, from the same rows as the help. */
#include "describe.h"
#include "terminal.h"

typedef struct shell {
    const char *name;
    void (*open)(void);
    void (*command)(const cli_call *call);
    const char *closing;
} shell;

static bool is_usual(const cli_command *command)
{
    return command == cli_command_at(0);
}

static void print_names(const char *separator, size_t from)
{
    const cli_command *command = NULL;
    for (size_t i = from; (command = cli_listed_command_at(i)); i++)
        printf("%s%s", i > from ? separator : "", command->name);
}

static void print_choices(const sm_option *option)
{
    SM_SCOPED(sm_buf) choices = {0};
    cli_add_option_choices(&choices, option, " ");
    fputs(sm_buf_text(&choices), stdout);
}

/* For use inside single quotes, with a backslash before each of `special`. */
static void print_quoted(const char *text, const char *special)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

/* bash */

static void open_bash(void)
{
    printf("_sitemapper() {\n"
           "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}\n"
           "    local command=%s words=\n"
           "    [[ $word == = ]] && word=\n"
           "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
           "    ((COMP_CWORD == 1)) && words='",
           cli_command_at(0)->name);
    print_names(" ", 0);
    fputs("'\n    case ${COMP_WORDS[1]} in ", stdout);
    print_names(" | ", 0);
    fputs(") command=${COMP_WORDS[1]} ;; esac\n    case $command in\n", stdout);
}

static void print_bash_value(const sm_option *option)
{
    fputs("        ", stdout);
    if (option->letter)
        printf("-%c | ", option->letter);
    printf("--%s) ", option->name);
    if (option->choice) {
        fputs("words='", stdout);
        print_choices(option);
        fputs("'", stdout);
    } else {
        fputs(option->flags & SM_OPTION_PATH ? "return" : "compopt +o default; return", stdout);
    }
    fputs(" ;;\n", stdout);
}

static void print_bash_command(const cli_call *call)
{
    const sm_option *option = NULL;
    printf("    %s)\n        case $before in\n", call->command->name);
    for (size_t i = 0; (option = sm_options_at(&call->options, i)); i++) {
        if (sm_option_needs_value(option))
            print_bash_value(option);
    }
    fputs("        *) [[ $word == -* ]] && words='", stdout);
    for (size_t i = 0; (option = sm_options_at(&call->options, i)); i++)
        printf("%s--%s", i ? " " : "", option->name);
    fputs("' ;;\n        esac ;;\n", stdout);
}

static const char bash_closing[] =
    "    esac\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
    "}\n"
    "complete -o default -F _sitemapper sitemapper\n";

/* zsh */

static void open_zsh(void)
{
    printf("#compdef sitemapper\n\nlocal command=%s\nlocal -a commands=(\n",
           cli_command_at(0)->name);
    const cli_command *command = NULL;
    for (size_t i = 0; (command = cli_listed_command_at(i)); i++) {
        printf("    '%s:", command->name);
        print_quoted(command->summary, "");
        fputs("'\n", stdout);
    }
    fputs(")\n"
          "if ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then\n"
          "    _describe command commands\n"
          "    return\n"
          "fi\n"
          "if ((${commands[(I)${(b)words[2]}:*]})); then\n"
          "    command=$words[2]\n"
          "    shift words\n"
          "    ((CURRENT--))\n"
          "fi\n"
          "case $command in\n",
          stdout);
}

/* What follows the option's name in a specification for _arguments. */
static void print_zsh_meaning(const sm_option *option)
{
    putchar('[');
    print_quoted(option->help, "[]\\");
    putchar(']');
    if (option->arg) {
        fputs(option->flags & SM_OPTION_BARE ? "::" : ":", stdout);
        print_quoted(option->arg, ":");
        putchar(':');
    }
    if (option->choice) {
        putchar('(');
        print_choices(option);
        putchar(')');
    } else if (option->arg) {
        fputs(option->flags & SM_OPTION_PATH ? "_files" : " ", stdout);
    }
    fputs("' \\\n", stdout);
}

static void print_zsh_command(const cli_call *call)
{
    printf("%s)\n    _arguments -s -S \\\n", call->command->name);
    const sm_option *option = NULL;
    for (size_t i = 0; (option = sm_options_at(&call->options, i)); i++) {
        const char *joint = option->flags & SM_OPTION_BARE ? "=-" : "=";
        printf("        '*--%s%s", option->name, option->arg ? joint : "");
        print_zsh_meaning(option);
        if (option->letter) {
            printf("        '*-%c%s", option->letter, sm_option_needs_value(option) ? "+" : "");
            print_zsh_meaning(option);
        }
    }
    fputs("        '*:argument:_files' ;;\n", stdout);
}

/* fish */

static void open_fish(void)
{
    const cli_command *command = NULL;
    for (size_t i = 0; (command = cli_listed_command_at(i)); i++) {
        printf("complete -c sitemapper -n __fish_use_subcommand -f -a %s -d '", command->name);
        print_quoted(command->summary, "\\");
        fputs("'\n", stdout);
    }
}

static void print_fish_option(const cli_command *command, const sm_option *option)
{
    if (is_usual(command)) {
        fputs("complete -c sitemapper -n 'not __fish_seen_subcommand_from ", stdout);
        print_names(" ", 1);
    } else {
        printf("complete -c sitemapper -n '__fish_seen_subcommand_from %s", command->name);
    }
    printf("' -l %s", option->name);
    if (option->letter)
        printf(" -s %c", option->letter);
    if (sm_option_needs_value(option))
        fputs(option->flags & SM_OPTION_PATH ? " -rF" : " -x", stdout);
    if (option->choice) {
        fputs(" -a '", stdout);
        print_choices(option);
        putchar('\'');
    }
    fputs(" -d '", stdout);
    print_quoted(option->help, "\\");
    fputs("'\n", stdout);
}

static void print_fish_command(const cli_call *call)
{
    const sm_option *option = NULL;
    for (size_t i = 0; (option = sm_options_at(&call->options, i)); i++)
        print_fish_option(call->command, option);
}

static const shell shells[] = {
    {"bash", open_bash, print_bash_command, bash_closing},
    {"zsh", open_zsh, print_zsh_command, "esac\n"},
    {"fish", open_fish, print_fish_command, ""},
};

static void print_script(const shell *dialect)
{
    dialect->open();
    const cli_command *command = NULL;
    for (size_t i = 0; (command = cli_listed_command_at(i)); i++) {
        SM_SCOPED(cli_call) call;
        cli_call_init(&call, command);
        dialect->command(&call);
    }
    fputs(dialect->closing, stdout);
}

static int run(cli_call *call)
{
    for (size_t i = 0; i < SM_COUNT(shells) && call->operands.count == 1; i++) {
        if (strcmp(call->operands.items[0], shells[i].name) == 0) {
            print_script(&shells[i]);
            return CLI_EXIT_DONE;
        }
    }
    return cli_fail_usage(call, "name one shell: bash, zsh or fish");
}

const cli_command cli_completions_command = {
    .name = "completions",
    .operands = "bash|zsh|fish",
    .description = "Write the script that completes commands and options in a shell.",
    .examples = "source <(sitemapper completions bash)\n",
    .run = run,
};
