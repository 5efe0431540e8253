#include <criterion/criterion.h>
#include <stdio.h>

#include "simulation.h"

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

/* A paginated list of items, of which some may be sold out and so look alike. */
typedef struct shop {
    const char *list; /* the formats of the URLs */
    const char *item;
    long pages;
    long per_page;
    enum {
        ENDS,
        GOES_ON_EMPTY,
        REPEATS_LAST_PAGE,
        GOES_ON_WITH_OFFERS, /* a random choice of known items */
    } after;
    long sold_out[2]; /* from, to */
    const char *list_robots;
    bool names_items;
} shop;

static void serve_item(sim_page *page, const shop *site, long id)
{
    sim_title(page, "Item");
    if (id >= site->sold_out[0] && id < site->sold_out[1])
        sim_line(page, "Sold out");
    else
        sim_article(page, "%ld", id);
}

static void serve_shop(sim_page *page)
{
    const shop *site = page->site;
    long number;
    if (sscanf(page->target, site->item, &number) == 1) {
        serve_item(page, site, number);
        return;
    }
    cr_assert_eq(sscanf(page->target, site->list, &number), 1);
    if (site->list_robots)
        page->record.meta_robots = sm_str_of(site->list_robots);
    sim_title(page, "Shop, page %ld", number);
    sim_line(page, "Page %ld, made at 12:%02d", number, (int)page->serial % 60);
    for (long i = 0; i < site->per_page && (number < site->pages || site->after > GOES_ON_EMPTY);
         i++) {
        long id = SM_MIN(number, site->pages - 1) * site->per_page + i;
        if (number >= site->pages && site->after == GOES_ON_WITH_OFFERS)
            id = (long)((page->serial * 7919 + i * 104729) % (site->pages * site->per_page));
        sim_link(page, site->item, id);
        if (site->names_items)
            sim_line(page, "%s", sim_word(page, id));
    }
    if (number + 1 < site->pages || site->after != ENDS)
        sim_link(page, site->list, number + 1);
}

static sim_plan plan_for(const shop *site, size_t requests, char start[static 64])
{
    snprintf(start, 64, site->list, 0L);
    size_t articles = site->pages * site->per_page - (site->sold_out[1] - site->sold_out[0]);
    return (sim_plan){start, serve_shop, site, articles, .requests = requests};
}

