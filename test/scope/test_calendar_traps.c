#include <criterion/criterion.h>
#include <stdio.h>
#include <time.h>

#include "simulation.h"

enum {
    DAY = 24 * 60 * 60
};

typedef enum content {
    NOTHING,
    NUMBERED_ARTICLE,
    DATED_ARTICLE,
    TITLE,
} content;

/* Pages are named by strftime, and link to the dates one step before and after. */
typedef struct calendar {
    const char *format;
    int days;
    int months;
    size_t most;      /* requests for a trap; 0 for an archive */
    const char *also; /* the format of one more link */
    content content;
    int years; /* that an archive reaches back */
} calendar;

/* The first of January, so that any format can name it. */
static struct tm new_year(int years_ago)
{
    struct tm now;
    gmtime_r(&(time_t){time(NULL)}, &now);
    return (struct tm){.tm_year = now.tm_year - years_ago, .tm_mday = 1};
}

static const char *name_of(const char *format, struct tm date, char name[static 128])
{
    timegm(&date);
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    strftime(name, 128, format, &date);
    return name;
}

static void add_content(sim_page *page, const calendar *site, struct tm date)
{
    char name[128];
    long serial = timegm(&date) / DAY + 1000000;
    if (site->content == NUMBERED_ARTICLE)
        sim_link(page, "/leaf/%ld", serial);
    if (site->content == DATED_ARTICLE)
        sim_link(page, "%s", name_of("/leaf/%F", date, name));
    if (site->content == TITLE)
        snprintf(page->title, sizeof page->title, "Strip %ld", serial);
    else
        snprintf(page->title, sizeof page->title, "%.60s", name_of("%A %-d %B %Y", date, name));
    if (site->also)
        sim_link(page, "%s", name_of(site->also, date, name));
}

static void serve_calendar(sim_page *page)
{
    const calendar *site = page->site;
    struct tm date = {.tm_mday = 1};
    const char *end = strptime(page->target, site->format, &date);
    if (!end || *end)
        return;
    add_content(page, site, date);
    for (int sign = -1; sign <= 1; sign += 2) {
        struct tm other = date;
        other.tm_mday += sign * site->days;
        other.tm_mon += sign * site->months;
        timegm(&other);
        int years_ago = new_year(0).tm_year - other.tm_year;
        char name[128];
        if (site->most || (years_ago >= 1 && years_ago <= site->years))
            sim_link(page, "%s", name_of(site->format, other, name));
    }
}

Test(traps, end_calendars)
{
    static const calendar rows[] = {
        {"/cal/%Y/%m", .months = 1, .most = 150},
        {"/x/%Y/%-m/", .months = 1, .most = 550},
        {"/%Y-%m", .months = 1, .most = 550},
        {"/events/%B-%Y", .months = 1, .most = 150},
        {"/view/%Y/%b", .months = 1, .most = 550},
        {"/index.php?month=%-m&year=%Y", .months = 1, .most = 550},
        {"/calendar?y=%Y&m=%-m&view=grid", .months = 1, .most = 150},
        {"/calendar?year=%Y&room=blue&month=%m", .months = 1, .most = 700},
        {"/?m=%Y%m", .months = 1, .most = 550},
        {"/agenda?tx_cal%%5Byear%%5D=%Y&tx_cal%%5Bmonth%%5D=%m", .months = 1, .most = 700},
        {"/calendar/%Y", .months = 12, .most = 40},
        {"/events/%Y/", .months = 12, .most = 40},
        {"/report?year=%Y", .months = 12, .most = 70},
        {"/calendar/%Y/%m/%d", .days = 1, .most = 1900},
        {"/x/%Y/%-m/%-d", .days = 1, .most = 1900},
        {"/rooms/7?date=%F", .days = 1, .most = 1900},
        {"/day/%Y%m%d.html", .days = 1, .most = 1900},
        {"/plan?on=%d.%m.%Y", .days = 1, .most = 1900},
        {"/plan?on=%m%%2F%d%%2F%Y", .days = 1, .most = 1900},
        {"/plan?start=%F", .days = 7, .most = 300},
        {"/plan?year=%Y&month=%-m&day=%-d", .days = 1, .most = 1900},
        {"/plan?t=%s", .days = 1, .most = 1900},
        {"/plan?t=%s", .days = 7, .most = 300},
        {"/cal/%Y/%m", .months = 1, .most = 300, .also = "/cal/%Y/%m/print"},
        {"/cal/%Y/%m", .months = 1, .most = 300, .also = "/login?next=%%2Fcal%%2F%Y%%2F%m"},
        {"/cal/%Y/%m", .months = 1, .most = 300, .also = "/export.ics?from=%F"},
        {"/cal/%Y/%m", .months = 1, .most = 2000, .content = NUMBERED_ARTICLE},
    };
    setenv("TZ", "UTC", 1);
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        char start[128];
        name_of(rows[i].format, new_year(0), start);
        sim_expect_trap((sim_plan){start, serve_calendar, &rows[i], rows[i].most, NULL});
    }
}

