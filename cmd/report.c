#include "terminal.h"

typedef struct report_args {
    sm_report_config config;
    const char *format;
    const char *fail_on;
    bool json;
    bool csv;
} report_args;

static const char *format_name(size_t index)
{
    static const char *const names[] = {
        [SM_REPORT_TEXT] = "text", [SM_REPORT_JSON] = "json", [SM_REPORT_CSV] = "csv", NULL};
    return names[index];
}

static const char *severity_name(size_t index)
{
    return index < SM_SEVERITY_ERROR ? sm_severity_name(SM_SEVERITY_ERROR - index) : NULL;
}

#define FIELD(name) offsetof(report_args, name)

// clang-format off
static const sm_option rows[] = {
    {.name = "list", .arg = "NAME", .kind = SM_OPTION_TEXT, .offset = FIELD(config.list),
     .flags = SM_OPTION_COMMON, .choice = sm_report_list_name,
     .help = "Show one list, in full"},
    {.name = "url", .arg = "URL", .kind = SM_OPTION_TEXT, .offset = FIELD(config.url),
     .flags = SM_OPTION_COMMON,
     .help = "Show what links to this URL or path, and the shortest way there"},
    {.name = "top", .arg = "N", .kind = SM_OPTION_LIMIT, .offset = FIELD(config.top),
     .flags = SM_OPTION_COMMON | SM_OPTION_POSITIVE,
     .help = "Show N rows of each list, or all with 'none'"},
    {.name = "fail-on", .arg = "SEVERITY", .kind = SM_OPTION_TEXT, .offset = FIELD(fail_on),
     .flags = SM_OPTION_COMMON, .choice = severity_name,
     .help = "Exit with 1 if there is a finding this grave or worse"},
    {.name = "json", .offset = FIELD(json), .flags = SM_OPTION_COMMON,
     .help = "Write JSON"},
    {.name = "csv", .offset = FIELD(csv), .flags = SM_OPTION_COMMON,
     .help = "Write the list that --list names as CSV"},
    {.name = "format", .arg = "NAME", .kind = SM_OPTION_TEXT, .offset = FIELD(format),
     .choice = format_name,
     .help = "Write this format, whatever the output's extension"},
    {.name = "output", .letter = 'o', .arg = "FILE", .kind = SM_OPTION_TEXT,
     .offset = FIELD(config.output), .flags = CLI_OUTPUT_FLAGS,
     .help = "Write to FILE; .json and .csv pick the format"},
};
// clang-format on

static const sm_option_group report_options = SM_OPTION_GROUP("Report", rows);

static int judge(const sm_report_result *result, const char *fail_on)
{
    for (sm_severity severity = result->worst; severity > SM_SEVERITY_NONE; severity--) {
        if (strcmp(fail_on, sm_severity_name(severity)) == 0)
            return CLI_EXIT_FOUND;
    }
    if (result->ending == SM_END_COMPLETE || result->ending == SM_END_UNKNOWN)
        return CLI_EXIT_DONE;
    sm_error error;
    sm_fail(&error, SM_ERR_NO_SITE, "--fail-on cannot pass a crawl that is incomplete: %s",
            sm_why_incomplete(result->ending));
    return cli_fail(&error);
}

static int run(cli_call *call)
{
    report_args *args = call->args;
    if (!call->operands.count)
        return cli_fail_usage(call, "name a crawl folder, such as data");
    for (sm_report_format format = 0; args->format && format_name(format); format++) {
        if (strcmp(args->format, format_name(format)) == 0)
            args->config.format = format;
    }
    args->config.warn = cli_warn;
    args->config.warn_context = call;
    args->config.progress = cli_index_progress(call);

    sm_report_result result = {0};
    args->config.result = args->fail_on ? &result : NULL;
    sm_error error;
    if (sm_report(call->operands, &args->config, &error) != SM_OK)
        return cli_fail(&error);
    return args->fail_on ? judge(&result, args->fail_on) : CLI_EXIT_DONE;
}

const cli_command cli_report_command = {
    .name = "report",
    .operands = "CRAWL...",
    .summary = "Audit a stored crawl",
    .description = "List what to fix first in links, indexing and content, and rank pages by "
                   "links, clicks, time and size. A crawl made with --audit shows the most. "
                   "Several folders count as one crawl.",
    .examples = "sitemapper report data\n"
                "sitemapper report data --list broken -o broken.csv\n"
                "sitemapper report data --url /\n",
    .groups = {{&report_options, 0}},
    .extensions = ".json .csv",
    .args_size = sizeof(report_args),
    .run = run,
};
