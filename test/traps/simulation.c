#include "simulation.h"

#include <criterion/criterion.h>
#include <stdio.h>

#include "base/hash.h"
#include "crawl/traps/traps.h"

enum {
    MAX_PROCESSES = 3,
    MAX_IN_FLIGHT = 16,
    SITEMAP_AFTER_REQUESTS = 40,
    MENU_PAGES = 3,
};

static const char *const menu[MENU_PAGES] = {"/", "/team", "/help/en/faq.html"};

typedef struct way {
    const char *name;
    size_t in_flight;
    size_t processes;
    size_t resume_after; /* requests, and a few times more */
    size_t allowance;    /* for requests in a trap, as a multiple of the plan's */
} way;

typedef struct entry {
    UT_hash_handle hh;
    sm_candidate candidate;
    bool is_exempt;
    bool is_test;
    size_t process;
    struct entry *next;
    sm_page record;
    bool has_old_text;
} entry;

typedef struct queue {
    entry *first;
    entry *last;
} queue;

typedef struct crawl {
    sim_plan plan;
    way way;
    sm_config config;
    sm_traps *traps[MAX_PROCESSES];
    uint64_t dice;
    entry *visited;
    entry *articles;
    queue pending, deferred, journal;
    size_t requests;
    size_t tests; /* of series, which are not among the requests */
    sm_url generated;
    sm_arena arena;
    sim_page page;
    sm_buf news;
} crawl;

__attribute__((format(printf, 2, 0))) static sm_str print(sim_page *page, const char *format,
                                                          va_list args)
{
    sm_buf text = {0};
    sm_buf_vprintf(&text, format, args);
    return sm_arena_adopt(page->arena, &text);
}

static sm_str resolve(sim_page *page, sm_str href)
{
    sm_resolved target;
    if (sm_url_resolve(href, &page->url, NULL, page->arena, &target) != SM_URL_HTTP)
        cr_assert_fail("%s", href.ptr);
    return sm_arena_copy(page->arena, target.url.text);
}

static void set_title(sim_page *page, sm_str text)
{
    page->record.title = text;
}

static void add_line(sim_page *page, sm_str text)
{
    sm_buf_add(&page->text, text);
    sm_buf_add_char(&page->text, '\n');
}

static void add_link(sim_page *page, sm_str href)
{
    sm_link link = {.url = resolve(page, href), .region = SM_REGION_CONTENT};
    bool is_file = sm_str_ends_with(link.url, SM_STR(".pdf"));
    link.type = is_file ? SM_LINK_INTERNAL_FILE : SM_LINK_INTERNAL;
    sm_buf_append(&page->links, &link, sizeof link);
}

static void set_image(sim_page *page, sm_str href)
{
    sm_str *asset = sm_arena_alloc(page->arena, 1, sizeof *asset);
    *asset = resolve(page, href);
    page->record.assets = asset;
    page->record.asset_count = 1;
}

static void set_canonical(sim_page *page, sm_str href)
{
    page->record.canonical = resolve(page, href);
}

static void set_redirect(sim_page *page, sm_str href)
{
    page->record.status = 302;
    page->record.redirect = resolve(page, href);
}

static void add_prose(sim_page *page, sm_str name)
{
    sm_buf_add_text(&page->text, "This is one of the pages that tell of ");
    add_line(page, sm_str_of(sim_word(page, sm_hash(name))));
}

static void set_article(sim_page *page, sm_str name)
{
    page->article = name;
    add_prose(page, name);
}

#define WITH_FORMAT(name, function)                                                                \
    void name(sim_page *page, const char *format, ...)                                             \
    {                                                                                              \
        va_list args;                                                                              \
        va_start(args, format);                                                                    \
        function(page, print(page, format, args));                                                 \
        va_end(args);                                                                              \
    }

WITH_FORMAT(sim_title, set_title)
WITH_FORMAT(sim_line, add_line)
WITH_FORMAT(sim_link, add_link)
WITH_FORMAT(sim_image, set_image)
WITH_FORMAT(sim_canonical, set_canonical)
WITH_FORMAT(sim_redirect, set_redirect)
WITH_FORMAT(sim_prose, add_prose)
WITH_FORMAT(sim_article, set_article)

const char *sim_word(sim_page *page, uint64_t number)
{
    char word[12];
    uint64_t bits = XXH3_64bits(&number, sizeof number);
    for (size_t i = 0; i < sizeof word; i++, bits /= 26)
        word[i] = (char)('a' + bits % 26);
    return sm_arena_copy(page->arena, (sm_str){word, sizeof word}).ptr;
}

long sim_number_after(const sim_page *page, const char *label, long otherwise)
{
    const char *found = strstr(page->target, label);
    return found ? strtol(found + strlen(label), NULL, 10) : otherwise;
}

bool sim_is_under(const sim_page *page, const char *prefix)
{
    return sm_str_starts_with(sm_str_of(page->target), sm_str_of(prefix));
}

static size_t roll(crawl *run, size_t sides)
{
    run->dice = XXH3_64bits(&run->dice, sizeof run->dice);
    return run->dice % sides;
}

