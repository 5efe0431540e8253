#include <criterion/criterion.h>
#include <stdio.h>
#include <time.h>

#include "simulation.h"

enum {
    DAY = 24 * 60 * 60,
    THIS_YEAR = 2026 - 1900,
};

typedef enum content {
    NOTHING,
    OWN_TEXT,
    LINKED_ARTICLE,
    IMAGE,
} content;

/* Pages are named by strftime, and link to the dates one step before and after. */
typedef struct calendar {
    const char *format;
    int days;
    int months;
    size_t most;      /* requests, if it has no end */
    const char *also; /* the format of one more link */
    content content;
    int years; /* that the content reaches back */
    int every; /* so many days have one piece of content between them */
} calendar;

static const char *name_of(const char *format, struct tm date, char name[static 128])
{
    timegm(&date);
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    strftime(name, 128, format, &date);
    return name;
}

static bool is_in_range(const calendar *site, struct tm date)
{
    timegm(&date);
    return date.tm_year <= THIS_YEAR && date.tm_year > THIS_YEAR - site->years;
}

static void add_content(sim_page *page, const calendar *site, struct tm date)
{
    long serial = timegm(&date) / DAY + 1000000;
    if (!is_in_range(site, date) || (site->every && serial % site->every))
        return;
    if (site->content == OWN_TEXT)
        sim_article(page, "%ld", serial);
    if (site->content == LINKED_ARTICLE)
        sim_link(page, "/leaf/%s", sim_word(page, serial));
    if (site->content == IMAGE)
        sim_image(page, "/strips/%ld.png", serial);
}

static void serve_calendar(sim_page *page)
{
    const calendar *site = page->site;
    char name[128];
    struct tm date = {.tm_mday = 1};
    const char *end = strptime(page->target, site->format, &date);
    sim_line(page, "Made in %d ms", (int)page->serial);
    if (sim_is_under(page, "/leaf/"))
        sim_article(page, "%s", page->target);
    if (!end || *end) {
        sim_title(page, "%s", page->target);
        return;
    }
    sim_title(page, "%s", name_of("%A %-d %B %Y", date, name));
    add_content(page, site, date);
    if (site->also)
        sim_link(page, "%s", name_of(site->also, date, name));
    for (int sign = -1; sign <= 1; sign += 2) {
        struct tm other = date;
        other.tm_mday += sign * site->days;
        other.tm_mon += sign * site->months;
        if (site->most || is_in_range(site, other))
            sim_link(page, "%s", name_of(site->format, other, name));
    }
}

static sim_plan plan_for(const calendar *site, char start[static 128])
{
    name_of(site->format, (struct tm){.tm_year = THIS_YEAR, .tm_mday = 1}, start);
    return (sim_plan){start, serve_calendar, site, .requests = site->most};
}

Test(traps, end_empty_calendars)
{
    static const calendar rows[] = {
        {"/cal/%Y/%m", .months = 1, .most = 500},
        {"/%Y-%m", .months = 1, .most = 500},
        {"/events/%B-%Y", .months = 1, .most = 500},
        {"/index.php?month=%-m&year=%Y", .months = 1, .most = 500},
        {"/calendar?year=%Y&room=blue&month=%m", .months = 1, .most = 500},
        {"/?m=%Y%m", .months = 1, .most = 500},
        {"/agenda?tx_cal%%5Byear%%5D=%Y&tx_cal%%5Bmonth%%5D=%m", .months = 1, .most = 500},
        {"/calendar/%Y", .months = 12, .most = 500},
        {"/report?year=%Y", .months = 12, .most = 500},
        {"/calendar/%Y/%m/%d", .days = 1, .most = 1000},
        {"/rooms/7?date=%F", .days = 1, .most = 1000},
        {"/day/%Y%m%d.html", .days = 1, .most = 1000},
        {"/plan?on=%d.%m.%Y", .days = 1, .most = 1000},
        {"/plan?on=%m%%2F%d%%2F%Y", .days = 1, .most = 1000},
        {"/plan?start=%F", .days = 7, .most = 500},
        {"/plan?t=%s", .days = 1, .most = 1000},
        {"/cal/%Y/%m", .months = 1, .most = 1000, .also = "/cal/%Y/%m/print"},
        {"/cal/%Y/%m", .months = 1, .most = 1000, .also = "/day/%Y%m%d"},
        {"/cal/%Y/%m", .months = 1, .most = 1000, .also = "/login?next=%%2Fcal%%2F%Y%%2F%m"},
    };
    setenv("TZ", "UTC", 1);
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        sim_expect_cut(plan_for(&rows[i], (char[128]){0}));
}

Test(traps, find_every_event_of_an_endless_calendar)
{
    static const struct {
        calendar site;
        size_t events;
    } rows[] = {
        {{"/cal/%Y/%m", .months = 1, .most = 3000, NULL, LINKED_ARTICLE, .years = 20}, 240},
        {{"/cal?on=%F", .days = 1, .most = 10000, NULL, OWN_TEXT, .years = 10, .every = 90}, 41},
        {{"/on/%F", .days = 1, .most = 10000, NULL, LINKED_ARTICLE, .years = 10, .every = 90}, 41},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        char start[128];
        sim_plan plan = plan_for(&rows[i].site, start);
        plan.articles = rows[i].events;
        sim_expect_cut(plan);
    }
}

Test(traps, spare_archives)
{
    static const struct {
        calendar site;
        size_t pages;
    } rows[] = {
        {{"/archive/%Y/%m/%d", .days = 1, .content = LINKED_ARTICLE, .years = 8}, 2 * 2922},
        {{"/paper?date=%F", .days = 1, .content = OWN_TEXT, .years = 8}, 2922},
        {{"/strip/%Y%m%d", .days = 1, .content = IMAGE, .years = 8}, 2922},
        {{"/minutes/%Y/%m", .months = 1, .content = OWN_TEXT, .years = 100}, 1200},
        {{"/debates?year=%Y", .months = 12, .content = LINKED_ARTICLE, .years = 900}, 2 * 900},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        char start[128];
        sim_plan plan = plan_for(&rows[i].site, start);
        plan.requests = rows[i].pages;
        sim_expect_whole(plan);
    }
}

/* Years list months, months list days, and all three link to their neighbours. */
static void serve_three_views(sim_page *page)
{
    long year = sim_number_after(page, "y=", 0);
    long month = sim_number_after(page, "m=", 0);
    long day = sim_number_after(page, "d=", 0);
    sim_title(page, "Events of %ld-%ld-%ld", year, month, day);
    sim_link(page, "?y=%ld", year - 1);
    sim_link(page, "?y=%ld", year + 1);
    for (long i = 1; i <= 12; i++)
        sim_link(page, "?y=%ld&m=%ld", year, i);
    for (long i = 1; month && i <= 28; i++)
        sim_link(page, "?y=%ld&m=%ld&d=%ld", year, month, i);
    for (long sign = -1; day && sign <= 1; sign += 2)
        sim_link(page, "?y=%ld&m=%ld&d=%ld", year + sign, month, day);
}

static void serve_offsets(sim_page *page)
{
    sim_link(page, "?offset=%ld", sim_number_after(page, "=", 0) - 1);
    sim_link(page, "?offset=%ld", sim_number_after(page, "=", 0) + 1);
}

Test(traps, end_calendars_with_other_units)
{
    sim_expect_cut((sim_plan){"/calendar?y=2026", serve_three_views, .requests = 1200});
    sim_expect_cut((sim_plan){"/calendar?offset=0", serve_offsets, .requests = 300});
}