Test(traps, spare_archives)
{
    static const calendar rows[] = {
        {"/archive/%Y/%m/%d", .days = 1, .content = NUMBERED_ARTICLE, .years = 80},
        {"/paper?date=%F", .days = 1, .content = DATED_ARTICLE, .years = 45},
        {"/calendar/%Y/%m/%d", .days = 1, .content = NUMBERED_ARTICLE, .years = 30},
        {"/strip/%Y%m%d", .days = 1, .content = TITLE, .years = 60},
        {"/news/%F", .days = 1, .years = 30},
        {"/%Y/%m/%d/", .days = 1, .years = 30},
        {"/minutes/%Y/%m", .months = 1, .years = 30},
        {"/debates?year=%Y", .months = 12, .content = NUMBERED_ARTICLE, .years = 500},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        const calendar *site = &rows[i];
        struct tm first = new_year(site->years);
        struct tm end = new_year(0);
        long dates =
            site->days ? (timegm(&end) - timegm(&first)) / DAY : site->years * 12 / site->months;
        bool has_articles = site->content == NUMBERED_ARTICLE || site->content == DATED_ARTICLE;
        char start[128];
        name_of(site->format, new_year(1), start);
        sim_expect_whole((sim_plan){.start = start, serve_calendar, site}, dates << has_articles);
    }
}

/* Years list months, months list days, and all three link to their neighbours. */
static void serve_three_views(sim_page *page)
{
    long year = sim_number_after(page, "y=", 0);
    long month = sim_number_after(page, "m=", 0);
    long day = sim_number_after(page, "d=", 0);
    sim_link(page, "?y=%ld", year - 1);
    sim_link(page, "?y=%ld", year + 1);
    for (long i = 1; i <= 12; i++)
        sim_link(page, "?y=%ld&m=%ld", year, i);
    for (long i = 1; month && i <= 28; i++)
        sim_link(page, "?y=%ld&m=%ld&d=%ld", year, month, i);
    for (long sign = -1; day && sign <= 1; sign += 2)
        sim_link(page, "?y=%ld&m=%ld&d=%ld", year + sign, month, day);
}

static void serve_weeks(sim_page *page)
{
    long week = sim_number_after(page, "/plan/", 0) * 52 + sim_number_after(page, "-W", 0) - 1;
    for (long other = week - 1; other <= week + 1; other += 2)
        sim_link(page, "/plan/%ld-W%02ld", other / 52, other % 52 + 1);
}

static void serve_offsets(sim_page *page)
{
    sim_link(page, "?offset=%ld", sim_number_after(page, "=", 0) - 1);
    sim_link(page, "?offset=%ld", sim_number_after(page, "=", 0) + 1);
}

Test(traps, end_calendars_with_other_units)
{
    char start[128];
    name_of("/calendar?y=%Y", new_year(0), start);
    sim_result views = sim_crawl((sim_plan){start, serve_three_views, NULL, 2500, NULL});
    cr_expect(views.ended && views.cuts, "%zu requests", views.requests);

    sim_expect_trap(
        (sim_plan){name_of("/plan/%Y-W01", new_year(6), start), serve_weeks, NULL, 2500, NULL});
    sim_expect_trap((sim_plan){"/calendar?offset=0", serve_offsets, NULL, 600, NULL});
}

typedef struct catalogue {
    const char *prefix;
    long first;
    long count;
    long parts; /* pages to each id, if it has any */
} catalogue;

/* Nothing but a link to the next page. */
static void serve_catalogue(sim_page *page)
{
    const catalogue *site = page->site;
    long id = sim_number_after(page, site->prefix, 0);
    long part = site->parts ? strtol(strrchr(page->target, '/') + 1, NULL, 10) : 0;
    if (part < site->parts)
        sim_link(page, "%ld", part + 1);
    else if (id + 1 < site->first + site->count)
        sim_link(page, site->parts ? "%s%ld/1" : "%s%ld", site->prefix, id + 1);
}

Test(traps, spare_numbers_that_look_like_dates)
{
    static const catalogue rows[] = {
        {"/blog?page=", 1, 12000, 0},
        {"/blog/page/", 1, 5000, 0},
        {"/calendar?page=", 1, 5000, 0},
        {"/events/", 1, 5000, 0},
        {"/archives/", 1, 5000, 0},
        {"/news/3/", 1, 5000, 0},
        {"/item/", 1, 3000, 12},
        {"/thing/", 1, 3000, 3},
        {"/thing/", 1, 3000, 20},
        {"/story/", 202000, 5000, 0},
        {"/story/", 20261000, 30000, 0},
        {"/story/", 1799999000, 5000, 0},
        {"/calendar/event/", 202000, 5000, 0},
        {"/events/", 1, 3000, 3},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        const catalogue *site = &rows[i];
        char start[128];
        snprintf(start, sizeof start, site->parts ? "%s%ld/1" : "%s%ld", site->prefix, site->first);
        sim_expect_whole((sim_plan){.start = start, serve_catalogue, site},
                         site->count * SM_MAX(site->parts, 1));
    }
}