static void push(queue *list, entry *item)
{
    item->next = NULL;
    *(list->first ? &list->last->next : &list->first) = item;
    list->last = item;
}

/* NULL if `set` has `key` already. */
static entry *add_new(crawl *run, entry **set, sm_str key)
{
    entry *item;
    HASH_FIND(hh, *set, key.ptr, key.len, item);
    if (item)
        return NULL;
    item = sm_arena_alloc(&run->arena, 1, sizeof *item);
    HASH_ADD_KEYPTR(hh, *set, key.ptr, key.len, item);
    return item;
}

static void admit(crawl *run, sm_str url, sm_str found_on, bool is_doubtful)
{
    entry *added = url.len <= SM_MAX_URL_BYTES ? add_new(run, &run->visited, url) : NULL;
    if (!added)
        return;
    added->candidate = (sm_candidate){.found_on = found_on, .is_doubtful = is_doubtful};
    added->is_exempt = !found_on.ptr;
    sm_url_split(url, &added->candidate.url);
    push(&run->pending, added);
}

static void serve(crawl *run, entry *item)
{
    sim_page *page = &run->page;
    sm_buf_reset(&page->links);
    sm_buf_reset(&page->text);
    sm_buf_reset(&page->navigation);
    page->url = item->candidate.url;
    page->target = sm_url_target(&page->url).ptr;
    page->serial = run->requests + run->tests;
    ++*(item->is_test ? &run->tests : &run->requests);
    page->article = SM_ABSENT;
    page->record = (sm_page){
        .url = page->url.text,
        .found_on = item->candidate.found_on,
        .depth = !item->is_exempt,
        .status = 200,
        .content_type = SM_STR("text/html"),
        .meta_robots = sm_str_of(run->plan.robots),
    };
    bool is_in_menu = false;
    for (size_t i = 0; i < MENU_PAGES; i++) {
        sim_link(page, "%s", menu[i]);
        is_in_menu |= strcmp(page->target, menu[i]) == 0;
    }
    if (is_in_menu) {
        sim_prose(page, "%s", page->target);
        sim_link(page, "%s", run->plan.start);
    } else {
        run->plan.serve(page);
    }

    item->record = page->record;
    if (page->record.status == 200 &&
        sm_str_equal(page->record.content_type, SM_STR("text/html"))) {
        item->record.content_hash = sm_str_of(sim_word(page, sm_hash(sm_buf_str(&page->text))));
        item->record.links = memcpy(sm_arena_alloc(&run->arena, 1, page->links.len),
                                    page->links.data, page->links.len);
        item->record.link_count = page->links.len / sizeof(sm_link);
    }
    if (page->article.ptr && !item->is_test)
        add_new(run, &run->articles, page->article);
}

static sm_buf *news_of(crawl *run)
{
    return run->way.processes > 1 ? &run->news : NULL;
}

static void spread_news(crawl *run)
{
    for (size_t i = 0; run->news.len && i < run->way.processes; i++)
        sm_traps_learn(run->traps[i], sm_buf_str(&run->news));
    sm_buf_reset(&run->news);
}

static void add_text(const void *context, sm_region region, sm_buf *out)
{
    const sim_page *page = context;
    sm_buf_add(out, sm_buf_str(region == SM_REGION_NAV ? &page->navigation : &page->text));
}

static void test_series(crawl *run, sm_traps *traps, sm_str url)
{
    while (url.ptr) {
        entry test = {.is_test = true};
        sm_url_split(url, &test.candidate.url);
        serve(run, &test);
        sm_observation observation = {&test.record, {add_text, &run->page}, .arena = &run->arena};
        sm_finding finding = sm_traps_observe_test(traps, &observation);
        run->generated = finding.is_new ? test.candidate.url : run->generated;
        url = finding.test;
    }
}

static void observe(crawl *run, entry *item, bool is_stored)
{
    const sm_page *page = &item->record;
    if (is_stored)
        item->record.body = SM_ABSENT;
    sm_observation observation = {page,
                                  {is_stored ? NULL : add_text, &run->page},
                                  is_stored ? NULL : &run->arena,
                                  .is_stored = is_stored};
    sm_finding finding = sm_traps_observe(run->traps[item->process], &observation, news_of(run));
    item->has_old_text |= finding.has_old_text;
    spread_news(run);
    for (size_t i = 0; i < page->link_count; i++)
        admit(run, page->links[i].url, page->url, !finding.is_new);
    if (page->redirect.ptr)
        admit(run, page->redirect, page->url, item->candidate.is_doubtful && !is_stored);
    test_series(run, run->traps[item->process], finding.test);
}

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static void read_sitemap(crawl *run)
{
    for (long i = 0; i < run->plan.sitemap_entries; i++) {
        sm_buf text = {0};
        sm_buf_printf(&text, run->plan.sitemap, i);
        sm_url url;
        sm_url_split(resolve(&run->page, sm_arena_adopt(&run->arena, &text)), &url);
        sm_traps_note_listed(run->traps[0], &url, news_of(run));
        admit(run, url.text, SM_ABSENT, false);
    }
    spread_news(run);
}

