#include "help.h"

#include "base/suggest.h"
#include "describe.h"
#include "terminal.h"

enum {
    LINE_COLUMNS = 80,
    MEANING_COLUMN = 29,
    SHORT_LIST_OPTIONS = 20, /* up to this many are all shown */
};

/* Starts at `indent`, where the cursor already is. */
static void print_wrapped(FILE *out, sm_str text, int indent)
{
    int column = indent;
    while (text.ptr) {
        sm_str word = sm_str_cut(&text, ' ');
        if (column > indent && column + 1 + word.len > LINE_COLUMNS)
            column = fprintf(out, "\n%*s", indent, "") - 1;
        column += fprintf(out, "%s%.*s", column > indent ? " " : "", SM_STR_ARG(word));
    }
    fputc('\n', out);
}

static void print_heading(FILE *out, const char *title)
{
    fprintf(out, "\n%s%s:%s\n", cli_style_code(out, CLI_BOLD), title,
            cli_style_code(out, CLI_PLAIN));
}

static void print_option(FILE *out, const sm_option *option, const void *target)
{
    SM_SCOPED(sm_buf) text = {0};
    cli_add_option_usage(&text, option);
    int column = fprintf(out, "  %s%s", option->letter ? "" : "    ", sm_buf_text(&text));
    if (column + 2 > MEANING_COLUMN)
        column = fprintf(out, "\n") - 1;
    fprintf(out, "%*s", MEANING_COLUMN - column, "");

    sm_buf_reset(&text);
    cli_add_option_meaning(&text, option, target);
    print_wrapped(out, sm_buf_str(&text), MEANING_COLUMN);
}

static void print_group(FILE *out, const sm_option_binding *binding, bool common_only)
{
    for (size_t i = 0; i < binding->group->count; i++) {
        const sm_option *option = &binding->group->options[i];
        if (!common_only || (option->flags & SM_OPTION_COMMON))
            print_option(out, option, binding->target);
    }
}

/* Returns whether that was all of them. */
static bool print_options(FILE *out, const cli_command *command, bool all)
{
    SM_SCOPED(cli_call) call;
    cli_call_init(&call, command);
    all = all || !sm_options_at(&call.options, SHORT_LIST_OPTIONS);
    if (!all)
        print_heading(out, "Common options");
    for (size_t i = 0; i < call.options.binding_count; i++) {
        if (all)
            print_heading(out, call.bindings[i].group->title);
        if (all || call.bindings[i].group != command->seldom_used)
            print_group(out, &call.bindings[i], !all);
    }
    return all;
}

static void print_examples(FILE *out, const char *examples)
{
    if (examples)
        print_heading(out, "Examples");
    for (sm_str rest = sm_str_of(examples); rest.len;) {
        sm_str line = sm_str_cut(&rest, '\n');
        fprintf(out, "  %.*s\n", SM_STR_ARG(line));
    }
}

void cli_print_command_help(const cli_command *command, bool all)
{
    const char *description = command->description ? command->description : command->summary;
    printf("Usage: sitemapper %s [OPTION]... %s\n\n", command->name, command->operands);
    print_wrapped(stdout, sm_str_of(description), 0);
    print_examples(stdout, command->examples);
    if (!print_options(stdout, command, all))
        printf("\n'sitemapper %s --help-all' lists every option.\n", command->name);
}

void cli_print_overview(FILE *out)
{
    const cli_command *usual = cli_command_at(0);
    fprintf(out, "sitemapper - " CLI_TAGLINE "\n\n");
    fprintf(out, "Usage: sitemapper [%s] [OPTION]... %s\n", usual->name, usual->operands);
    fprintf(out, "       sitemapper COMMAND [OPTION]... [ARGUMENT]...\n");

    print_heading(out, "Commands");
    const cli_command *command = NULL;
    for (size_t i = 0; (command = cli_listed_command_at(i)); i++)
        fprintf(out, "  %-13s%s\n", command->name, command->summary);
    print_options(out, usual, false);
    fprintf(out, "\n'sitemapper --help-all' lists every option, 'sitemapper COMMAND --help' those\n"
                 "of another command, and 'sitemapper --version' shows the version.\n");
}

const char *cli_command_resembling(const char *word)
{
    if (word[0] == '-' || strpbrk(word, "./:"))
        return NULL;
    sm_suggestion suggestion = {.typed = sm_str_of(word)};
    const cli_command *command = NULL;
    for (size_t i = 0; (command = cli_listed_command_at(i)); i++)
        sm_suggestion_consider(&suggestion, command->name);
    return suggestion.best;
}

int cli_fail_unknown_command(const char *word)
{
    const char *meant = cli_command_resembling(word);
    sm_error error;
    if (meant)
        sm_fail(&error, SM_ERR_USAGE,
                "unknown command '%s'; did you mean '%s'? (For a host, write http://%s/)", word,
                meant, word);
    else
        sm_fail(
            &error, SM_ERR_USAGE,
            "unknown command; 'sitemapper --help' lists the commands, and options such as --audit");
    return cli_fail(&error);
}

static int run(cli_call *call)
{
    if (call->operands.count == 0) {
        cli_print_overview(stdout);
        return CLI_EXIT_DONE;
    }
    const cli_command *command = cli_command_named(call->operands.items[0]);
    if (!command)
        return cli_fail_unknown_command(call->operands.items[0]);
    cli_print_command_help(command, true);
    return CLI_EXIT_DONE;
}

const cli_command cli_help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "Show every option of a command",
    .run = run,
};
