#include "run.h"
#include "summary.h"
#include "terminal.h"
#include "units.h"

typedef struct check_args {
    sm_check_options options;
    bool json;
} check_args;

#define FIELD(name) offsetof(check_args, options.name)

// clang-format off
static const sm_option reach_rows[] = {
    {"fragments", .kind = SM_OPTION_FLAG, .offset = offsetof(sm_config, fragments),
     .flags = SM_OPTION_COMMON, .help = "Also verify that each #fragment has its anchor"},
    {"ignore", .arg = "REGEX", .kind = SM_OPTION_LIST, .offset = offsetof(sm_config, exclude),
     .flags = SM_OPTION_COMMON, .help = "Neither request nor report targets that match"},
};

static const sm_option check_rows[] = {
    {"offline", .kind = SM_OPTION_FLAG, .offset = FIELD(offline), .flags = SM_OPTION_COMMON,
     .help = "Leave other sites alone"},
    {"base-url", .arg = "URL", .kind = SM_OPTION_LIST, .offset = FIELD(base_urls),
     .flags = SM_OPTION_COMMON, .help = "The URL or path at which the folder will be served"},
    {"map", .arg = "FROM=TO", .kind = SM_OPTION_LIST, .offset = FIELD(maps),
     .flags = SM_OPTION_COMMON, .help = "Check links to the URL FROM against its preview at TO"},
    {"redirects", .arg = "FILE", .kind = SM_OPTION_TEXT, .offset = FIELD(redirects),
     .flags = SM_OPTION_COMMON | SM_OPTION_PATH,
     .help = "Verify a table of old and new URLs, in place of the site's links"},
    {"accept", .arg = "STATUSES", .kind = SM_OPTION_LIST, .offset = FIELD(accept),
     .flags = SM_OPTION_COMMON, .help = "Count these as fine, such as 403,500-599"},
    {"baseline", .arg = "FILE", .kind = SM_OPTION_LINES, .offset = FIELD(baseline),
     .flags = SM_OPTION_COMMON | SM_OPTION_PATH,
     .help = "Let the broken targets in FILE pass; --format baseline writes one"},
    {"json", .kind = SM_OPTION_FLAG, .offset = offsetof(check_args, json),
     .flags = SM_OPTION_COMMON, .help = "Write one JSON document"},
    {"format", .arg = "NAME", .kind = SM_OPTION_TEXT, .offset = FIELD(format),
     .flags = SM_OPTION_COMMON, .choice = sm_check_format_name,
     .help = "Write this format, whatever the output's extension"},
    {"output", 'o', "FILE", .kind = SM_OPTION_TEXT, .offset = FIELD(output),
     .flags = CLI_OUTPUT_FLAGS, .help = "Write to FILE, not to standard output"},
};
// clang-format on

static const sm_option_group reach_options = SM_OPTION_GROUP("What counts", reach_rows);
static const sm_option_group check_options = SM_OPTION_GROUP("Checking", check_rows);

static void say_totals(const cli_call *call, const sm_check_result *result)
{
    bool is_table = result->redirect_count && !result->why_incomplete;
    uint64_t count = is_table ? result->redirect_count : result->checked;
    SM_SCOPED(sm_buf) rest = {0};
    if (result->counts[SM_PROBLEM_KNOWN])
        sm_buf_printf(&rest, ", %s known from the baseline",
                      cli_count(result->counts[SM_PROBLEM_KNOWN]).text);
    if (result->unchecked)
        sm_buf_printf(&rest, "; %s more left %s", cli_count(result->unchecked).text,
                      result->why_incomplete ? "unchecked"
                                             : "out by --offline, --depth or a filter");
    size_t broken = result->counts[SM_PROBLEM_BROKEN];
    cli_say(call, SM_LEVEL_NOTICE, "%s%s %s%s checked: %s broken, %s unverified%s",
            result->why_incomplete ? "Only " : "", cli_count(count).text, is_table ? "row" : "URL",
            cli_plural(count),
            broken || !result->why_incomplete ? cli_count(broken).text : "none of them",
            cli_count(result->counts[SM_PROBLEM_UNVERIFIED]).text, sm_buf_text(&rest));
}

static int run_check(cli_call *call, sm_check *check)
{
    sm_stats stats;
    int exit_status = cli_run_crawl(call, sm_check_writer(check), &stats);
    const sm_check_result *result = sm_check_result_of(check);
    if (!result)
        return exit_status;

    /* A closed pipe does not change the exit status. */
    sm_error error;
    sm_status status = sm_check_write(check, &error);
    if (status != SM_OK && status != SM_ERR_CLOSED) {
        int failure = cli_fail(&error);
        exit_status = exit_status == CLI_EXIT_DONE ? failure : exit_status;
    }
    if (result->checked && stats.ending != SM_END_NO_START_PAGE)
        say_totals(call, result);
    for (size_t i = 0; i < result->note_count; i++)
        cli_say(call, SM_LEVEL_WARNING, "%.*s", SM_STR_ARG(result->notes[i]));
    if (stats.ending == SM_END_COMPLETE)
        cli_print_changes(call, &stats);
    if (stats.ending != SM_END_COMPLETE)
        cli_print_summary(call, &stats);
    else if (result->why_incomplete)
        cli_say(call, SM_LEVEL_NOTICE, "The check is incomplete: %s.", result->why_incomplete);
    if (exit_status != CLI_EXIT_DONE)
        return exit_status;
    if (result->why_incomplete)
        return CLI_EXIT_FAILED;
    return result->counts[SM_PROBLEM_BROKEN] ? CLI_EXIT_FOUND : CLI_EXIT_DONE;
}

static int run(cli_call *call)
{
    check_args *args = call->args;
    sm_check_options *options = &args->options;
    options->output = options->output ? options->output : "-";

    sm_error error;
    if (sm_check_configure(&call->config, options, &error) != SM_OK)
        return cli_fail(&error);
    int exit_status = cli_complete_config(call);
    if (exit_status != CLI_EXIT_DONE)
        return exit_status;
    sm_check *check;
    if (sm_check_new(&call->config, options, &check, &error) != SM_OK)
        return cli_fail(&error);
    exit_status = run_check(call, check);
    sm_check_free(check);
    return exit_status;
}

const cli_command cli_check_command = {
    .name = "check",
    .operands = "URL|FOLDER...",
    .summary = "Find broken links, assets and fragments",
    .description = "Crawl a site, or read a folder of HTML as a static host would serve it, and "
                   "verify every link and asset once. The exit status is 1 if any is broken. "
                   "What could not be verified is listed too, and does not count.",
    .examples = "sitemapper check example.com\n"
                "sitemapper check public --base-url https://example.com/docs/ --fragments\n"
                "sitemapper check public --offline --baseline known-links.txt -o links.xml\n"
                "sitemapper check --redirects moves.csv -o results.csv\n",
    .groups = {{&check_options, 0},
               {&reach_options, CLI_CONFIG},
               CLI_ENGINE_GROUPS,
               {&sm_since_options, CLI_CONFIG}},
    .seldom_used = &sm_folder_options,
    .extensions = ".json .csv .xml",
    .refreshable = "baseline",
    .args_size = sizeof(check_args),
    .run = run,
};
