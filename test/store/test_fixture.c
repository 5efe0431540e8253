#include <unistd.h>

#include "kit.h"

#define FIXTURE   "test/fixtures/format-1"
#define SITE      "http://site.test"
#define SIX_PAGES SITE "/ " SITE "/old " SITE "/new !" SITE "/gone " SITE "/a.pdf " SITE "/orphan"

STORE_SUITE(fixture);

static void expect_text(sm_str got, const char *want)
{
    cr_expect(sm_str_equal(got, sm_str_of(want)), "%.*s is not %s", SM_STR_ARG(got), want);
}

static sm_status check_home(void *met, void *local, const sm_page *page, sm_error *unused)
{
    (void)local, (void)unused;
    if (page->found_on.ptr)
        return SM_OK;
    *(bool *)met = true;
    cr_assert(page->link_count == 6 && page->asset_count == 1 && page->hreflang_count == 1);
    cr_expect(page->status == 200 && page->bytes == 446);
    cr_expect_eq(page->links[2].type, SM_LINK_INTERNAL_FILE);
    expect_text(page->links[0].text, "Old \"news\"");
    expect_text(page->links[4].rel, "nofollow");
    expect_text(page->assets[0], SITE "/s.css");
    expect_text(page->hreflangs[0].lang, "de");
    expect_text(page->content_type, "text/html");
    expect_text(page->title, "Café “Home”");
    expect_text(page->canonical, SITE "/");
    expect_text(page->description, "The front page");
    expect_text(page->h1, "Welcome");
    expect_text(page->lang, "en");
    expect_text(page->meta_robots, "index");
    expect_text(page->x_robots_tag, "noarchive");
    return SM_OK;
}

Test(fixture, the_first_format_opens)
{
    cr_assert_eq(chdir(project_dir), 0);
    expect_ok(replay(FIXTURE));
    expect_played("+" SITE "/ +" SITE "/sitemap.xml +" SITE "/ +" SITE "/orphan +" SITE
                  "/sitemap.xml " SIX_PAGES " -" SITE "/private -" SITE "/later");
    cr_expect_eq(stats.ending, SM_END_MAX_PAGES);
    cr_expect(stats.discovered == 8 && stats.skipped[SM_SKIP_LIMIT] == 1 && stats.queue_peak == 5);

    bool met = false;
    expect_ok(replay_to(FIXTURE, (sm_writer){&(sm_writer_ops){.page = check_home}, &met}));
    cr_expect(met);

    expect_ok(replay(FIXTURE ".jsonl.zst"));
    expect_played(SIX_PAGES);
}
