#include "command.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "help.h"
#include "outputs.h"
#include "terminal.h"

#define FIELD(name) offsetof(cli_call, name)

// clang-format off
static const sm_option general_rows[] = {
    {.name = "config", .arg = "FILE", .kind = SM_OPTION_PROFILE, .offset = FIELD(profiles),
     .flags = SM_OPTION_COMMON | SM_OPTION_PATH,
     .help = "Read options from a YAML or JSON profile"},
    {.name = "quiet", .letter = 'q', .offset = FIELD(quiet), .flags = SM_OPTION_COMMON,
     .help = "Print only warnings and errors"},
    {.name = "verbose", .letter = 'v', .offset = FIELD(verbose),
     .help = "Print details as well"},
    {.name = "help", .letter = 'h', .offset = FIELD(help),
     .help = "Show the common options"},
    {.name = "help-all", .offset = FIELD(help_all),
     .help = "Show all options"},
};
// clang-format on

const sm_option_group cli_general_options = SM_OPTION_GROUP("General", general_rows);

static const cli_command *const commands[] = {
#define CLI_COMMAND(name) &cli_##name##_command,
#include "commands.def"
#undef CLI_COMMAND
};

const cli_command *cli_command_at(size_t index)
{
    return index < SM_COUNT(commands) ? commands[index] : NULL;
}

const cli_command *cli_listed_command_at(size_t index)
{
    const cli_command *command = cli_command_at(index);
    return command && command->summary ? command : NULL;
}

const cli_command *cli_command_named(const char *name)
{
    for (size_t i = 0; i < SM_COUNT(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    }
    return NULL;
}

void cli_call_init(cli_call *call, const cli_command *command)
{
    *call = (cli_call){.command = command, .args = calloc(1, command->args_size + 1)};
    if (!call->args)
        exit(cli_fail(&(sm_error){SM_ERR_MEMORY, "out of memory"}));
    sm_config_init(&call->config);

    size_t count = 0;
    for (; count < CLI_MAX_GROUPS && command->groups[count].options; count++) {
        const cli_group *group = &command->groups[count];
        void *target = &call->config;
        if (group->offset != CLI_CONFIG)
            target = (char *)call->args + group->offset;
        call->bindings[count] = (sm_option_binding){group->options, target};
    }
    call->bindings[count++] = (sm_option_binding){&cli_general_options, call};
    call->options = (sm_options){&call->config, call->bindings, count};
    if (command->set_defaults)
        command->set_defaults(call);
}

void cli_call_deinit(cli_call *call)
{
    sm_config_deinit(&call->config);
    free(call->args);
}

static int run(cli_call *call)
{
    int exit_status = cli_check_outputs(call);
    if (exit_status == CLI_EXIT_DONE)
        exit_status = cli_choose_format(call);
    return exit_status == CLI_EXIT_DONE ? call->command->run(call) : exit_status;
}

int cli_command_run(const cli_command *command, sm_list arguments)
{
    cli_call call;
    cli_call_init(&call, command);
    sm_error error;

    int exit_status = CLI_EXIT_DONE;
    sm_status status = sm_options_parse(&call.options, arguments, &call.operands, &error);
    if (status == SM_ERR_USAGE)
        exit_status = cli_fail_usage(&call, "%s", error.message);
    else if (status != SM_OK)
        exit_status = cli_fail(&error);
    else if (call.help || call.help_all)
        cli_print_command_help(command, call.help_all);
    else
        exit_status = run(&call);
    cli_report_drafts();
    cli_call_deinit(&call);
    return exit_status;
}

bool cli_is_folder(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}
