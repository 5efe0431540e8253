/* Sites that mark some of their pages as not content. */
#include <criterion/criterion.h>

#include "simulation.h"

/* Articles share their script with forms and with histories that have no end. */
static void serve_wiki(sim_page *page)
{
    long number = sim_number_after(page, "title=", 0);
    sim_link(page, "/w?action=login&returnto=%s", sim_word(page, page->serial));
    if (!strchr(page->target, '&')) {
        sim_article(page, "%ld", number);
        sim_link(page, "?title=%ld", (number + 1) % 500);
        sim_link(page, "?title=%ld&action=edit", number);
        sim_link(page, "?title=%ld&oldid=0", number);
        return;
    }
    sim_prose(page, "%s", page->target);
    if (page->site)
        page->record.meta_robots = sm_str_of(page->site);
    else
        sim_canonical(page, "?title=%ld", number);
    if (strstr(page->target, "oldid"))
        sim_link(page, "?title=%ld&oldid=%ld", number, sim_number_after(page, "oldid=", 0) + 1);
}

Test(traps, sample_what_is_marked)
{
    sim_expect_cut((sim_plan){"/w?title=0", serve_wiki, "noindex", 500, .requests = 700});
    sim_expect_cut((sim_plan){"/w?title=1", serve_wiki, NULL, 500, .requests = 700});
}

/* An index of 1,500 items. The first so many are marked. */
static void serve_items(sim_page *page)
{
    const long *marked = page->site;
    long id = sim_number_after(page, "=", -1);
    sim_prose(page, "%ld", id);
    for (long i = 0; id < 0 && i < 1500; i++)
        sim_link(page, "/item?id=%ld", i);
    if (id >= 0 && id < *marked)
        page->record.meta_robots = SM_STR("noindex");
}

Test(traps, reopen_a_family_that_yields_after_all)
{
    sim_expect_cut((sim_plan){"/all", serve_items, &(long){1500}, .requests = 100});
    sim_expect_whole((sim_plan){"/all", serve_items, &(long){1300}, .requests = 1501});
}

/* Forms and articles differ only in a parameter's value, and the few articles come last. */
static void serve_actions(sim_page *page)
{
    sim_prose(page, "%s", page->target);
    for (long i = 0; !strchr(page->target, '?') && i < 503; i++)
        sim_link(page, "/w?id=%ld&action=%s", i, i < 500 ? "edit" : "view");
    if (strstr(page->target, "edit"))
        page->record.meta_robots = SM_STR("noindex");
}

Test(traps, sample_a_new_value_of_a_parameter)
{
    sim_expect_whole((sim_plan){"/index", serve_actions, .requests = 504});
}

Test(traps, leave_alone_what_the_user_or_a_sitemap_asks_for)
{
    sim_plan plan = {"/all", serve_items, &(long){1500}, .requests = 1501};
    plan.crawl_family = SIM_ORIGIN "/item?id";
    sim_expect_whole(plan);

    plan.crawl_family = NULL;
    plan.sitemap = "/item?id=%ld";
    plan.sitemap_entries = 1500;
    plan.start = "/all?";
    sim_expect_whole(plan);
}

Test(traps, ignore_a_mark_that_every_page_has)
{
    sim_expect_whole(
        (sim_plan){"/all", serve_items, &(long){0}, .requests = 1501, .robots = "noindex"});
}

/* The start page is nofollow, as every page of cgit is. Items that are sold out look alike. */
static void serve_sold_out(sim_page *page)
{
    for (long i = 0; !strchr(page->target, '=') && i < 300; i++)
        sim_link(page, "/item?id=%ld", i);
    sim_prose(page, "%s", strchr(page->target, '=') ? "/team" : "all");
}

Test(traps, ignore_nofollow_that_every_page_has)
{
    sim_expect_whole((sim_plan){"/all", serve_sold_out, .requests = 301, .robots = "nofollow"});
}

/* Lists lead to their items through redirects. */
static void serve_redirects(sim_page *page)
{
    long number = sim_number_after(page, "=", -1);
    if (sim_is_under(page, "/go")) {
        sim_redirect(page, "/item/%ld", number);
    } else if (sim_is_under(page, "/list")) {
        page->record.meta_robots = SM_STR("noindex");
        sim_link(page, "/go?to=%ld", number);
        sim_link(page, "?page=%ld", SM_MIN(number + 1, 499));
    } else {
        sim_article(page, "%s", page->target);
    }
}

Test(traps, credit_a_list_through_redirects)
{
    sim_expect_whole((sim_plan){"/list?page=0", serve_redirects, .requests = 1500});
}

static void serve_items_with_one_canonical(sim_page *page)
{
    if (sim_is_under(page, "/list")) {
        for (long i = 0; i < 500; i++)
            sim_link(page, "/item.php?id=%ld", i);
        return;
    }
    sim_canonical(page, "/item.php");
    sim_article(page, "%s", page->target);
}

Test(traps, test_a_canonical_url_that_only_lacks_the_query)
{
    sim_expect_whole((sim_plan){"/list", serve_items_with_one_canonical, .requests = 501});
}

static void serve_script_with_one_canonical(sim_page *page)
{
    bool is_item = strchr(page->target, '?');
    for (long i = 0; !is_item && i < 500; i++)
        sim_link(page, "/index.php?id=%ld", i);
    sim_canonical(page, "/index.php");
    sim_title(page, "%s", sim_word(page, (uint64_t)sim_number_after(page, "=", 500)));
    sim_article(page, "%s", page->target);
}

Test(traps, doubt_a_canonical_url_that_many_titles_share)
{
    sim_expect_whole((sim_plan){"/index.php", serve_script_with_one_canonical, .requests = 501});
}

static void serve_items_in_two_menus(sim_page *page)
{
    long id = sim_number_after(page, "id=", -1);
    for (long i = 0; id < 0 && i < 500; i++)
        sim_link(page, "/item?id=%ld&menu=2", i);
    if (id >= 0)
        sim_canonical(page, "/item?id=%ld&menu=1", id);
    sim_prose(page, "%ld", id);
}

Test(traps, do_not_cut_a_family_for_naming_its_own_pages_as_canonical)
{
    sim_expect_whole((sim_plan){"/list", serve_items_in_two_menus, .requests = 501});
}
