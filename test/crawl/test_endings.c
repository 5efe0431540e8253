/* How a crawl ends, and what a writer of the caller's own sees of it. */
#include "crawl/trial.h"

/* Every page links to two deeper ones. The trap guard would end this, so it is turned off. */
static trial *new_endless_trial(void)
{
    static const route routes[] = {{"*", .body = LINK("left/") LINK("right/")}, {0}};
    trial *t = trial_new(routes, NULL);
    t->config.no_trap_guard = true;
    return t;
}

typedef struct watcher {
    sm_crawl *crawl;
    uint64_t stop_at; /* a count of pages, or 0 */
    uint64_t fail_at;
    uint64_t pages;
    int starts, finishes, destroys;
} watcher;

static sm_status watch_start(void *context, const sm_crawl_info *info, sm_error *error)
{
    (void)info, (void)error;
    ((watcher *)context)->starts++;
    return SM_OK;
}

static sm_status watch_page(void *context, void *local, const sm_page *page, sm_error *error)
{
    (void)local, (void)page;
    watcher *self = context;
    if (++self->pages == self->stop_at)
        sm_crawl_stop(self->crawl);
    return self->pages == self->fail_at ? sm_fail(error, SM_ERR_IO, "out of paper") : SM_OK;
}

static sm_status watch_finish(void *context, const sm_stats *stats, sm_error *error)
{
    (void)stats, (void)error;
    ((watcher *)context)->finishes++;
    return SM_OK;
}

static void watch_destroy(void *context)
{
    ((watcher *)context)->destroys++;
}

static void run_watched(trial *t, watcher *w)
{
    static const sm_writer_ops ops = {
        .start = watch_start, .page = watch_page, .finish = watch_finish, .destroy = watch_destroy};
    trial_prepare(t, "/");
    w->crawl = t->crawl;
    cr_assert_eq(sm_crawl_add_writer(t->crawl, (sm_writer){&ops, w}, NULL), SM_OK);
    trial_finish(t);
}

static void free_watched(trial *t, const watcher *w)
{
    trial_free(t);
    cr_expect_eq(w->starts, 1);
    cr_expect_eq(w->finishes, 1);
    cr_expect_eq(w->destroys, 1);
}

Test(endings, complete_with_the_same_counts_at_any_thread_count)
{
    for (int64_t threads = 1; threads <= 16; threads *= 4) {
        trial *t = new_endless_trial();
        watcher w = {0};
        t->config.threads = threads;
        t->config.depth = 7;
        run_watched(t, &w);
        cr_expect_eq(t->status, SM_OK, "%s", t->error.message);
        cr_expect_eq(t->stats.ending, SM_END_COMPLETE);
        cr_expect_eq(w.pages, 255);
        cr_expect_eq(t->stats.crawled, 255);
        cr_expect_eq(t->stats.skipped[SM_SKIP_DEPTH], 256);
        cr_expect_eq(t->stats.discovered, 511);
        cr_expect_eq(t->stats.queued, 0);
        free_watched(t, &w);
    }
}

Test(endings, at_exactly_the_page_budget)
{
    trial *t = new_endless_trial();
    watcher w = {0};
    t->config.max_pages = 100;
    t->config.concurrency = 40;
    run_watched(t, &w);
    cr_expect_eq(t->status, SM_OK, "%s", t->error.message);
    cr_expect_eq(t->stats.ending, SM_END_MAX_PAGES);
    cr_expect_eq(w.pages, 100);
    free_watched(t, &w);
}

Test(endings, on_request)
{
    trial *t = new_endless_trial();
    watcher w = {.stop_at = 30};
    run_watched(t, &w);
    cr_expect_eq(t->status, SM_OK, "%s", t->error.message);
    cr_expect_eq(t->stats.ending, SM_END_INTERRUPTED);
    cr_expect_eq(t->stats.crawled, w.pages);
    free_watched(t, &w);
}

Test(endings, with_the_error_of_a_writer)
{
    trial *t = new_endless_trial();
    watcher w = {.fail_at = 30};
    run_watched(t, &w);
    cr_expect_eq(t->status, SM_ERR_IO);
    cr_expect_str_eq(t->error.message, "out of paper");
    cr_expect_eq(t->stats.ending, SM_END_FAILED);
    free_watched(t, &w);
}

Test(endings, without_a_start_page)
{
    trial *t = trial_new(NULL, NULL);
    watcher w = {0};
    run_watched(t, &w);
    cr_expect_eq(t->status, SM_ERR_NO_SITE);
    cr_expect_eq(t->stats.ending, SM_END_NO_START_PAGE);
    expect_record(t, "/", "'status':404");
    free_watched(t, &w);
}
