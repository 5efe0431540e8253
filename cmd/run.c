#include "run.h"

#include <stdlib.h>

#include "base/error.h"
#include "outputs.h"
#include "progress.h"
#include "signals.h"
#include "summary.h"
#include "terminal.h"

#define PASSWORD_VARIABLE "SITEMAPPER_PASSWORD"

static const char *ask_again(void *answer, const char *what)
{
    SM_SCOPED(sm_buf) question = {0};
    sm_buf_printf(&question, "Secrets are not stored. Enter %s: ", what);
    bool answered = cli_ask_secret(sm_buf_text(&question), answer);
    return answered ? sm_buf_text(answer) : NULL;
}

static sm_status resume(sm_config *config, sm_error *error)
{
    SM_SCOPED(sm_buf) answer = {0};
    config->ask_secret = ask_again;
    config->ask_context = &answer;
    sm_status status = sm_config_resume(config, error);
    config->ask_secret = NULL;
    config->ask_context = NULL;
    return status;
}

int cli_complete_login(cli_call *call)
{
    sm_config *config = &call->config;
    const char *password = getenv(PASSWORD_VARIABLE);
    bool must_ask = !password || !*password;
    if (!config->user || strchr(config->user, ':') ||
        (must_ask && (config->netrc || config->netrc_file)))
        return CLI_EXIT_DONE;

    SM_SCOPED(sm_buf) answer = {0};
    SM_SCOPED(sm_buf) login = {0};
    sm_error error;
    sm_status status;
    if (must_ask && !cli_ask_secret("Password for --user: ", &answer)) {
        status = sm_fail(&error, SM_ERR_USAGE,
                         "--user has no password: give NAME:PASSWORD, set " PASSWORD_VARIABLE
                         " or add --netrc");
    } else {
        sm_buf_printf(&login, "%s:%s", config->user, must_ask ? sm_buf_text(&answer) : password);
        status = login.failed ? sm_fail_memory(&error)
                              : sm_config_set(config, "user", sm_buf_text(&login), &error);
    }
    return status == SM_OK ? CLI_EXIT_DONE : cli_fail(&error);
}

/* "--sitemap URL", without the equals sign, makes the sitemap a start URL. */
static void warn_of_misplaced_sitemap(const cli_call *call)
{
    for (size_t i = 0; i < call->config.start_urls.count; i++) {
        sm_str url = sm_str_of(call->config.start_urls.items[i]);
        if ((call->config.sitemaps.count || sm_str_contains(url, SM_STR("sitemap"))) &&
            (sm_str_ends_with(url, SM_STR(".xml")) || sm_str_ends_with(url, SM_STR(".xml.gz")))) {
            cli_say(call, SM_LEVEL_WARNING,
                    "a start URL looks like a sitemap; to crawl what it lists, give --sitemap=URL");
            return;
        }
    }
}

/* "--resume shop" makes the crawl's folder a start URL. */
static int fail_to_resume(const cli_call *call, const sm_error *error)
{
    const sm_config *config = &call->config;
    sm_list urls = config->start_urls;
    if (urls.count == 1 && cli_is_folder(urls.items[0]) &&
        !sm_config_was_given(config, &config->dir))
        return cli_fail_usage(call, "to resume the crawl in that folder, give --dir %s",
                              urls.items[0]);
    return cli_fail(error);
}

int cli_complete_config(cli_call *call)
{
    sm_config *config = &call->config;
    /* As in "sitemapper -q check URL", which would otherwise crawl a host named "check". */
    if (config->start_urls.count && cli_command_named(config->start_urls.items[0]))
        return cli_fail_usage(call, "the command '%s' must come first",
                              config->start_urls.items[0]);
    warn_of_misplaced_sitemap(call);

    config->resume = config->resume || config->retry_failed;
    sm_error error;
    if (config->resume && !config->overwrite && resume(config, &error) != SM_OK)
        return fail_to_resume(call, &error);
    if (config->start_urls.count == 0 && !config->resume)
        return cli_fail_usage(call, "there is no start URL");
    int exit_status = cli_check_outputs(call);
    return exit_status == CLI_EXIT_DONE ? cli_complete_login(call) : exit_status;
}

static sm_status log_page(void *call, void *local, const sm_page *page, sm_error *error)
{
    (void)local;
    (void)error;
    if (page->error_kind.ptr)
        cli_say(call, SM_LEVEL_DETAIL, "failed %.*s: %.*s", SM_STR_ARG(page->url),
                SM_STR_ARG(page->error_message));
    else
        cli_say(call, SM_LEVEL_DETAIL, "%d %.*s", page->status, SM_STR_ARG(page->url));
    return SM_OK;
}

static const sm_writer_ops page_log = {.page = log_page};

static void on_signal(void *crawl)
{
    sm_crawl_stop(crawl);
}

static sm_status run_watched(const cli_call *call, sm_crawl *crawl, sm_stats *stats,
                             sm_error *error)
{
    cli_progress progress = {.call = call};
    sm_crawl_observe(crawl, cli_crawl_observer(&progress));
    cli_catch_signals(on_signal, crawl);
    sm_status status = sm_crawl_run(crawl, stats, error);
    cli_release_signals();
    cli_clear_progress();
    return status;
}

int cli_run_crawl(cli_call *call, sm_writer writer, sm_stats *stats)
{
    *stats = (sm_stats){0};
    sm_crawl *crawl = NULL;
    sm_error error;
    sm_status status = sm_crawl_new(&call->config, &crawl, &error);
    if (status != SM_OK)
        sm_writer_destroy(writer);
    else if (writer.ops)
        status = sm_crawl_add_writer(crawl, writer, &error);
    if (status == SM_OK && call->verbose)
        status = sm_crawl_add_writer(crawl, (sm_writer){&page_log, call}, &error);
    if (status == SM_OK)
        status = run_watched(call, crawl, stats, &error);
    if (status == SM_OK)
        cli_print_families(call, stats);
    sm_crawl_free(crawl);
    stats->families = NULL;
    stats->family_count = 0;

    call->quiet = call->quiet || status == SM_ERR_CLOSED;
    int exit_status = status == SM_OK ? CLI_EXIT_DONE : cli_fail(&error);
    return exit_status == CLI_EXIT_DONE ? cli_signal_exit_status() : exit_status;
}
