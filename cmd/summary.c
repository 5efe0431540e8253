#include "summary.h"

#include "terminal.h"
#include "units.h"

enum {
    SHOWN_FAMILIES = 5,
    SHOWN_CUTS = 5,
    SMALL_CRAWL_PAGES = 100,
};

static void say_counts(const cli_call *call, const sm_stats *stats)
{
    SM_SCOPED(sm_buf) line = {0};
    uint64_t skipped = 0;
    for (sm_skip_reason reason = 0; reason < SM_SKIP_REASON_COUNT; reason++) {
        if (stats->skipped[reason] == 0)
            continue;
        sm_buf_printf(&line, "%s%s %s", skipped ? ", " : " (", sm_skip_reason_name(reason),
                      cli_count(stats->skipped[reason]).text);
        skipped += stats->skipped[reason];
    }
    cli_say(call, SM_LEVEL_NOTICE, "%s discovered, %s crawled, %s error%s, %s skipped%s%s",
            cli_count(stats->discovered).text, cli_count(stats->crawled).text,
            cli_count(stats->errors).text, cli_plural(stats->errors), cli_count(skipped).text,
            sm_buf_text(&line), skipped ? ")" : "");
}

static void say_pace(const cli_call *call, const sm_stats *stats)
{
    uint64_t pages = stats->crawled - stats->resumed;
    double rate = (double)pages * 1000 / (double)SM_MAX(stats->elapsed_ms, 1);
    cli_say(call, SM_LEVEL_NOTICE,
            "%s %spage%s in %s, %s pages/s; queue peak %s, %s in flight at peak",
            cli_count(pages).text, stats->resumed ? "more " : "", cli_plural(pages),
            cli_duration(stats->elapsed_ms).text, cli_rate(rate).text,
            cli_count(stats->queue_peak).text, cli_count(stats->in_flight_peak).text);
}

void cli_print_changes(const cli_call *call, const sm_stats *stats)
{
    const sm_changes *since = &stats->since;
    if (since->is_known)
        cli_say(
            call, SM_LEVEL_NOTICE,
            "%s unchanged, %s changed, %s new, %s%s gone; saved %s (uncompressed) and %s request%s",
            cli_count(since->unchanged).text, cli_count(since->changed).text,
            cli_count(since->added).text, since->met_all ? "" : "at least ",
            cli_count(since->gone).text, cli_size(since->bytes_saved).text,
            cli_count(since->requests_saved).text, cli_plural(since->requests_saved));
}

static void say_how_to_go_on(const cli_call *call, const char *options)
{
    if (!call->config.dir) {
        cli_say(call, SM_LEVEL_NOTICE, "Only a crawl with --dir can be resumed.");
        return;
    }
    SM_SCOPED(sm_buf) dir = {0};
    sm_buf_add_shell_word(&dir, call->config.dir);
    cli_say(call, SM_LEVEL_NOTICE, "To go on: sitemapper %s %s --dir %s", call->command->name,
            options, sm_buf_text(&dir));
}

void cli_print_summary(const cli_call *call, const sm_stats *stats)
{
    bool kept_earlier = stats->since.is_in_place && !sm_stats_succeeded(stats);
    if (kept_earlier) {
        cli_say(call, SM_LEVEL_NOTICE, "%s keeps the earlier crawl.", call->config.dir);
        if (stats->ending == SM_END_FAILED && !stats->queued)
            return;
    } else if (call->config.overwrite && call->config.dir && !stats->bytes_stored &&
               !sm_stats_succeeded(stats) && stats->ending != SM_END_FAILED &&
               !call->config.redis) {
        cli_say(call, SM_LEVEL_NOTICE, "Nothing was stored, so %s keeps the crawl that it held.",
                call->config.dir);
        return;
    }
    /* With no page there is nothing to count, and the error stays the last line. */
    if (stats->ending == SM_END_NO_START_PAGE ||
        (stats->crawled == 0 && stats->ending != SM_END_INTERRUPTED))
        return;
    say_counts(call, stats);
    if (stats->ending == SM_END_COMPLETE && stats->resumed == stats->crawled)
        cli_say(call, SM_LEVEL_NOTICE, "0 more pages: all of these come from an earlier run.");
    else
        say_pace(call, stats);
    cli_print_changes(call, stats);
    if (call->config.dir && !kept_earlier)
        cli_say(call, SM_LEVEL_NOTICE, "Stored in %s (%s)", call->config.dir,
                cli_size(stats->bytes_stored).text);
    if (stats->ending == SM_END_COMPLETE)
        return;
    cli_say(call, SM_LEVEL_NOTICE, "The crawl is incomplete: %s.",
            sm_why_incomplete(stats->ending));
    /* In a shared crawl, the page limit and every record are final. */
    bool needs_retry = stats->ending == SM_END_NEEDS_JAVASCRIPT;
    if (!call->config.redis || (!sm_stats_succeeded(stats) && stats->ending != SM_END_STALE))
        say_how_to_go_on(call, needs_retry ? "--retry-failed --render auto" : "--resume");
}

static void say_cut(const cli_call *call, const sm_family *family)
{
    SM_SCOPED(sm_buf) pattern = {0};
    sm_buf_add_shell_word(&pattern, family->pattern);
    cli_say(call, SM_LEVEL_NOTICE, "Skipped %s URL%s as a trap%s%s. To undo: --crawl-family %s",
            cli_count(family->skipped).text, cli_plural(family->skipped),
            family->evidence ? ": " : "", family->evidence ? family->evidence : "",
            sm_buf_text(&pattern));
}

void cli_print_families(const cli_call *call, const sm_stats *stats)
{
    bool is_worth_showing = stats->crawled > SMALL_CRAWL_PAGES && stats->family_count > 1;
    if (is_worth_showing)
        cli_say(call, SM_LEVEL_NOTICE, "%9s %9s %9s %9s  %s", "requests", "new", "led to",
                "skipped", "largest families");
    for (size_t i = 0; is_worth_showing && i < SM_MIN(stats->family_count, SHOWN_FAMILIES); i++) {
        const sm_family *family = &stats->families[i];
        cli_say(call, SM_LEVEL_NOTICE, "%9s %9s %9s %9s  %s", cli_count(family->requests).text,
                cli_count(family->new_pages).text, cli_count(family->led_to).text,
                cli_count(family->skipped).text, family->pattern);
    }
    size_t cuts = 0;
    for (size_t i = 0; i < stats->family_count; i++) {
        if (stats->families[i].skipped && cuts++ < SHOWN_CUTS)
            say_cut(call, &stats->families[i]);
    }
    if (cuts)
        cli_say(
            call, SM_LEVEL_NOTICE,
            "%s cut%s in all; 'report --list families' shows each, and --no-trap-guard makes none.",
            cli_count(cuts).text, cli_plural(cuts));
}