/* Forgets all but the journal, and goes through that as a resumed crawl does. */
static void resume(crawl *run)
{
    sm_traps_free(run->traps[0]);
    run->traps[0] = sm_traps_new(&run->config);
    if (run->generated.text.ptr)
        sm_traps_restore_generated(run->traps[0], &run->generated);
    HASH_CLEAR(hh, run->visited);
    run->pending = run->deferred = (queue){0};
    for (const entry *item = run->journal.first; item; item = item->next) {
        add_new(run, &run->visited, item->record.url);
        if (item->has_old_text)
            sm_traps_restore_old_text(run->traps[0], item->record.url);
    }
    if (run->requests >= SITEMAP_AFTER_REQUESTS)
        read_sitemap(run);
    for (entry *item = run->journal.first; item; item = item->next)
        observe(run, item, true);
}

/* The next entry that may be requested, or NULL. */
static entry *lease(crawl *run)
{
    for (entry *item; (item = run->pending.first);) {
        run->pending.first = item->next;
        item->process = roll(run, run->way.processes);
        if (item->is_exempt || sm_traps_allow(run->traps[item->process], &item->candidate))
            return item;
        item->candidate.was_deferred = true;
        push(&run->deferred, item);
    }
    return NULL;
}

static void drain(crawl *run, size_t most)
{
    entry *in_flight[MAX_IN_FLIGHT];
    for (size_t count = 0; run->requests <= most;) {
        while (count < run->way.in_flight && (in_flight[count] = lease(run)))
            count++;
        if (count == 0)
            return;
        size_t chosen = roll(run, count);
        entry *item = in_flight[chosen];
        in_flight[chosen] = in_flight[--count];
        serve(run, item);
        observe(run, item, false);
        push(&run->journal, item);
        if (run->requests == SITEMAP_AFTER_REQUESTS)
            read_sitemap(run);
        if (run->requests == run->way.resume_after) {
            run->way.resume_after *= run->requests < 2000 ? 3 : 0;
            count = 0;
            resume(run);
        }
    }
}

/* Returns how many URLs were skipped, and checks that the families account for everything. */
static size_t conclude(crawl *run)
{
    size_t skipped = 0;
    for (const entry *item = run->deferred.first; item; item = item->next, skipped++)
        sm_traps_note_skipped(run->traps[item->process], item->candidate.url.text);
    size_t explained = 0;
    for (size_t i = 0; i < run->way.processes; i++) {
        const sm_family *families;
        size_t count;
        cr_assert(sm_traps_list_families(run->traps[i], &families, &count));
        for (size_t j = 0; j < count; j++)
            explained += families[j].evidence ? families[j].skipped : 0;
        sm_traps_free(run->traps[i]);
    }
    cr_expect_eq(explained, skipped, "%s", run->plan.start);
    return skipped;
}

static void expect(sim_plan plan, way how, bool is_whole)
{
    crawl run = {.plan = plan, .way = how, .dice = sm_hash(sm_str_of(plan.start))};
    run.page = (sim_page){.site = plan.site, .arena = &run.arena};
    run.config.crawl_families = (sm_list){&plan.crawl_family, plan.crawl_family != NULL};
    for (size_t i = 0; i < how.processes; i++)
        run.traps[i] = sm_traps_new(&run.config);

    size_t most = MENU_PAGES + plan.requests * (is_whole ? 1 : how.allowance);
    admit(&run, SM_STR(SIM_ORIGIN "/"), SM_ABSENT, false);
    for (size_t before = SIZE_MAX; before != run.requests;) {
        before = run.requests;
        drain(&run, most);
        if (run.requests != before) {
            run.pending = run.deferred;
            run.deferred = (queue){0};
        }
    }
    size_t skipped = conclude(&run);
    cr_expect_leq(run.tests, 18, "%s", plan.start);
    size_t articles = HASH_COUNT(run.articles);
    bool is_right = is_whole ? run.requests == most && !skipped
                             : run.requests <= most && skipped && articles == plan.articles;
    cr_expect(is_right, "%s, %s: %zu requests of %zu, %zu articles of %zu, %zu skipped", plan.start,
              how.name, run.requests, most, articles, plan.articles, skipped);

    HASH_CLEAR(hh, run.visited);
    HASH_CLEAR(hh, run.articles);
    sm_arena_deinit(&run.arena);
    sm_buf_deinit(&run.page.links);
    sm_buf_deinit(&run.page.text);
    sm_buf_deinit(&run.page.navigation);
    sm_buf_deinit(&run.news);
}

static void expect_in_every_way(sim_plan plan, bool is_whole)
{
    static const way ways[] = {
        {"in order", 1, 1, 0, 1},
        {"out of order", MAX_IN_FLIGHT, 1, 0, 1},
        {"resumed", 4, 1, 70, 4},
        {"shared", MAX_IN_FLIGHT, MAX_PROCESSES, 0, 4},
    };
    for (size_t i = 0; i < SM_COUNT(ways); i++)
        expect(plan, ways[i], is_whole);
}

void sim_expect_whole(sim_plan plan)
{
    expect_in_every_way(plan, true);
}

void sim_expect_cut(sim_plan plan)
{
    expect_in_every_way(plan, false);
}
