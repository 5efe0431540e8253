#include <criterion/criterion.h>
#include <openssl/evp.h>

#include "simulation.h"

#define FIVE_LINKS "about/ shop/ news/ contact/ jobs/"
#define TEN_LINKS  FIVE_LINKS " press/ legal/ stores/ gifts/ sale/"

/* Offers each of the site's words as a link, with '@' standing for the page's own target. */
static void serve_templates(sim_page *page)
{
    for (sm_str rest = sm_str_of(page->site); rest.ptr;) {
        sm_str after = sm_str_cut(&rest, ' ');
        sm_str before = sm_str_cut(&after, '@');
        sim_link(page, "%.*s%s%.*s", SM_STR_ARG(before), after.ptr ? page->target : "",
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
        {"/store/", "more/", 10},
        {"/store/", "products/ more/", 100},
        {"/store/", "a/b/", 10},
        {"/store/", "about/ shop/ news/", 50},
        {"/store/", FIVE_LINKS, 200},
        {"/store/", TEN_LINKS, 250},
        {"/about/", TEN_LINKS, 250},
        {"/store/", "a/ b/ c/ d/ e/ f/ g/ h/ i/ j/", 1200},
        {"/store/", "en/about/ en/shop/ de/news/ x/y/z/ jobs/ press/ legal/", 500},
        {"/store/index.php", "about/index.php shop/list.php news/all.php jobs/a.php faq/b.php",
         300},
        {"/store/", "about/ shop/list.html news/ jobs/a.html legal/ press/ faq.html", 500},
        {"/store/x/", "../about/us/ ../shop/all/ ../news/top/ ../jobs/new/ ../press/kit/", 300},
        {"/store", "@/about @/shop @/news @/contact @/jobs @/press @/legal @/gifts", 200},
        {"/store/", "about/?from=menu shop/?from=menu news/?from=menu jobs/?from=menu", 120},
        {"/store/page/", "2/", 15},
        {"/store/page/", "2/ 3/", 4000},
        {"/store/", "@/", 10},
        {"/it's/", "o'clock/ (a)/ b+c/ $x/", 150},
        {"/p/x", "@x", 15},
        {"/p/x", "@-copy", 15},
        {"/p/x", "@a @b", 1500},
        {"/p/7", "@0", 35},
        {"/list?a=1", "@&a=1", 15},
        {"/list?a=1", "@&sort=up @&sort=down @&view=grid", 1500},
        {"/list?trail=1", "@,1 @,2", 1500},
        {"/browse?dir=/", "@sub/ @more/", 100},
        {"/login", "/login?next=@", 10},
        {"/login", "/login?next=@ /join?next=@ /reset?next=@", 20},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        sim_expect_trap(
            (sim_plan){rows[i].start, serve_templates, rows[i].links, rows[i].most, NULL});
}

static void serve_menu_without_current_entry(sim_page *page)
{
    for (sm_str rest = SM_STR(FIVE_LINKS " press/ legal/"); rest.ptr;) {
        sm_str link = sm_str_cut(&rest, ' ');
        if (!sm_str_ends_with(sm_str_of(page->target), link))
            sim_link(page, "%.*s", SM_STR_ARG(link));
    }
}

static void serve_filters_as_segments(sim_page *page)
{
    for (sm_str rest = SM_STR(TEN_LINKS); rest.ptr;) {
        sm_str link = sm_str_cut(&rest, ' ');
        if (!sm_str_contains(sm_str_of(page->target), link))
            sim_link(page, "%.*s", SM_STR_ARG(link));
    }
}

static void serve_new_segment(sim_page *page)
{
    sim_link(page, "level%zu/", strlen(page->target));
}

static void serve_new_parameter(sim_page *page)
{
    sim_link(page, "%s&p%zu=1", page->target, strlen(page->target));
}

static void serve_encoded_return(sim_page *page)
{
    sm_buf encoded = {0};
    for (const char *c = page->target; *c; c++)
        sm_buf_printf(&encoded, sm_is_alnum(*c) ? "%c" : "%%%02X", *c);
    sim_link(page, "/login?next=%s", sm_buf_text(&encoded));
    sim_link(page, "/join?next=%s", sm_buf_text(&encoded));
    sm_buf_deinit(&encoded);
}

static void serve_base64_return(sim_page *page)
{
    unsigned char encoded[12000];
    EVP_EncodeBlock(encoded, (const unsigned char *)page->target, (int)strlen(page->target));
    sim_link(page, "/login?back=%s", encoded);
}

static void serve_escaped_again(sim_page *page)
{
    sim_link(page, "/tag/a%%25%s", strchr(page->target, '%') + 1);
}

Test(traps, end_urls_that_never_repeat)
{
    static const sim_plan rows[] = {
        {"/menu/", serve_menu_without_current_entry, NULL, 3500, NULL},
        {"/find/", serve_filters_as_segments, NULL, 4000, NULL},
        {"/deep/", serve_new_segment, NULL, 60, NULL},
        {"/list?a=1", serve_new_parameter, NULL, 60, NULL},
        {"/login", serve_encoded_return, NULL, 15, NULL},
        {"/login", serve_base64_return, NULL, 20, NULL},
        {"/tag/a%20b", serve_escaped_again, NULL, 15, NULL},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        sim_expect_trap(rows[i]);
}

typedef struct tree {
    const char *stem;
    bool names_level;
    int fan_out;
    int depth;
    size_t pages;
} tree;

static void serve_tree(sim_page *page)
{
    const tree *shape = page->site;
    int level = -2;
    for (const char *c = page->target; *c; c++)
        level += *c == '/';
    sim_link(page, "../");
    for (int i = 0; level < shape->depth && i < shape->fan_out; i++)
        sim_link(page, "%s%d/", shape->stem, shape->names_level ? 100 * level + i : i);
}

Test(traps, spare_deep_trees)
{
    static const tree rows[] = {
        {"part", true, 1, 40, 41}, {"part", true, 2, 14, 32767}, {"part", true, 6, 5, 9331},
        {"s", false, 20, 3, 8421}, {"", false, 10, 4, 11111},    {"", false, 3, 6, 1093},
        {"", false, 40, 3, 65641},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        sim_expect_whole((sim_plan){.start = "/docs/", serve_tree, &rows[i]}, rows[i].pages);
}

static void serve_listed_tree(sim_page *page)
{
    snprintf(page->title, sizeof page->title, "Index of /docs/");
    serve_tree(page);
}

Test(traps, give_listed_trees_room_and_end_their_loops)
{
    static const tree real[] = {
        {"s", false, 1, 16, 17}, {"s", false, 2, 12, 8191}, {"s", false, 5, 5, 3906}};
    for (size_t i = 0; i < SM_COUNT(real); i++)
        sim_expect_whole((sim_plan){.start = "/docs/", serve_listed_tree, &real[i]}, real[i].pages);

    static const tree loops[] = {
        {"s", false, 1, 999, 25}, {"s", false, 2, 999, 11000}, {"s", false, 8, 999, 11000}};
    for (size_t i = 0; i < SM_COUNT(loops); i++)
        sim_expect_trap((sim_plan){"/docs/", serve_listed_tree, &loops[i], loops[i].pages, NULL});
}

/* Each of the site's words is a page that links to the next one. */
static void serve_listed_pages(sim_page *page)
{
    sm_str self = sm_str_of(page->target);
    sm_str previous = SM_ABSENT;
    for (sm_str rest = sm_str_of(page->site); rest.ptr;) {
        sm_str link = sm_str_cut(&rest, ' ');
        if (sm_str_equal(previous, self))
            sim_link(page, "%.*s", SM_STR_ARG(link));
        previous = link;
    }
}

Test(traps, spare_real_paths_that_look_alike)
{
    static const struct {
        const char *start;
        const char *pages;
        size_t count;
    } rows[] = {
        {"/img/", "/img/ /img/img/ /img/img/img/ /img/img/img/a", 4},
        {"/a/b/", "/a/b/ /a/b/a/b/ /a/b/a/b/a/b/ /a/b/a/b/a/b/c", 4},
        {"/t/0/", "/t/0/ /t/0/0/0/0/0.png", 2},
        {"/w/ass", "/w/ass /w/asse /w/asses /w/assess /w/assesse /w/assesses", 6},
        {"/n/1", "/n/1 /n/11 /n/111 /n/1111 /n/11111 /n/111111 /n/1111111", 7},
        {"/item?id=5", "/item?id=5 /login?next=/item?id=5 /search?q=why?", 3},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        sim_expect_whole((sim_plan){.start = rows[i].start, serve_listed_pages, rows[i].pages},
                         rows[i].count);
}