Test(traps, end_pagination_that_outlasts_its_items)
{
    static const struct {
        shop site;
        size_t most;
    } rows[] = {
        {{"/list?page=%ld", "/item/%ld", 0, 0, .after = GOES_ON_EMPTY}, 250},
        {{"/list/page/%ld", "/item/%ld", 0, 0, .after = GOES_ON_EMPTY}, 250},
        {{"/list?p=%ld", "/item?id=%ld", 20, 10, .after = REPEATS_LAST_PAGE}, 1400},
        {{"/all?p=%ld", "/item/%ld", 20, 10, GOES_ON_WITH_OFFERS, .names_items = true}, 1600},
        {{"/tag?p=%ld", "/item/%ld", 300, 2, GOES_ON_EMPTY, .list_robots = "noindex"}, 2500},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        sim_expect_cut(plan_for(&rows[i].site, rows[i].most, (char[64]){0}));
}

Test(traps, spare_catalogues)
{
    static const shop rows[] = {
        {"/blog?page=%ld", "/post/%ld", 3000, .per_page = 1},
        {"/tag?page=%ld", "/post/%ld", 1000, 1, .list_robots = "noindex, nofollow"},
        {"/a?p=%ld", "/item?id=%ld", 200, 20, .sold_out = {100, 3000}},
        {"/b?p=%ld", "/item?id=%ld", 200, 20, .sold_out = {0, 3000}},
        {"/c?p=%ld", "/item/%ld", 1000, 5, .sold_out = {50, 4900}, .names_items = true},
        {"/d?p=%ld", "/item/%ld", 1, 5000, .sold_out = {0, 4500}, .list_robots = "noindex"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        size_t pages = rows[i].pages * (1 + rows[i].per_page);
        sim_expect_whole(plan_for(&rows[i], pages, (char[64]){0}));
    }
}

/* Each item links to the next alone. */
static void serve_items_in_a_row(sim_page *page)
{
    long id = sim_number_after(page, "=", 0);
    serve_item(page, page->site, id);
    if (id < 1999)
        sim_link(page, "?id=%ld", id + 1);
}

Test(traps, outlast_a_run_of_sold_out_items)
{
    static const shop site = {.sold_out = {300, 1400}};
    sim_expect_whole((sim_plan){"/item?id=0", serve_items_in_a_row, &site, .requests = 2000});
}

/* One page lists all items. A second list shows them again page by page, and then one more. */
static void serve_second_list(sim_page *page)
{
    long number = sim_number_after(page, "=", -1);
    if (sim_is_under(page, "/item/")) {
        sim_article(page, "%s", page->target);
    } else if (number < 0) {
        sim_prose(page, "all");
        for (long id = 0; id < 2000; id++)
            sim_link(page, "/item/%ld", id);
        sim_link(page, "/list?page=0");
    } else {
        page->record.meta_robots = sm_str_of(page->site);
        for (long i = 0; i < 4; i++)
            sim_link(page, "/item/%ld", SM_MIN(4 * number + i, 2000));
        sim_link(page, "?page=%ld", SM_MIN(number + 1, 500));
    }
}

Test(traps, follow_a_list_whose_items_were_seen)
{
    sim_expect_whole((sim_plan){"/all", serve_second_list, NULL, .requests = 2503});
    sim_expect_whole((sim_plan){"/all?", serve_second_list, "noindex", .requests = 2503});
}

/* The same with one item a page, and the last hundred in the second list alone. */
static void serve_narrow_list(sim_page *page)
{
    long number = sim_number_after(page, "=", -1);
    if (number < 0) {
        serve_second_list(page);
        return;
    }
    page->record.meta_robots = sm_str_of(page->site);
    sim_link(page, "/item/%ld", number);
    sim_link(page, "?page=%ld", SM_MIN(number + 1, 2099));
}

Test(traps, follow_a_list_of_one_item_a_page_whose_items_were_seen)
{
    sim_expect_whole((sim_plan){"/all", serve_narrow_list, NULL, .requests = 4201});
    sim_expect_whole((sim_plan){"/all?", serve_narrow_list, "noindex", .requests = 4201});
}

/* Photos with one title and no text, and posts that say no more than their number. */
static void serve_bare_pages(sim_page *page)
{
    long number = sim_number_after(page, "=", -1);
    if (number < 0) {
        sim_title(page, "%s", page->target);
        return;
    }
    sim_title(page, "Gallery");
    (sim_is_under(page, "/blog") ? sim_link : sim_image)(page, page->site, number);
    sim_link(page, "?n=%ld", SM_MIN(number + 1, 2499));
}

Test(traps, spare_pages_that_say_little)
{
    static const sim_plan rows[] = {
        {"/photo?n=0", serve_bare_pages, "/files/%ld.jpg", .requests = 2500},
        {"/iiif?n=0", serve_bare_pages, "/scans/%ld/full/default.jpg", .requests = 2500},
        {"/photo.php?n=0", serve_bare_pages, "/image.php?id=%ld&size=big", .requests = 2500},
        {"/view?n=0", serve_bare_pages, "/resize?url=%%2Fimg%ld.jpg&w=800", .requests = 2500},
        {"/blog?n=0", serve_bare_pages, "/post/%ld", .requests = 5000},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        sim_expect_whole(rows[i]);
}

typedef struct facets {
    enum {
        IN_ORDER,   /* a link sets one filter, and those that are set come in a fixed order */
        ALL_NAMED,  /* the same, with unset filters spelled out */
        APPENDED,   /* a link adds its filter at the end */
        COMMA_LIST, /* tags=a1,b2 */
    } style;
    int count;
    int values;
    size_t most;
} facets;

enum {
    PRODUCTS = 100
};

static void link_with_filter(sim_page *page, const long *chosen, int facet, long value)
{
    const facets *site = page->site;
    bool is_first = !strchr(page->target, '?');
    if (site->style >= APPENDED) {
        if (!chosen[facet] && site->style == APPENDED)
            sim_link(page, "%s%c%c=%ld", page->target, is_first ? '?' : '&', 'A' + facet, value);
        else if (!chosen[facet])
            sim_link(page, "%s%s%c=%ld", page->target, is_first ? "?tags=" : "%2c", 'A' + facet,
                     value);
        return;
    }
    sm_buf query = {0};
    for (int i = 0; i < site->count; i++) {
        long set = i == facet ? value : chosen[i];
        if (set || site->style == ALL_NAMED)
            sm_buf_printf(&query, "%s%c=%ld", query.len ? "&" : "?", 'A' + i, set);
    }
    sim_link(page, "/shop%s", sm_buf_text(&query));
    sm_buf_deinit(&query);
}

/* The title names the filters that are set, and the page shows the first products that match. */
static void serve_facets(sim_page *page)
{
    const facets *site = page->site;
    if (sim_is_under(page, "/product/")) {
        sim_article(page, "%s", page->target);
        return;
    }
    long chosen[26];
    sm_buf title = {0};
    for (int i = 0; i < site->count; i++) {
        chosen[i] = sim_number_after(page, (char[]){(char)('A' + i), '=', '\0'}, 0);
        if (chosen[i])
            sm_buf_printf(&title, "%s ", sim_word(page, 100 * i + chosen[i]));
    }
    sim_title(page, "%sin the shop", sm_buf_text(&title));
    sm_buf_deinit(&title);
    for (long id = 0, shown = 0; id < PRODUCTS && (shown < 30 || !strchr(page->target, '?'));
         id++) {
        bool matches = true;
        for (int i = 0; i < site->count; i++)
            matches &= !chosen[i] || chosen[i] == 1 + (id >> i % 7) % (site->values + 1);
        if (matches) {
            shown++;
            sim_prose(page, "excerpt %ld", id);
            sim_link(page, "/product/%ld", id);
        }
    }
    for (int i = 0; i < site->count; i++) {
        for (long value = 1; value <= site->values; value++)
            link_with_filter(page, chosen, i, value);
    }
}

Test(traps, end_combined_filters)
{
    static const facets rows[] = {
        {IN_ORDER, 6, 5, 4500}, {IN_ORDER, 20, 1, 2000},  {ALL_NAMED, 7, 5, 5000},
        {APPENDED, 5, 3, 4000}, {COMMA_LIST, 6, 3, 5000},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        sim_expect_cut(
            (sim_plan){"/shop", serve_facets, &rows[i], PRODUCTS, .requests = rows[i].most});
}

/* Every combination of three counters is a real page. */
static void serve_grid(sim_page *page)
{
    long at[3];
    cr_assert_eq(sscanf(page->target, page->site, &at[0], &at[1], &at[2]), 3);
    sim_article(page, "%s", page->target);
    for (size_t i = 0; i < SM_COUNT(at); i++) {
        if (++at[i] < 15)
            sim_link(page, page->site, at[0], at[1], at[2]);
        at[i]--;
    }
}

Test(traps, spare_real_combinations)
{
    static const char *const formats[] = {
        "/read?book=%ld&chapter=%ld&verse=%ld&version=kjv",
        "/map?at=%ld,%ld&zoom=%ld",
        "/tiles/%ld/%ld/%ld",
    };
    for (size_t i = 0; i < SM_COUNT(formats); i++) {
        char start[64];
        snprintf(start, sizeof start, formats[i], 0L, 0L, 0L);
        sim_expect_whole((sim_plan){start, serve_grid, formats[i], .requests = 15 * 15 * 15});
    }
}
