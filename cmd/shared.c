#include <inttypes.h>

#include "terminal.h"
#include "units.h"

typedef struct shared_args {
    bool json;
    bool force;
    size_t shown; /* crawls */
} shared_args;

static const sm_option rows[] = {
    {"json", .kind = SM_OPTION_FLAG, .offset = offsetof(shared_args, json),
     .flags = SM_OPTION_COMMON, .help = "Write the status as one JSON line for each crawl"},
    {"force", .kind = SM_OPTION_FLAG, .offset = offsetof(shared_args, force),
     .flags = SM_OPTION_COMMON, .help = "Delete a crawl even while processes work on it"},
};

static const sm_option_group action_options = SM_OPTION_GROUP("Status and deleting", rows);

static const char *state_of(const sm_shared_progress *crawl)
{
    if (crawl->finished)
        return "finished";
    return crawl->processes ? "running" : "paused";
}

static void print_json(const sm_shared_progress *crawl)
{
    printf("{\"name\":\"%s\",\"state\":\"%s\",\"processes\":%" PRIu64 ",\"discovered\":%" PRIu64
           ",\"crawled\":%" PRIu64 ",\"queued\":%" PRIu64 ",\"leased\":%" PRIu64
           ",\"elapsedMs\":%" PRIu64 "}\n",
           crawl->name, state_of(crawl), crawl->processes, crawl->discovered, crawl->crawled,
           crawl->queued, crawl->leased, crawl->elapsed_ms);
}

static void print_text(const sm_shared_progress *crawl)
{
    printf("%s: %s after %s, %s process%s; %s discovered, %s crawled, %s queued, %s leased\n",
           crawl->name, state_of(crawl), cli_duration(crawl->elapsed_ms).text,
           cli_count(crawl->processes).text, crawl->processes == 1 ? "" : "es",
           cli_count(crawl->discovered).text, cli_count(crawl->crawled).text,
           cli_count(crawl->queued).text, cli_count(crawl->leased).text);
}

static void print_crawl(void *context, const sm_shared_progress *crawl)
{
    shared_args *args = context;
    args->shown++;
    (args->json ? print_json : print_text)(crawl);
}

static int run(cli_call *call)
{
    sm_list *operands = &call->config.start_urls;
    const char *action = operands->count ? operands->items[0] : "";
    bool deletes = strcmp(action, "delete") == 0;
    if (!deletes && strcmp(action, "status") != 0)
        return cli_fail_usage(call, "say what to do: status or delete");
    if (!call->config.redis)
        return cli_fail_usage(call, "name the server with --redis");
    *operands = (sm_list){operands->items + 1, operands->count - 1};

    shared_args *args = call->args;
    sm_error error;
    sm_status status = deletes ? sm_shared_delete(&call->config, args->force, &error)
                               : sm_shared_inspect(&call->config, print_crawl, args, &error);
    if (status != SM_OK)
        return cli_fail(&error);
    if (deletes)
        cli_say(call, SM_LEVEL_NOTICE, "deleted the crawl's keys; its folders stay");
    else if (!args->shown)
        cli_say(call, SM_LEVEL_NOTICE, "there is no shared crawl in this database");
    return CLI_EXIT_DONE;
}

const cli_command cli_shared_command = {
    .name = "shared",
    .operands = "status|delete [URL...]",
    .summary = "Watch or delete a crawl shared through Redis",
    .description = "Show how far a crawl made with --redis has come, or delete its keys. Name it "
                   "by its start URLs or with --redis-name; without either, status lists all.",
    .examples = "sitemapper shared status --redis redis://10.0.0.5\n"
                "sitemapper shared delete example.com --redis redis://10.0.0.5\n",
    .groups = {{&action_options, 0},
               {&sm_sharing_options, CLI_CONFIG},
               {&sm_start_options, CLI_CONFIG}},
    .args_size = sizeof(shared_args),
    .run = run,
};
