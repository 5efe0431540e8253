#include "terminal.h"

typedef struct diff_args {
    bool json;
    bool all;
    sm_list maps;
    const char *format;
    const char *output;
} diff_args;

static const char *format_name(size_t index)
{
    static const char *const names[] = {"text", "json", NULL};
    return names[index];
}

static const sm_option rows[] = {
    {"json", .kind = SM_OPTION_FLAG, .offset = offsetof(diff_args, json), .flags = SM_OPTION_COMMON,
     .help = "Write one JSON document"},
    {"all", .kind = SM_OPTION_FLAG, .offset = offsetof(diff_args, all), .flags = SM_OPTION_COMMON,
     .help = "List every page in the text, also where many share a change"},
    {"map", .arg = "FROM=TO", .kind = SM_OPTION_LIST, .offset = offsetof(diff_args, maps),
     .flags = SM_OPTION_COMMON, .help = "Read a host or URL prefix of one crawl as the other's"},
    {"format", .arg = "NAME", .kind = SM_OPTION_TEXT, .offset = offsetof(diff_args, format),
     .choice = format_name, .help = "Write this format, whatever the output's extension"},
    {"output", 'o', "FILE", .kind = SM_OPTION_TEXT, .offset = offsetof(diff_args, output),
     .flags = CLI_OUTPUT_FLAGS, .help = "Write to FILE; .json picks that format"},
};

static const sm_option_group diff_options = SM_OPTION_GROUP("Output", rows);

static int run(cli_call *call)
{
    diff_args *args = call->args;
    if (call->operands.count != SM_DIFF_SIDE_COUNT)
        return cli_fail_usage(call, "name two crawls: the old one, then the new one");
    bool json = args->format && strcmp(args->format, "json") == 0;

    sm_diff *diff;
    sm_error error;
    const char *const *crawls = call->operands.items;
    if (sm_diff_new_mapped(crawls[SM_DIFF_OLD], crawls[SM_DIFF_NEW], args->maps,
                           cli_index_progress(call), &diff, &error) != SM_OK)
        return cli_fail(&error);
    sm_status status = json        ? sm_diff_write_json(diff, args->output, &error)
                       : args->all ? sm_diff_write_text(diff, args->output, &error)
                                   : sm_diff_write_summary(diff, args->output, &error);
    for (size_t i = 0; !json && sm_diff_note(diff, i); i++)
        cli_say(call, SM_LEVEL_NOTICE, "%s", sm_diff_note(diff, i));
    bool changed = !sm_diff_is_empty(diff);
    if (!changed && !json && status == SM_OK)
        cli_say(call, SM_LEVEL_NOTICE, "no changes%s",
                sm_diff_note(diff, 0) ? " in what was compared" : "");
    cli_warn_if_incomplete(call, crawls[SM_DIFF_OLD], sm_diff_stats(diff, SM_DIFF_OLD),
                           "pages that it did not reach show as added");
    cli_warn_if_incomplete(call, crawls[SM_DIFF_NEW], sm_diff_stats(diff, SM_DIFF_NEW),
                           "pages that it did not reach show as removed");
    sm_diff_free(diff);

    /* A closed pipe does not change the exit status. */
    if (status != SM_OK && status != SM_ERR_CLOSED)
        return cli_fail(&error);
    return changed ? CLI_EXIT_FOUND : CLI_EXIT_DONE;
}

const cli_command cli_diff_command = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "Show what changed between two crawls",
    .description = "List the pages that became or ceased to be indexable, those added or removed, "
                   "changes of status, content, title and the like, and newly broken links. The "
                   "exit status is 1 if there are any.",
    .examples = "sitemapper diff last-week data\n"
                "sitemapper diff last-week data --json\n"
                "sitemapper diff live staging --map example.com/blog=localhost:8080\n",
    .groups = {{&diff_options, 0}},
    .extensions = ".json",
    .args_size = sizeof(diff_args),
    .run = run,
};
