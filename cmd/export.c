#include <unistd.h>

#include "export/formats.h"
#include "store/output/output.h"
#include "terminal.h"

static const sm_option tls_rows[] = {
    {"cacert", .arg = "FILE", .kind = SM_OPTION_TEXT, .offset = offsetof(sm_format_options, cacert),
     .flags = SM_OPTION_PATH, .help = "couchdb: trust the certificate authorities in FILE"},
};

static const sm_option_group tls_options = SM_OPTION_GROUP("Access", tls_rows);

/* As in "sitemapper export data pages.csv". */
static const char *misplaced_output(sm_list operands)
{
    const char *last = operands.items[operands.count - 1];
    bool names_a_file = sm_str_extension(sm_str_of(last)).len && !strchr(last, ':');
    return operands.count > 1 && names_a_file && access(last, F_OK) != 0 ? last : NULL;
}

static int run(cli_call *call)
{
    if (!call->operands.count)
        return cli_fail_usage(call, "name the crawl to export, such as data");

    sm_format_options *options = call->args;
    const char *output = options->output ? NULL : misplaced_output(call->operands);
    if (output)
        return cli_fail_usage(call, "there is no crawl named %s; to write that file, give -o",
                              output);
    options->sources = call->inputs;
    options->crawls = call->operands;
    options->warn = cli_warn;
    options->warn_context = call;
    options->progress = cli_index_progress(call);
    sm_stats stats;
    sm_error error;
    sm_status status = sm_export(options, &stats, &error);
    if (status == SM_OK)
        status = sm_check_stored_crawl(&stats, &error);
    if (status != SM_OK)
        return cli_fail(&error);
    cli_warn_if_incomplete(call, "the crawl", &stats, "pages may be missing");
    return CLI_EXIT_DONE;
}

const cli_command cli_export_command = {
    .name = "export",
    .operands = "CRAWL...",
    .summary = "Write a stored crawl in another format",
    .description = "Write crawl folders, or pages files, as one crawl with each URL once. Without "
                   "--format the output's extension picks the format. Standard output gets jsonl.",
    .examples = "sitemapper export data --format urls\n"
                "sitemapper export data --exclude /tag/ -o sitemap.xml\n"
                "sitemapper export data --drop-navigation --top 2000 -o site.gexf\n",
    .groups = {{&sm_output_options, 0}, {&sm_filter_options, 0}, {&tls_options, 0}},
    .args_size = sizeof(sm_format_options),
    .run = run,
};
