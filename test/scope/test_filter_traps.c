#include <criterion/criterion.h>
#include <stdio.h>

#include "simulation.h"

enum {
    MAX_FACETS = 24
};

typedef enum style {
    IN_ORDER,   /* a link sets one filter, and those that are set come in a fixed order */
    ALL_NAMED,  /* the same, with unset filters spelled out */
    APPENDED,   /* a link adds its filter at the end */
    REPEATED,   /* tag=a&tag=b */
    COMMA_LIST, /* tags=a,b */
} style;

typedef struct shop {
    style style;
    int facets;
    int values;
    int pages; /* with three sort orders, if there are any */
    size_t most;
} shop;

static void link_to_choice(sim_page *page, const long *choice, int count)
{
    const shop *site = page->site;
    sm_buf query = {0};
    for (int i = 0; i < count; i++) {
        if (choice[i] || site->style == ALL_NAMED)
            sm_buf_printf(&query, "%s%c=%ld", query.len ? "&" : "?", 'a' + i, choice[i]);
    }
    sim_link(page, "/shop%s", sm_buf_text(&query));
    sm_buf_deinit(&query);
}

static void serve_choices(sim_page *page)
{
    const shop *site = page->site;
    int count = site->facets + (site->pages ? 2 : 0);
    long choice[MAX_FACETS];
    for (int i = 0; i < count; i++)
        choice[i] = sim_number_after(page, (char[]){(char)('a' + i), '=', '\0'}, 0);
    for (int i = 0; i < count; i++) {
        long chosen = choice[i];
        bool is_pager = i == site->facets + 1;
        long last = i < site->facets ? site->values
                    : is_pager       ? SM_MIN(chosen + 1, site->pages)
                                     : 3;
        for (choice[i] = is_pager ? last : 1; choice[i] <= last; choice[i]++)
            link_to_choice(page, choice, count);
        choice[i] = chosen;
    }
}

static void serve_shop(sim_page *page)
{
    const shop *site = page->site;
    if (site->style == IN_ORDER || site->style == ALL_NAMED) {
        serve_choices(page);
        return;
    }
    bool is_first = !strchr(page->target, '?');
    for (int i = 0; i < site->facets * site->values; i++) {
        char name[] = {(char)('a' + i / site->values), '=', '\0'};
        char value[16];
        snprintf(value, sizeof value, "v%dx", i);
        if (strstr(page->target, site->style == APPENDED ? name : value))
            continue;
        if (site->style == COMMA_LIST)
            sim_link(page, "%s%s%s", page->target, is_first ? "?tags=" : "%2C", value);
        else
            sim_link(page, "%s%c%s%s", page->target, is_first ? '?' : '&',
                     site->style == APPENDED ? name : "tag=", value);
    }
}

Test(traps, end_combined_filters)
{
    static const shop rows[] = {
        {IN_ORDER, 6, 5, 0, 4000},   {IN_ORDER, 8, 6, 20, 4000}, {IN_ORDER, 20, 1, 0, 1500},
        {IN_ORDER, 12, 1, 30, 2500}, {IN_ORDER, 3, 8, 50, 8000}, {ALL_NAMED, 7, 5, 0, 3000},
        {APPENDED, 6, 4, 0, 2000},   {REPEATED, 1, 20, 0, 1500}, {COMMA_LIST, 1, 20, 0, 1500},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        sim_expect_trap((sim_plan){"/shop", serve_shop, &rows[i], rows[i].most, NULL});
}

/* Every combination of three counters is a real page. */
typedef struct grid {
    const char *format;
    long sizes[3];
} grid;

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static void serve_grid(sim_page *page)
{
    const grid *site = page->site;
    long at[3] = {0};
    if (sscanf(page->target, site->format, &at[0], &at[1], &at[2]) < 1)
        cr_assert_fail("%s", page->target);
    for (size_t i = 0; i < SM_COUNT(at); i++) {
        if (++at[i] < site->sizes[i])
            sim_link(page, site->format, at[0], at[1], at[2]);
        at[i]--;
    }
}

Test(traps, spare_catalogues)
{
    static const grid rows[] = {
        {"/item?id=%ld", {150000, 1, 1}},
        {"/item?cat=c%ld&id=%ld", {300, 500, 1}},
        {"/index.php?option=content&view=article&cat=%ld&id=%ld&lang=en&menu=7", {100, 500, 1}},
        {"/list?cat=%ld&sort=s%ld&page=%ld", {10, 3, 2000}},
        {"/read?book=%ld&chapter=%ld&verse=%ld&version=kjv", {60, 30, 30}},
        {"/map?at=%ld,%ld&zoom=3", {100, 100, 1}},
        {"/wiki?title=The+Life+and+Times+of+%ld&action=view", {20000, 1, 1}},
        {"/tiles/%ld/%ld/%ld", {30, 30, 30}},
        {"/manual/v%ld/l%ld/p%ld.html", {20, 20, 100}},
        {"/flights/city%ld/to/city%ld", {150, 150, 1}},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        const long *sizes = rows[i].sizes;
        char start[128];
        snprintf(start, sizeof start, rows[i].format, 0L, 0L, 0L);
        sim_expect_whole((sim_plan){.start = start, serve_grid, &rows[i]},
                         sizes[0] * sizes[1] * sizes[2]);
    }
}
