/* The manual page, from the same rows as the help. */
#include <ctype.h>

#include "describe.h"
#include "help.h"

static const char option_syntax[] =
    ".TP\nValues\n\\-\\-depth 3, \\-\\-depth=3 or \\-d3. An optional one (\\-\\-sitemap=URL), or "
    "one "
    "that begins with \\-\\-, needs the =.\n"
    ".TP\nSwitches\n\\-\\-compress, \\-\\-no\\-compress or \\-\\-compress=false.\n"
    ".TP\nLists\nRepeat the option.\n"
    ".TP\nTimes\nSeconds, or 250ms, 2m, 1h.\n"
    ".TP\nSizes\nBytes, or 500k, 2M, 1G, in powers of 1024.\n"
    ".TP\nNo limit\n\\-\\-depth none, \\-\\-max\\-pages none, \\-\\-rate 0, \\-\\-bandwidth 0.\n";

static const char closing_sections[] =
    ".SH EXIT STATUS\n"
    ".TP\n0\nDone, also when pages had errors or a limit cut the crawl.\n"
    ".TP\n1\nA check found something broken, a report met \\-\\-fail\\-on, a diff found a change, "
    "or a download failed.\n"
    ".TP\n2\nWrong usage, or the folder already holds a crawl.\n"
    ".TP\n3\nCould not run or finish, or a check was cut short.\n"
    ".TP\n130, 143\nStopped cleanly by SIGINT or SIGTERM.\n"
    ".SH FILES\n"
    "A crawl folder, which is what CRAWL, OLD and NEW name, holds:\n"
    ".TP\n.B pages.jsonl, pages.jsonl.zst\nOne JSON line for each URL requested.\n"
    ".TP\n.B skipped.jsonl\nThe internal URLs that were found and not requested, and why.\n"
    ".TP\n.B seeds.jsonl\nThe start URLs and the entries of sitemaps.\n"
    ".TP\n.B crawl.json\nSettings, counters and how the crawl ended.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B SITEMAPPER_PASSWORD\nThe password for \\-\\-user NAME.\n"
    ".TP\n.B http_proxy, https_proxy, all_proxy, no_proxy\nProxies, unless \\-\\-proxy is given.\n"
    ".TP\n.B NO_COLOR\nTurns colours off.\n"
    ".TP\n.B TMPDIR\nWhere a crawl without a folder keeps its temporary files.\n";

/* Escapes each line, so that roff takes none for a command. */
static void print_text(sm_str text)
{
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == '.' && (i == 0 || text.ptr[i - 1] == '\n'))
            fputs("\\&", stdout);
        if (c == '\\')
            fputs("\\e", stdout);
        else if (c == '-')
            fputs("\\-", stdout);
        else if (c == '\'')
            fputs("\\(aq", stdout);
        else
            putchar(c);
    }
    if (!sm_str_ends_with(text, SM_STR("\n")))
        putchar('\n');
}

static void print_group(const sm_option_binding *binding)
{
    SM_SCOPED(sm_buf) text = {0};
    for (size_t i = 0; i < binding->group->count; i++) {
        const sm_option *option = &binding->group->options[i];
        fputs(".TP\n.B\n", stdout);
        sm_buf_reset(&text);
        cli_add_option_usage(&text, option);
        print_text(sm_buf_str(&text));
        sm_buf_reset(&text);
        cli_add_option_meaning(&text, option, binding->target);
        print_text(sm_buf_str(&text));
    }
}

static const cli_command *first_command_with(const sm_option_group *group)
{
    const cli_command *command = NULL;
    for (size_t i = 0; (command = cli_listed_command_at(i)); i++) {
        for (size_t j = 0; j < CLI_MAX_GROUPS; j++) {
            if (command->groups[j].options == group)
                return command;
        }
    }
    return NULL;
}

static void print_options(const cli_command *command)
{
    SM_SCOPED(cli_call) call;
    cli_call_init(&call, command);
    for (size_t i = 0; i < call.options.binding_count; i++) {
        const sm_option_group *group = call.bindings[i].group;
        const cli_command *first = first_command_with(group);
        if (first == command) {
            printf(".SS %s\n", group->title);
            print_group(&call.bindings[i]);
        } else if (first) {
            printf(".SS %s\nAs for\n.BR \"sitemapper %s\" .\n", group->title, first->name);
        }
    }
}

static void print_command(const cli_command *command)
{
    fputs(".SH SITEMAPPER ", stdout);
    for (const char *c = command->name; *c; c++)
        putchar(toupper((unsigned char)*c));
    putchar('\n');
    print_text(sm_str_of(command->description ? command->description : command->summary));
    if (command->examples) {
        fputs(".PP\n.RS 4\n.EX\n", stdout);
        print_text(sm_str_of(command->examples));
        fputs(".EE\n.RE\n", stdout);
    }
    print_options(command);
}

static void print_rules(void)
{
    fputs(".SH AUDIT RULES\nEach is a list of\n.BR \"sitemapper report\" .\n", stdout);
    sm_audit_rule rule;
    for (size_t i = 0; sm_report_rule(i, &rule); i++) {
        fputs(".TP\n.B\n", stdout);
        print_text(sm_str_of(rule.name));
        printf("(%s)\n", sm_severity_name(rule.severity));
        print_text(sm_str_of(rule.meaning));
        print_text(sm_str_of(rule.remedy));
    }
}

static int run(cli_call *call)
{
    fputs(".TH SITEMAPPER 1 \"\" \"sitemapper " SM_VERSION "\" \"User Commands\"\n"
          ".nh\n.ad l\n"
          ".SH NAME\nsitemapper \\- " CLI_TAGLINE "\n"
          ".SH SYNOPSIS\n.nf\n",
          stdout);
    const cli_command *command = NULL;
    for (size_t i = 0; (command = cli_listed_command_at(i)); i++)
        printf("\\fBsitemapper\\fR %s\\fB%s\\fR%s [OPTION]... %s\n", i ? "" : "[", command->name,
               i ? "" : "]", command->operands);
    printf(".fi\n.SH OPTIONS\n%s.PP\nEvery command takes these.\n", option_syntax);
    print_group(&(sm_option_binding){&cli_general_options, call});
    for (size_t i = 0; (command = cli_listed_command_at(i)); i++)
        print_command(command);
    print_rules();
    fputs(closing_sections, stdout);
    return CLI_EXIT_DONE;
}

const cli_command cli_manual_command = {
    .name = "manual",
    .operands = "",
    .description = "Write the manual page, as roff.",
    .examples = "sitemapper manual | man -l -\n",
    .run = run,
};
