/* The command line of gocrawl, so that scripts written for it work unchanged. */
#include "base/file.h"
#include "outputs.h"
#include "run.h"
#include "summary.h"
#include "terminal.h"

typedef struct gocrawl_args {
    const char *dir;
    int64_t workers;
} gocrawl_args;

// clang-format off
static const sm_option rows[] = {
    {.name = "dir", .arg = "DIR", .kind = SM_OPTION_TEXT, .offset = offsetof(gocrawl_args, dir),
     .flags = CLI_OUTPUT_FLAGS,
     .help = "Write pages.jsonl in this folder"},
    {.name = "workers", .arg = "N", .kind = SM_OPTION_COUNT,
     .offset = offsetof(gocrawl_args, workers), .flags = SM_OPTION_COMMON | SM_OPTION_POSITIVE,
     .help = "The same as --concurrency"},
};
// clang-format on

static const sm_option_group gocrawl_options = SM_OPTION_GROUP("gocrawl", rows);

static bool mentions(sm_list arguments, sm_str option)
{
    for (size_t i = 0; i < arguments.count; i++) {
        sm_str argument = sm_str_of(arguments.items[i]);
        if (sm_str_equal(sm_str_cut(&argument, '='), option))
            return true;
    }
    return false;
}

/* Go takes one dash or two, but --url alone is also an option of crawl. */
static bool matches(sm_list arguments)
{
    return mentions(arguments, SM_STR("-url")) ||
           (mentions(arguments, SM_STR("--url")) && mentions(arguments, SM_STR("--workers")));
}

static void set_defaults(cli_call *call)
{
    ((gocrawl_args *)call->args)->dir = "data";
}

static int crawl_into(cli_call *call, const char *dir, const char *path)
{
    sm_format_options format = {.format = "gocrawl", .output = path};
    sm_writer writer;
    sm_error error;
    if (sm_file_make_dirs(dir, &error) != SM_OK ||
        sm_format_writer_new(&format, &writer, &error) != SM_OK)
        return cli_fail(&error);

    call->output = path;
    sm_stats stats;
    int exit_status = cli_run_crawl(call, writer, &stats);
    cli_print_summary(call, &stats);
    return exit_status;
}

static int run(cli_call *call)
{
    const gocrawl_args *args = call->args;
    if (args->workers)
        call->config.concurrency = args->workers;
    int exit_status = cli_complete_config(call);
    if (exit_status != CLI_EXIT_DONE)
        return exit_status;

    SM_SCOPED(sm_buf) path = {0};
    sm_buf_printf(&path, "%s/pages.jsonl", args->dir);
    exit_status = cli_check_output(call, sm_buf_text(&path));
    return exit_status == CLI_EXIT_DONE ? crawl_into(call, args->dir, sm_buf_text(&path))
                                        : exit_status;
}

const cli_command cli_gocrawl_command = {
    .name = "gocrawl",
    .operands = "-url=URL",
    .description = "Crawl as gocrawl does: write pages.jsonl in its format, replacing that of an "
                   "earlier run. The command's name may be left out.",
    .examples = "sitemapper -url=https://example.com -workers=10 -dir=out\n",
    .groups = {{&gocrawl_options, 0},
               {&sm_start_options, CLI_CONFIG},
               {&sm_scope_options, CLI_CONFIG},
               {&sm_identity_options, CLI_CONFIG},
               {&sm_pace_options, CLI_CONFIG},
               {&sm_access_options, CLI_CONFIG}},
    .args_size = sizeof(gocrawl_args),
    .set_defaults = set_defaults,
    .run = run,
    .matches = matches,
};
