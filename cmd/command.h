/*
 * A command is one file that defines a cli_command, and one line in commands.def. Parsing, help,
 * profiles, the manual and completions all follow from that.
 */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "sitemapper.h"

enum {
    CLI_EXIT_DONE = 0,
    CLI_EXIT_FOUND = 1, /* a broken link, a change, a file that failed */
    CLI_EXIT_USAGE = 2,
    CLI_EXIT_FAILED = 3,
    CLI_EXIT_SIGNAL = 128, /* plus the signal's number */
};

/* A group of options, and where the struct that it fills lies in the command's `args`. */
typedef struct cli_group {
    const sm_option_group *options;
    size_t offset; /* or CLI_CONFIG */
} cli_group;

#define CLI_CONFIG SIZE_MAX

/* The flags of a command's -o. */
#define CLI_OUTPUT_FLAGS (SM_OPTION_COMMON | SM_OPTION_PATH | SM_OPTION_OUTPUT)

/* What every command that runs the engine takes. Its operands become the start URLs. */
// clang-format off
#define CLI_ENGINE_GROUPS                                                                          \
    {&sm_start_options, CLI_CONFIG}, {&sm_folder_options, CLI_CONFIG},                             \
    {&sm_scope_options, CLI_CONFIG}, {&sm_identity_options, CLI_CONFIG},                           \
    {&sm_pace_options, CLI_CONFIG}, {&sm_access_options, CLI_CONFIG}
// clang-format on

enum {
    CLI_MAX_GROUPS = 16
};

typedef struct cli_call cli_call;

typedef struct cli_command {
    const char *name;
    const char *operands;                 /* as the usage line shows them */
    const char *summary;                  /* one phrase; NULL keeps the command out of lists */
    const char *description;              /* a paragraph, which help wraps; may be NULL */
    const char *examples;                 /* command lines, each ending in a newline; may be NULL */
    cli_group groups[CLI_MAX_GROUPS];     /* --config, --quiet, --verbose and --help are added */
    const sm_option_group *seldom_used;   /* a group that the short help leaves out */
    const char *extensions;               /* allowed for -o; NULL if the library checks them */
    const char *refreshable;              /* an input option whose file its own format replaces */
    size_t args_size;                     /* of the command's own struct, which starts zeroed */
    void (*set_defaults)(cli_call *call); /* before parsing; may be NULL */
    int (*run)(cli_call *call);           /* returns the exit status */
    bool (*matches)(sm_list arguments);   /* a command line without its name; may be NULL */
} cli_command;

/* One use of a command. */
struct cli_call {
    const cli_command *command;
    sm_config config;
    void *args;
    sm_list operands;   /* empty where they are start URLs */
    sm_list inputs;     /* the files and crawl folders that it reads */
    const char *output; /* a file that grows with the crawl, for progress; "-" is standard output */

    sm_list profiles;
    bool quiet;
    bool verbose;
    bool help;
    bool help_all;

    sm_option_binding bindings[CLI_MAX_GROUPS + 1];
    sm_options options;
};

#define CLI_COMMAND(name) extern const cli_command cli_##name##_command;
#include "commands.def"
#undef CLI_COMMAND

/* What every command takes. */
extern const sm_option_group cli_general_options;

/* In the order of commands.def; NULL past the last. */
const cli_command *cli_command_at(size_t index);

/* The same for those with a summary, which lists show. */
const cli_command *cli_listed_command_at(size_t index);

const cli_command *cli_command_named(const char *name);

/* Gives `call` the command's defaults. It must not move afterwards. */
void cli_call_init(cli_call *call, const cli_command *command);
void cli_call_deinit(cli_call *call);

/* Parses `arguments`, then shows help or runs the command. Returns the exit status. */
int cli_command_run(const cli_command *command, sm_list arguments);

bool cli_is_folder(const char *path);

#endif
