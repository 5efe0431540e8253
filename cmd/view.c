#include <unistd.h>

#include "terminal.h"

#define FIELD(name) offsetof(sm_view_config, name)

// clang-format off
static const sm_option rows[] = {
    {.name = "output", .letter = 'o', .arg = "FILE", .kind = SM_OPTION_TEXT,
     .offset = FIELD(output), .flags = CLI_OUTPUT_FLAGS,
     .help = "Write to FILE instead of standard output"},
    {.name = "group-above", .arg = "N", .kind = SM_OPTION_LIMIT, .offset = FIELD(group_above),
     .flags = SM_OPTION_COMMON | SM_OPTION_POSITIVE,
     .help = "Group by folder if the crawl has more than N URLs"},
};
// clang-format on

static const sm_option_group view_options = SM_OPTION_GROUP("Map", rows);

static void set_defaults(cli_call *call)
{
    sm_view_config *config = call->args;
    config->group_above = SM_DEFAULT_GROUP_ABOVE;
}

static int run(cli_call *call)
{
    sm_view_config *config = call->args;
    config->progress = cli_index_progress(call);
    if (!call->operands.count)
        return cli_fail_usage(call, "name a crawl folder, such as data");
    if (!config->output && isatty(STDOUT_FILENO))
        return cli_fail_usage(call, "name the file to write, as in -o map.html");

    sm_error error;
    return sm_view(call->operands, config, &error) == SM_OK ? CLI_EXIT_DONE : cli_fail(&error);
}

const cli_command cli_view_command = {
    .name = "view",
    .operands = "CRAWL... -o FILE",
    .summary = "Draw a stored crawl as one offline page: map and report",
    .description = "Write an HTML file that needs no network. It shows the site as a folder tree "
                   "and as a link graph, beside the report's findings.",
    .examples = "sitemapper view data -o map.html\n",
    .groups = {{&view_options, 0}},
    .extensions = ".html .htm",
    .args_size = sizeof(sm_view_config),
    .set_defaults = set_defaults,
    .run = run,
};
