#include <criterion/criterion.h>

#include "simulation.h"

#define FIVE_LINKS "about/ shop/ news/ contact/ jobs/"
#define TEN_LINKS  FIVE_LINKS " press/ legal/ stores/ gifts/ sale/"

/*
 * Offers each of the site's words as a link, with '@' standing for the page's own target and '$'
 * for a fresh token.
 */
static void serve_templates(sim_page *page)
{
    sim_title(page, "Not found");
    sim_line(page, "Visitor %d", (int)page->serial);
    sim_image(page, "img/logo.png?v=%d", (int)page->serial);
    for (sm_str rest = sm_str_of(page->site); rest.ptr;) {
        sm_str after = sm_str_cut(&rest, ' ');
        bool has_token = sm_str_contains(after, SM_STR("$"));
        sm_str before = sm_str_cut(&after, has_token ? '$' : '@');
        const char *middle = has_token ? sim_word(page, page->serial) : page->target;
        sim_link(page, "%.*s%s%.*s", SM_STR_ARG(before), after.ptr ? middle : "",
                 SM_STR_ARG(after));
    }
}

Test(traps, end_pages_that_repeat_their_links)
{
    static const struct {
        const char *start;
        const char *links;
        size_t most;
    } rows[] = {
        {"/store/", "more/", 300},
        {"/store/", "products/ more/", 400},
        {"/store/", TEN_LINKS, 2000},
        {"/store/", "en/about/ en/shop/ de/news/ x/y/z/ jobs/ press/ legal/", 1000},
        {"/store/index.php", "about/index.php shop/list.php news/all.php jobs/a.php", 1000},
        {"/store/x/", "../about/us/ ../shop/all/ ../news/top/ ../jobs/new/ ../press/kit/", 1000},
        {"/store/", "about/?from=menu shop/?from=menu news/?from=menu jobs/?from=menu", 1000},
        {"/store/page/", "2/ 3/", 1000},
        {"/store/", "@/", 300},
        {"/it's/", "o'clock/ (a)/ b+c/", 1000},
        {"/p/x", "@-copy", 300},
        {"/p/x", "@a @b", 300},
        {"/p/7", "@0", 300},
        {"/list?a=1", "@&a=1", 400},
        {"/list?a=1", "@&sort=up @&sort=down @&view=grid", 600},
        {"/list?trail=1", "@,1 @,2", 300},
        {"/browse?dir=/", "@sub/ @more/", 300},
        {"/login", "/login?next=@ /join?next=@ /reset?next=@", 1000},
        {"/list?a=1", "@&$=1 /list?$=1", 1500},
        {"/a", "/a?t=$ /b?t=$ /c?t=$ /d?t=$ /e?t=$", 500},
        {"/a", "/$/a /$/b", 700},
        {"/b", "http://$.site.test/x", 30000},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        sim_expect_cut(
            (sim_plan){rows[i].start, serve_templates, rows[i].links, .requests = rows[i].most});
}

static void serve_filters_as_segments(sim_page *page)
{
    sim_title(page, "Results for %s", page->target);
    for (sm_str rest = SM_STR(TEN_LINKS); rest.ptr;) {
        sm_str link = sm_str_cut(&rest, ' ');
        if (!sm_str_contains(sm_str_of(page->target), link))
            sim_link(page, "%.*s", SM_STR_ARG(link));
    }
}

Test(traps, end_segments_in_every_order)
{
    sim_expect_cut((sim_plan){"/find/", serve_filters_as_segments, .requests = 9000});
}

/* Directory listings, whose folders have the same names on every level and hold a file each. */
typedef struct tree {
    int fan_out;
    int depth; /* 0 for a loop of symbolic links */
    size_t requests;
} tree;

static void serve_tree(sim_page *page)
{
    const tree *shape = page->site;
    if (strstr(page->target, ".dat")) {
        page->record.content_type = SM_STR("application/octet-stream");
        return;
    }
    int level = -2;
    uint64_t folder = 0;
    for (const char *c = page->target; *c; c++) {
        level += *c == '/';
        folder = folder * 31 + (unsigned char)*c;
    }
    sim_title(page, "Index of %s", page->target);
    sim_link(page, "%s.dat", sim_word(page, shape->depth ? folder : 0));
    for (int i = 0; (level < shape->depth || !shape->depth) && i < shape->fan_out; i++)
        sim_link(page, "s%d/", i);
}

Test(traps, spare_trees_of_files_and_end_their_loops)
{
    static const tree real[] = {{1, 40, 2 * 41}, {2, 10, 2 * 2047}, {5, 4, 2 * 781}};
    for (size_t i = 0; i < SM_COUNT(real); i++)
        sim_expect_whole((sim_plan){"/pub/", serve_tree, &real[i], .requests = real[i].requests});

    static const tree loops[] = {{1, 0, 1000}, {2, 0, 1000}, {8, 0, 2500}};
    for (size_t i = 0; i < SM_COUNT(loops); i++)
        sim_expect_cut((sim_plan){"/pub/", serve_tree, &loops[i], .requests = loops[i].requests});
}

/* Page n links to ten children, and says nothing but its number, if that. */
static void serve_numbered_tree(sim_page *page)
{
    long number = sim_number_after(page, "p/", sim_number_after(page, "id=", 0));
    if (sim_is_under(page, "/text/"))
        sim_line(page, "Page %ld", number);
    else if (!sim_is_under(page, "/empty/"))
        sim_title(page, "Page %ld", number);
    for (long child = 10 * number + 1; child <= 10 * number + 10 && child < 6000; child++)
        sim_link(page, "%s%ld", strchr(page->target, '?') ? "?id=" : "", child);
}

Test(traps, spare_trees_of_pages_that_differ_only_in_a_number)
{
    static const char *const starts[] = {"/p/0", "/text/p/0", "/empty/p/0", "/show?id=0"};
    for (size_t i = 0; i < SM_COUNT(starts); i++)
        sim_expect_whole((sim_plan){starts[i], serve_numbered_tree, .requests = 6000});
}

/* The last page of each version's manual links to the next version, which is the same. */
static void serve_versions(sim_page *page)
{
    long version = sim_number_after(page, "/v", 0);
    long number = sim_number_after(page, "/p", 0);
    sim_article(page, "%ld", number);
    if (number < 999)
        sim_link(page, "p%ld", number + 1);
    else if (version < 8)
        sim_link(page, "../v%ld/p0", version + 1);
}

Test(traps, spare_copies_of_a_manual)
{
    sim_expect_whole((sim_plan){"/docs/v1/p0", serve_versions, .requests = 8000});
}

/* A real page may have any URL. */
static void serve_articles_in_a_row(sim_page *page)
{
    sim_article(page, "%s", page->target);
    if (strlen(page->target) < 1000)
        sim_link(page, "%s%s", page->target, (const char *)page->site);
}

Test(traps, spare_whatever_yields)
{
    sim_expect_whole((sim_plan){"/a/", serve_articles_in_a_row, "a/", .requests = 500});
    sim_expect_whole((sim_plan){"/a?b", serve_articles_in_a_row, "&b", .requests = 499});
}
