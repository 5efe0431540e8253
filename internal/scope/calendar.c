/*
 * An archive and an endless calendar have the same URLs. They differ in what their pages hold: an
 * archive keeps showing links, images or titles that it has not shown before. So each step from
 * date to date hands on a trail, which counts the years turned since the last page with something
 * new. A trail that was forgotten starts again from zero, and the horizons still end it.
 */
#include "scope/calendar.h"

#include <stdlib.h>
#include <time.h>

#include "scope/date.h"
#include "scope/words.h"

enum {
    YEARS_AHEAD = 5,
    FORECAST_YEARS = 100,
    FIRST_CALENDAR_YEAR = 1975,
    FIRST_ARCHIVE_YEAR = 1800,
    FIRST_HISTORY_YEAR = 1001,
    FIRST_WEB_YEAR = 1990,
    LONGEST_DOUBTFUL_STEP_YEARS = 10,
    SECONDS_PER_HOUR = 3600,
    MAX_TEXT_BYTES = 512,
};

/* How many turns of the year may pass with nothing new. */
static const unsigned patience[] = {[SM_DATE_YEAR] = 25, [SM_DATE_MONTH] = 4, [SM_DATE_DAY] = 1};

/* A trail, as a number in the tally. */
enum {
    KNOWN = 1 << 0,
    CERTAIN = 1 << 1, /* its numbers have proved to be dates */
    READ = 1 << 2,    /* the page's own contents are accounted for */
    EMPTY_YEAR = 1 << 3,
};

typedef struct dated_url {
    const sm_url *url;
    sm_dates dates;
} dated_url;

bool sm_calendars_init(sm_calendars *calendars)
{
    struct tm today;
    gmtime_r(&(time_t){time(NULL)}, &today);
    *calendars = (sm_calendars){.this_year = 1900 + today.tm_year};
    return sm_tally_init(&calendars->undated, 1 << 9) &&
           sm_tally_init(&calendars->trails, 1 << 17) &&
           sm_tally_init(&calendars->contents, 1 << 17);
}

void sm_calendars_deinit(sm_calendars *calendars)
{
    sm_tally_deinit(&calendars->undated);
    sm_tally_deinit(&calendars->trails);
    sm_tally_deinit(&calendars->contents);
}

static sm_str before_date(const dated_url *dated)
{
    return sm_str_between(dated->url->text.ptr, dated->dates.items[0].text.ptr);
}

/* Whether no name, such as an article's, follows the date in the path. */
static bool ends_in_date(const dated_url *dated)
{
    sm_str date = dated->dates.items[dated->dates.count - 1].text;
    return date.ptr + date.len + 1 >= sm_url_query(dated->url).ptr;
}

/* Whether `link` shows the same calendar as `page`, for another time or in another form. */
static bool is_view(const dated_url *page, const dated_url *link)
{
    return link->dates.shape == page->dates.shape || link->dates.topic == SM_TOPIC_CALENDAR ||
           sm_str_equal(sm_without_query(link->url), sm_without_query(page->url)) ||
           (ends_in_date(link) && sm_str_equal(before_date(link), before_date(page)));
}

/* Views, and a calendar's links to print or export a date, are the same thing for every date. */
static uint64_t key_of_link(const sm_calendars *calendars, const dated_url *page, sm_str text)
{
    sm_url url;
    dated_url link = {.url = &url};
    if (!sm_url_split(text, &url) || !sm_dates_find(&url, calendars->this_year, &link.dates))
        return sm_hash(text);
    bool is_tool = page->dates.topic == SM_TOPIC_CALENDAR && link.dates.topic != SM_TOPIC_ARCHIVE;
    return is_tool || is_view(page, &link) ? link.dates.shape : sm_hash(text);
}

static bool is_new(sm_calendars *calendars, const dated_url *page, uint64_t key)
{
    return sm_tally_add(&calendars->contents, sm_key_pair(page->dates.shape, key), 1) == 0;
}

/* "5th", "2027,", "2027-01-05" or "#20270105", but not the "1204" of a numbered issue. */
static bool restates_date(const dated_url *page, sm_str word)
{
    bool has_number = false;
    for (sm_str piece; (piece = sm_word_next(&word)).len;) {
        if (!sm_word_is_number(piece))
            continue;
        if (piece.len > 2 && !sm_str_contains(page->url->text, piece) &&
            llabs(page->dates.items[0].year - sm_word_value(piece)) > 1)
            return false;
        has_number = true;
    }
    return has_number;
}

/* Word by word, as the names of days and months soon run out in any language. */
static bool has_new_word(sm_calendars *calendars, const dated_url *page, sm_str text)
{
    bool found = false;
    while (text.ptr) {
        sm_str word = sm_str_cut(&text, ' ');
        found |= !restates_date(page, word) && is_new(calendars, page, sm_hash(word));
    }
    return found;
}

