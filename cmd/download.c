#include <unistd.h>

#include "download_preview.h"
#include "progress.h"
#include "run.h"
#include "signals.h"
#include "terminal.h"
#include "units.h"

typedef struct download_args {
    sm_download_options options;
    bool yes;
    const char *manifest;
    const char *input;
} download_args;

#define FIELD(name) offsetof(download_args, name)

// clang-format off
static const sm_option rows[] = {
    {.name = "to", .arg = "DIR", .kind = SM_OPTION_TEXT, .offset = FIELD(options.to),
     .flags = SM_OPTION_COMMON | SM_OPTION_PATH,
     .help = "Put the files in this folder"},
    {.name = "yes", .letter = 'y', .offset = FIELD(yes), .flags = SM_OPTION_COMMON,
     .help = "Start without a preview"},
    {.name = "manifest", .letter = 'o', .arg = "FILE", .kind = SM_OPTION_TEXT,
     .offset = FIELD(manifest), .flags = CLI_OUTPUT_FLAGS,
     .help = "Only write the list of files, in aria2c's input format"},
    {.name = "input", .letter = 'i', .arg = "FILE", .kind = SM_OPTION_TEXT, .offset = FIELD(input),
     .flags = SM_OPTION_COMMON | SM_OPTION_PATH,
     .help = "Transfer what such a manifest lists, without spidering"},
    {.name = "full-path", .offset = FIELD(options.full_path),
     .help = "Keep each URL's whole path"},
    {.name = "keep-host", .offset = FIELD(options.keep_host),
     .help = "Keep each URL's host and whole path"},
    {.name = "strip", .arg = "PREFIX", .kind = SM_OPTION_LIST, .offset = FIELD(options.strip),
     .help = "Leave these leading folders out of local paths"},
    {.name = "html", .offset = FIELD(options.html), .flags = SM_OPTION_COMMON,
     .help = "Take HTML pages too"},
    {.name = "linked-files", .offset = FIELD(options.linked_files),
     .help = "Also take linked files outside the start folder, on any site"},
    {.name = "replace", .offset = FIELD(options.replace),
     .help = "Replace local files that sitemapper did not write"},
    {.name = "files", .arg = "N", .kind = SM_OPTION_COUNT, .offset = FIELD(options.files),
     .flags = SM_OPTION_POSITIVE, .most = 1000,
     .help = "Files under way at once"},
    {.name = "connections", .arg = "N", .kind = SM_OPTION_COUNT,
     .offset = FIELD(options.connections), .flags = SM_OPTION_COMMON | SM_OPTION_POSITIVE,
     .most = 1000,
     .help = "Connections to each server, and in all unless -c is given"},
    {.name = "split", .arg = "N", .kind = SM_OPTION_COUNT, .offset = FIELD(options.split),
     .flags = SM_OPTION_POSITIVE, .most = 64,
     .help = "Ranges of one large file at once"},
};
// clang-format on

static const sm_option_group download_options = SM_OPTION_GROUP("Download", rows);

static void set_defaults(cli_call *call)
{
    sm_download_options_init(&((download_args *)call->args)->options);
}

static int ask_for_urls(cli_call *call)
{
    fputs("URLs to download, one a line; an empty line ends the list.\n", stderr);
    SM_SCOPED(sm_buf) answer = {0};
    sm_error error;
    sm_status status = SM_OK;
    while (status == SM_OK && cli_ask("> ", &answer) && sm_str_trim(sm_buf_str(&answer)).len)
        status = sm_config_set(&call->config, "url", sm_buf_text(&answer), &error);
    return status == SM_OK ? CLI_EXIT_DONE : cli_fail(&error);
}

/* As cp and rsync take it: a last operand that is a local folder, and hardly a host. */
static const char *misplaced_destination(sm_list urls)
{
    const char *last = urls.count > 1 ? urls.items[urls.count - 1] : NULL;
    if (!last || strchr(last, ':'))
        return NULL;
    if (last[0] == '.' || last[0] == '/')
        return last;
    return !strchr(last, '.') && cli_is_folder(last) ? last : NULL;
}

static int complete_config(cli_call *call)
{
    const download_args *args = call->args;
    const sm_config *config = &call->config;
    if (args->input && config->dir)
        return cli_fail_usage(call, "--input crawls nothing that --dir could keep; see --to");
    if (args->input)
        return cli_complete_login(call);
    if (config->resume && !config->dir)
        return cli_fail_usage(call, "a download needs no --resume: run the same command again");
    const char *destination = misplaced_destination(config->start_urls);
    if (destination)
        return cli_fail_usage(call, "to put the files in that folder, give --to %s", destination);
    if (config->dir && !args->manifest && !sm_config_was_given(config, &args->options.to))
        cli_say(call, SM_LEVEL_WARNING, "--dir keeps only the crawl; the files go to %s (see --to)",
                args->options.to);

    bool lacks_urls = !config->start_urls.count && !config->resume && !config->retry_failed;
    int exit_status = lacks_urls && cli_is_interactive() ? ask_for_urls(call) : CLI_EXIT_DONE;
    return exit_status == CLI_EXIT_DONE ? cli_complete_config(call) : exit_status;
}

