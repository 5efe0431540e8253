#include "run.h"
#include "summary.h"
#include "terminal.h"

static bool has_output_option(const cli_call *call)
{
    for (size_t i = 0; i < sm_output_options.count; i++) {
        const char *field = (const char *)call->args + sm_output_options.options[i].offset;
        if (sm_config_was_given(&call->config, field))
            return true;
    }
    return false;
}

static void set_defaults(cli_call *call)
{
    call->config.dir = "data";
}

static int run(cli_call *call)
{
    sm_config *config = &call->config;
    sm_format_options *format = call->args;
    bool streams = has_output_option(call);
    bool needs_folder = config->resume || config->retry_failed || config->save;
    if (streams && !sm_config_was_given(config, &config->dir) && !needs_folder)
        config->dir = NULL;
    int exit_status = cli_complete_config(call);
    if (exit_status != CLI_EXIT_DONE)
        return exit_status;

    sm_writer writer = {0};
    if (streams) {
        format->sources = call->inputs;
        format->cacert = config->cacert;
        format->warn = cli_warn;
        format->warn_context = call;
        call->output = format->output ? format->output : "-";
        sm_error error;
        if (sm_format_writer_new(format, &writer, &error) != SM_OK)
            return cli_fail(&error);
    }
    sm_stats stats;
    exit_status = cli_run_crawl(call, writer, &stats);
    /* Resuming drops the records in doubt. A stream cannot take them back. */
    while (stats.ending == SM_END_STALE && !exit_status && !writer.ops && !config->redis) {
        cli_say(call, SM_LEVEL_NOTICE, "Asking again for the pages that were carried over.");
        config->resume = true;
        config->overwrite = false;
        exit_status = cli_run_crawl(call, writer, &stats);
    }
    cli_print_summary(call, &stats);
    return stats.ending == SM_END_STALE && !exit_status ? CLI_EXIT_FAILED : exit_status;
}

const cli_command cli_crawl_command = {
    .name = "crawl",
    .operands = "URL...",
    .summary = "Map a site (the default)",
    .description = "Crawl the sites of the start URLs, and write one JSON line for every page to "
                   "pages.jsonl in the crawl folder. With --format or -o the result is streamed "
                   "instead, and --dir keeps a folder as well.",
    .examples = "sitemapper example.com\n"
                "sitemapper https://example.com/docs/ --under /docs/ --rate 5 --dir docs\n"
                "sitemapper example.com --sitemap -o pages.csv\n"
                "sitemapper example.com --since data\n"
                "sitemapper --resume --dir docs\n",
    .groups = {{&sm_output_options, 0},
               CLI_ENGINE_GROUPS,
               {&sm_since_options, CLI_CONFIG},
               {&sm_audit_options, CLI_CONFIG},
               {&sm_content_options, CLI_CONFIG},
               {&sm_sharing_options, CLI_CONFIG}},
    .args_size = sizeof(sm_format_options),
    .set_defaults = set_defaults,
    .run = run,
};