static bool shows_something_new(sm_calendars *calendars, const dated_url *dated,
                                const sm_page *page)
{
    bool found = false;
    for (size_t i = 0; i < sm_links_examined(page); i++) {
        const sm_link *link = &page->links[i];
        if (link->type == SM_LINK_INTERNAL || link->type == SM_LINK_INTERNAL_FILE)
            found |= is_new(calendars, dated, key_of_link(calendars, dated, link->url));
    }
    for (size_t i = 0; i < SM_MIN(page->asset_count, SM_EVIDENCE_LINKS); i++) {
        sm_str asset = page->assets[i];
        /* The query of an asset is often just there to defeat caches. */
        found |= is_new(calendars, dated, sm_hash(sm_str_cut(&asset, '?')));
    }
    const sm_str texts[] = {page->title, page->h1, page->description};
    for (size_t i = 0; i < SM_COUNT(texts); i++)
        found |= has_new_word(calendars, dated, sm_str_take(texts[i], MAX_TEXT_BYTES));
    return found;
}

static uint32_t trail_at(sm_calendars *calendars, const dated_url *dated, const sm_page *page)
{
    uint64_t key = sm_hash(dated->url->text);
    uint32_t trail = sm_tally_get(&calendars->trails, key);
    if (trail & READ)
        return trail;
    /* Sites open their calendars at the present, while ids only pass through it. */
    if (!trail && abs(dated->dates.items[0].year - calendars->this_year) <= 1)
        trail = CERTAIN;
    if (shows_something_new(calendars, dated, page))
        trail %= EMPTY_YEAR;
    trail |= KNOWN | READ;
    sm_tally_set(&calendars->trails, key, trail);
    return trail;
}

/* Whether numbers that could be ids behave as only dates do. */
static bool moves_like_a_date(const sm_date *from, const sm_date *to)
{
    if (from->timestamp && to->timestamp)
        return from->timestamp != to->timestamp &&
               (to->timestamp - from->timestamp) % SECONDS_PER_HOUR == 0;
    return (to->year == from->year + 1 && from->month == 12 && to->month == 1) ||
           (to->year == from->year - 1 && from->month == 1 && to->month == 12);
}

static bool passes_horizon(const sm_calendars *calendars, const dated_url *target,
                           const sm_date *from, const sm_date *to)
{
    bool is_calendar = target->dates.topic == SM_TOPIC_CALENDAR || to->timestamp;
    /* Whole years cost little, and histories and forecasts reach far. */
    bool is_far_sighted = !is_calendar && to->unit == SM_DATE_YEAR;
    if (to->year > from->year)
        return to->year > calendars->this_year + (is_far_sighted ? FORECAST_YEARS : YEARS_AHEAD);
    int first_year = is_calendar      ? FIRST_CALENDAR_YEAR
                     : is_far_sighted ? FIRST_HISTORY_YEAR
                                      : FIRST_ARCHIVE_YEAR;
    return to->year < from->year && to->year < first_year;
}

/* A page may be the article itself, with nothing in its record to show for it. */
static bool may_be_an_article(const sm_calendars *calendars, const dated_url *target,
                              const sm_date *date)
{
    if (target->dates.topic == SM_TOPIC_CALENDAR || date->year < FIRST_WEB_YEAR ||
        date->year > calendars->this_year)
        return false;
    return date->unit != SM_DATE_DAY || target->dates.topic == SM_TOPIC_ARCHIVE ||
           before_date(target).len == target->url->path_start + 1;
}

/* Of a range, the end that changes its year. */
static size_t moving_date(const sm_dates *from, const sm_dates *to)
{
    return from->count == 2 && to->count == 2 && from->items[0].year == to->items[0].year;
}

static bool leaves_trail(sm_calendars *calendars, const sm_page *page, const dated_url *source,
                         const dated_url *target)
{
    size_t moving = moving_date(&source->dates, &target->dates);
    const sm_date *from = &source->dates.items[moving];
    const sm_date *to = &target->dates.items[moving];
    if (!to->certain && abs(to->year - from->year) > LONGEST_DOUBTFUL_STEP_YEARS)
        return false;

    uint32_t trail = trail_at(calendars, source, page) & ~(uint32_t)READ;
    if (to->certain || moves_like_a_date(from, to))
        trail |= CERTAIN;
    if (to->year != from->year)
        trail += EMPTY_YEAR;

    uint64_t key = sm_hash(target->url->text);
    uint32_t earlier = sm_tally_get(&calendars->trails, key);
    if (!earlier && trail & CERTAIN) {
        bool is_period = target->dates.shape == source->dates.shape || ends_in_date(target);
        if (is_period && passes_horizon(calendars, target, from, to))
            return true;
        if (trail / EMPTY_YEAR > patience[to->unit] && !may_be_an_article(calendars, target, to))
            return true;
    }
    if (!earlier || (!(earlier & READ) && trail / EMPTY_YEAR < earlier / EMPTY_YEAR))
        sm_tally_set(&calendars->trails, key, trail);
    return false;
}

bool sm_calendars_ahead(sm_calendars *calendars, const sm_step *step)
{
    uint64_t key = sm_hash(step->from.text);
    if (sm_tally_get(&calendars->undated, key))
        return false;
    dated_url source = {.url = &step->from};
    if (!sm_dates_find(source.url, calendars->this_year, &source.dates)) {
        sm_tally_set(&calendars->undated, key, 1);
        return false;
    }
    dated_url target = {.url = &step->to};
    return sm_dates_find(target.url, calendars->this_year, &target.dates) &&
           is_view(&source, &target) && leaves_trail(calendars, step->page, &source, &target);
}