static void on_signal(void *download)
{
    sm_download_stop(download);
}

static int end_phase(sm_status status, const sm_error *error)
{
    cli_release_signals();
    cli_clear_progress();
    return status == SM_OK ? cli_signal_exit_status() : cli_fail(error);
}

static int fill_manifest(const download_args *args, sm_download *download)
{
    sm_error error;
    if (args->input) {
        sm_status status = sm_download_read_manifest(download, args->input, &error);
        return status == SM_OK ? CLI_EXIT_DONE : cli_fail(&error);
    }
    sm_stats stats;
    cli_catch_signals(on_signal, download);
    return end_phase(sm_download_spider(download, &stats, &error), &error);
}

static int transfer(const cli_call *call, sm_download *download)
{
    const download_args *args = call->args;
    sm_download_stats stats;
    sm_error error;
    cli_catch_signals(on_signal, download);
    int exit_status = end_phase(sm_download_transfer(download, &stats, &error), &error);
    if (exit_status == CLI_EXIT_USAGE)
        return exit_status;

    cli_say(call, SM_LEVEL_NOTICE, "%s file%s transferred to %s, %s unchanged; %s in %s",
            cli_count(stats.transferred).text, cli_plural(stats.transferred), args->options.to,
            cli_count(stats.unchanged).text, cli_size(stats.bytes_received).text,
            cli_duration(stats.elapsed_ms).text);
    if (exit_status != CLI_EXIT_DONE)
        cli_say(call, SM_LEVEL_NOTICE, "The download is incomplete. To go on, run it again.");
    return exit_status;
}

static int use_manifest(const cli_call *call, sm_download *download)
{
    const download_args *args = call->args;
    size_t count;
    sm_download_files(download, &count);
    sm_error error;
    if (args->manifest) {
        if (sm_download_write_manifest(download, args->manifest, &error) != SM_OK)
            return cli_fail(&error);
        cli_say(call, SM_LEVEL_NOTICE, "%s file%s listed", cli_count(count).text,
                cli_plural(count));
        return CLI_EXIT_DONE;
    }
    bool can_ask = cli_is_interactive();
    bool previews = !args->yes && (can_ask ? count > 0 : !call->quiet);
    if (previews && cli_preview_download(download, args->options.to, &error) != SM_OK)
        return cli_fail(&error);
    if (!args->yes && !can_ask)
        return cli_fail_usage(call, "nothing was transferred: with no terminal to ask, give --yes");
    if (!count)
        cli_say(call, SM_LEVEL_WARNING, "found no files to download");
    else if (args->yes || cli_confirm_download(download, args->options.to))
        return transfer(call, download);
    else
        cli_say(call, SM_LEVEL_NOTICE, "Nothing was transferred.");
    return CLI_EXIT_DONE;
}

static bool list_failures(const cli_call *call, const sm_download *download)
{
    size_t count;
    const sm_download_failure *failures = sm_download_failures(download, &count);
    for (size_t i = 0; i < count; i++)
        cli_say(call, SM_LEVEL_WARNING, "failed %s: %s", failures[i].url, failures[i].reason);
    if (count)
        cli_say(call, SM_LEVEL_NOTICE, "%s URL%s failed", cli_count(count).text, cli_plural(count));
    return count;
}

static int run(cli_call *call)
{
    download_args *args = call->args;
    int exit_status = complete_config(call);
    if (exit_status != CLI_EXIT_DONE)
        return exit_status;
    bool shows_bar = !call->quiet && isatty(STDERR_FILENO);
    args->options.skip_sizes = args->yes && !args->manifest && !shows_bar;

    cli_progress progress = {.call = call};
    sm_download *download;
    sm_error error;
    if (sm_download_new(&call->config, &args->options, cli_download_observer(&progress), &download,
                        &error) != SM_OK)
        return cli_fail(&error);
    exit_status = fill_manifest(args, download);
    if (exit_status == CLI_EXIT_DONE)
        exit_status = use_manifest(call, download);
    bool some_failed = list_failures(call, download);
    sm_download_free(download);
    return exit_status == CLI_EXIT_DONE && some_failed ? CLI_EXIT_FOUND : exit_status;
}

const cli_command cli_download_command = {
    .name = "download",
    .operands = "URL...",
    .summary = "Mirror the files under a directory index",
    .description = "Find the files under each start folder, show them, and transfer them: several "
                   "at once, and large ones in parallel ranges. A second run skips what is "
                   "unchanged and resumes what is partial. The exit status is 1 if any failed.",
    .examples = "sitemapper download https://example.com/files/ --to files\n"
                "sitemapper download https://example.com/files/ --include '\\.csv$' --yes\n"
                "sitemapper download https://example.com/files/ --manifest files.txt\n"
                "sitemapper download --input files.txt --yes\n",
    .groups = {{&download_options, 0}, CLI_ENGINE_GROUPS},
    .seldom_used = &sm_folder_options,
    .extensions = ".txt",
    .args_size = sizeof(download_args),
    .set_defaults = set_defaults,
    .run = run,
};
