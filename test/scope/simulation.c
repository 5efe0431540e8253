#include "simulation.h"

#include <criterion/criterion.h>
#include <stdio.h>

#include "base/hash.h"
#include "base/regex.h"
#include "scope/traps.h"
#include "sitemapper/config.h"

static const char *const ordinary_pages[] = {"/", "/team", "/help/en/faq.html"};

typedef struct entry {
    UT_hash_handle hh; /* its order is the queue */
    sm_str url;
    sm_str found_on;
} entry;

typedef struct crawl {
    sim_plan plan;
    sim_result result;
    sm_traps *traps;
    pcre2_code *exclude;
    pcre2_match_data *match;
    entry *entries;
    sm_arena arena;
    sim_page page;
} crawl;

void sim_link(sim_page *page, const char *format, ...)
{
    char href[2 * SM_MAX_URL_BYTES];
    va_list args;
    va_start(args, format);
    vsnprintf(href, sizeof href, format, args);
    va_end(args);

    sm_resolved target;
    sm_str kept = sm_arena_copy(&page->arena, sm_str_of(href));
    if (sm_url_resolve(kept, &page->url, NULL, &page->arena, &target) != SM_URL_HTTP)
        cr_assert_fail("%s", href);
    sm_link link = {.url = target.url.text, .type = SM_LINK_INTERNAL, .follow = true};
    sm_buf_append(&page->links, &link, sizeof link);
}

long sim_number_after(const sim_page *page, const char *label, long otherwise)
{
    const char *found = strstr(page->target, label);
    return found ? strtol(found + strlen(label), NULL, 10) : otherwise;
}

static bool is_queued(const crawl *run, sm_str url)
{
    entry *found;
    HASH_FIND(hh, run->entries, url.ptr, url.len, found);
    return found;
}

static void enqueue(crawl *run, sm_str url, sm_str found_on)
{
    entry *added = sm_arena_alloc(&run->arena, 1, sizeof *added);
    *added = (entry){.url = sm_arena_copy(&run->arena, url), .found_on = found_on};
    HASH_ADD_KEYPTR(hh, run->entries, added->url.ptr, url.len, added);
}

static void serve(crawl *run, const sm_url *url)
{
    sim_page *page = &run->page;
    sm_arena_reset(&page->arena);
    sm_buf_reset(&page->links);
    page->url = *url;
    page->target = sm_url_target(url).ptr;
    page->title[0] = '\0';

    bool is_ordinary = false;
    for (size_t i = 0; i < SM_COUNT(ordinary_pages); i++) {
        sim_link(page, "%s", ordinary_pages[i]);
        is_ordinary |= strcmp(page->target, ordinary_pages[i]) == 0;
    }
    if (is_ordinary)
        sim_link(page, "%s", run->plan.start);
    else
        run->plan.serve(page);
}

static void visit(crawl *run, const entry *next)
{
    sm_url url;
    sm_url_split(next->url, &url);
    if (!run->exclude && sm_traps_exhausted(run->traps, &url)) {
        run->result.cuts++;
        return;
    }
    run->result.requests++;
    serve(run, &url);
    sm_page page = {
        .url = next->url,
        .found_on = next->found_on,
        .title = sm_str_of(run->page.title),
        .links = (const sm_link *)run->page.links.data,
        .link_count = run->page.links.len / sizeof(sm_link),
    };
    for (size_t i = 0; i < page.link_count; i++) {
        sm_url_split(page.links[i].url, &url);
        if (is_queued(run, url.text) || url.text.len > SM_MAX_URL_BYTES)
            continue;
        if (run->exclude ? sm_regex_matches(run->exclude, url.text, run->match)
                         : sm_traps_ahead(run->traps, &page, &url))
            run->result.cuts++;
        else
            enqueue(run, url.text, next->url);
    }
}

static void keep_first_rule(void *context, const char *sentence)
{
    sim_result *result = context;
    const char *quoted = strstr(sentence, "--exclude '");
    cr_assert_not_null(quoted, "%s", sentence);
    quoted += strlen("--exclude '");
    cr_assert_eq(strcspn(quoted, "'"), strlen(quoted) - 1, "%s", sentence);
    if (!result->rule[0])
        snprintf(result->rule, sizeof result->rule, "%.*s", (int)strlen(quoted) - 1, quoted);
}

sim_result sim_crawl(sim_plan plan)
{
    crawl run = {.plan = plan, .traps = sm_traps_new(), .page.site = plan.site};
    run.match = pcre2_match_data_create(1, NULL);
    if (plan.exclude)
        cr_assert_eq(sm_regex_compile(sm_str_of(plan.exclude), 0, "", &run.exclude, NULL), SM_OK);

    enqueue(&run, SM_STR(SIM_ORIGIN "/"), SM_ABSENT);
    const entry *next = run.entries;
    for (; next && run.result.requests < plan.give_up_after; next = next->hh.next)
        visit(&run, next);
    run.result.ended = !next;
    sm_traps_advise(run.traps, keep_first_rule, &run.result);

    HASH_CLEAR(hh, run.entries);
    sm_arena_deinit(&run.arena);
    sm_arena_deinit(&run.page.arena);
    sm_buf_deinit(&run.page.links);
    pcre2_match_data_free(run.match);
    pcre2_code_free(run.exclude);
    sm_traps_free(run.traps);
    return run.result;
}

void sim_expect_trap(sim_plan plan)
{
    sim_result guarded = sim_crawl(plan);

    cr_expect(guarded.ended, "%s: not over after %zu requests", plan.start, guarded.requests);
    cr_expect(guarded.cuts && guarded.rule[0], "%s: no cut was reported", plan.start);

    plan.exclude = guarded.rule;
    sim_result excluded = sim_crawl(plan);
    cr_expect(excluded.ended, "%s: '%s' does not end it", plan.start, guarded.rule);
    cr_expect(excluded.requests >= SM_COUNT(ordinary_pages), "'%s' takes too much", guarded.rule);
}

void sim_expect_whole(sim_plan plan, size_t pages)
{
    pages += SM_COUNT(ordinary_pages);
    plan.give_up_after = pages + 1;
    sim_result result = sim_crawl(plan);
    cr_expect(result.requests == pages && !result.rule[0], "%s: %zu of %zu pages, '%s'", plan.start,
              result.requests, pages, result.rule);
}
