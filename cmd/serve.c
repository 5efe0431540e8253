#include "sitemapper/serve.h"

#include "signals.h"
#include "terminal.h"

// clang-format off
static const sm_option rows[] = {
    {.name = "port", .arg = "N", .kind = SM_OPTION_COUNT,
     .offset = offsetof(sm_server_config, port), .flags = SM_OPTION_COMMON,
     .help = "Listen on this port instead of a free one"},
};
// clang-format on

static const sm_option_group serve_options = SM_OPTION_GROUP("Server", rows);

static void stop(void *server)
{
    sm_server_stop(server);
}

static int run(cli_call *call)
{
    sm_server_config *config = call->args;
    if (call->operands.count != 1)
        return cli_fail_usage(call, "name one crawl folder, such as data");
    config->progress = cli_index_progress(call);

    sm_server *server;
    sm_error error;
    if (sm_server_new(call->operands.items[0], config, &server, &error) != SM_OK)
        return cli_fail(&error);
    cli_catch_signals(stop, server);
    puts(sm_server_url(server));
    int exit_status = cli_finish_output(CLI_EXIT_DONE);
    if (exit_status == CLI_EXIT_DONE) {
        cli_say(call, SM_LEVEL_NOTICE, "Open that address in a browser. Ctrl-C stops the server.");
        if (sm_server_run(server, &error) != SM_OK)
            exit_status = cli_fail(&error);
    }
    cli_release_signals();
    sm_server_free(server);
    return exit_status;
}

const cli_command cli_serve_command = {
    .name = "serve",
    .operands = "CRAWL",
    .summary = "Explore a crawl of any size in a browser",
    .description = "Serve the page that view writes, with every URL and link of the crawl, which "
                   "may still be running. It prints an address that works on this machine alone.",
    .examples = "sitemapper serve data\n",
    .groups = {{&serve_options, 0}},
    .args_size = sizeof(sm_server_config),
    .run = run,
};
