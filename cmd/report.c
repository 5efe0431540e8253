#include "terminal.h"

typedef struct report_args {
    sm_report_config config;
    const char *format;
    bool json;
    bool csv;
} report_args;

static const char *format_name(size_t index)
{
    static const char *const names[] = {"text", "json", "csv", NULL};
    return names[index];
}

static const sm_option options[] = {
    {.name = "list",
     .arg = "NAME",
     .kind = SM_OPTION_TEXT,
     .offset = offsetof(report_args, config.list),
     .flags = SM_OPTION_COMMON,
     .help = "Show one list, in full",
     .choice = sm_report_list_name},
    {.name = "url",
     .arg = "URL",
     .kind = SM_OPTION_TEXT,
     .offset = offsetof(report_args, config.url),
     .flags = SM_OPTION_COMMON,
     .help = "Show what links to this URL or path, and the shortest way there"},
    {.name = "top",
     .arg = "N",
     .kind = SM_OPTION_LIMIT,
     .offset = offsetof(report_args, config.top),
     .flags = SM_OPTION_COMMON | SM_OPTION_POSITIVE,
     .help = "Show N rows of each list, or all with 'none'"},
    {.name = "json",
     .kind = SM_OPTION_FLAG,
     .offset = offsetof(report_args, json),
     .flags = SM_OPTION_COMMON,
     .help = "Write JSON"},
    {.name = "csv",
     .kind = SM_OPTION_FLAG,
     .offset = offsetof(report_args, csv),
     .flags = SM_OPTION_COMMON,
     .help = "Write the list that --list names as CSV"},
    {.name = "format",
     .arg = "NAME",
     .kind = SM_OPTION_TEXT,
     .offset = offsetof(report_args, format),
     .help = "Write this format, whatever the output's extension",
     .choice = format_name},
    {.name = "output",
     .letter = 'o',
     .arg = "FILE",
     .kind = SM_OPTION_TEXT,
     .offset = offsetof(report_args, config.output),
     .flags = SM_OPTION_COMMON | SM_OPTION_PATH,
     .help = "Write to FILE; .json and .csv pick the format"},
};

static const sm_option_group group = SM_OPTION_GROUP("Report", options);

static int run(cli_call *call)
{
    report_args *args = call->args;
    if (!call->operands.count)
        return cli_fail_usage(call, "name a crawl folder, such as data");
    if (args->json + args->csv + (args->format != NULL) > 1)
        return cli_fail_usage(call, "give only one of --json, --csv and --format");
    if (args->format) {
        args->json = strcmp(args->format, "json") == 0;
        args->csv = strcmp(args->format, "csv") == 0;
    } else if (!args->json && !args->csv) {
        if (cli_has_extension(args->config.output, ".html"))
            return cli_fail_usage(call, "'sitemapper view' writes the report as a web page");
        args->json = cli_has_extension(args->config.output, ".json");
        args->csv = cli_has_extension(args->config.output, ".csv");
    }
    if (args->json || args->csv)
        args->config.format = args->json ? SM_REPORT_JSON : SM_REPORT_CSV;
    args->config.warn = cli_warn;
    args->config.warn_context = call;

    sm_error error;
    if (sm_report(call->operands, &args->config, &error) != SM_OK)
        return cli_fail(&error);
    return CLI_EXIT_DONE;
}

const cli_command cli_report_command = {
    .name = "report",
    .operands = "CRAWL...",
    .summary = "Summarise a stored crawl",
    .description = "Finds broken links, redirect chains, orphans, title and canonical problems, "
                   "and ranks pages by links, clicks, time and size. Several folders count as one "
                   "crawl.",
    .examples = "sitemapper report data\n"
                "sitemapper report data --list broken -o broken.csv\n"
                "sitemapper report data --url /\n",
    .groups = {{&group, 0}},
    .args_size = sizeof(report_args),
    .run = run,
};
