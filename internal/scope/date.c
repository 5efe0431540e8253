#include "scope/date.h"

#include "scope/tally.h"
#include "scope/words.h"

enum {
    MAX_WORDS = 96,
    SECONDS_PER_YEAR = 31556952,
    COUNTS_PER_YEAR = 52,
    /* Longer numbers are mostly ids, and pass for dates only within these years. */
    EARLIEST_COMPACT_YEAR = 1700,
    LATEST_COMPACT_YEAR = 2200,
};

static const char *const calendar_words[] = {
    "agenda",     "availability", "booking",         "cal",  "calendar",  "calendario", "calendars",
    "calendrier", "event",        "events",          "ical", "kalendarz", "kalender",   "schedule",
    "termine",    "timetable",    "veranstaltungen", NULL,
};
static const char *const archive_words[] = {
    "archiv", "archive", "archives", "article", "articles", "blog",   "comic",
    "comics", "diary",   "edition",  "entry",   "issue",    "issues", "journal",
    "news",   "post",    "posts",    "stories", "story",    NULL,
};
static const char *const id_labels[] = {
    "id",      "item",     "items", "no",     "order", "p",    "page", "pid",
    "product", "products", "sku",   "thread", "topic", "user", NULL,
};
static const char *const row_labels[] = {"from", "offset", "paged", "pg", "skip", "start", NULL};
static const char *const year_labels[] = {"year", "yr",  "jahr",     "annee",
                                          "anno", "cal", "calendar", NULL};
static const char *const unit_labels[] = {"year", "month", "week",  "day", "yr", "mo", "mon",
                                          "wk",   "jahr",  "monat", "tag", "kw", NULL};
static const char *const unit_letters[] = {"y", "m", "w", "d", "q", NULL};

typedef struct words {
    sm_str items[MAX_WORDS];
    int count;
    sm_date_topic topic;
} words;

/* A date, and the words that it takes up. */
typedef struct reading {
    sm_date date;
    int first;
    int last;
} reading;

int sm_date_month_named(sm_str word)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    if (word.len < strlen("jan"))
        return 0;
    for (size_t i = 0; i < SM_COUNT(months); i++) {
        if (months[i][0] == sm_to_lower(word.ptr[0]) &&
            sm_str_starts_with_nocase(sm_str_of(months[i]), word))
            return (int)i + 1;
    }
    return 0;
}

static sm_str word_at(const words *all, int at)
{
    return at >= 0 && at < all->count ? all->items[at] : SM_STR("");
}

/* The value of at most `len` digits from `start`; 0 for letters. */
static int64_t number_in(sm_str word, size_t start, size_t len)
{
    return sm_word_value(sm_str_take(sm_str_drop(word, start), len));
}

static char separator_before(const words *all, int at)
{
    sm_str word = word_at(all, at);
    return word.len ? word.ptr[-1] : '\0';
}

/* Takes in the month, week or day on one side of the year, and says how many parts it found. */
static int read_parts(const words *all, int year_at, int direction, reading *found)
{
    int parts = 0;
    for (int at = year_at + direction; parts < 2; at += direction) {
        sm_str word = word_at(all, at);
        if (sm_word_in(word, unit_labels) || sm_word_in(word, unit_letters))
            continue;
        int named = sm_date_month_named(word);
        int number = word.len <= 2 ? (int)sm_word_value(word) : 0;
        if (!named && (number < 1 || number > 53))
            break;
        if (parts++ == 0 || named)
            found->date.month = named ? named : number;
        sm_str label = word_at(all, at - 1);
        found->date.certain |= named || sm_word_in(label, unit_labels) ||
                               (sm_word_in(label, unit_letters) && direction > 0);
        found->first = SM_MIN(found->first, at);
        found->last = SM_MAX(found->last, at);
    }
    return parts;
}

/* 2027, 2027/1, 2027-01-31, 2027-W05, 31.01.2027, january-2027, month=1&year=2027 */
static bool read_year(const words *all, int at, reading *found)
{
    sm_date *date = &found->date;
    sm_str label = word_at(all, at - 1);
    date->year = (int)sm_word_value(all->items[at]);
    date->certain = sm_word_in(label, year_labels);

    int parts = read_parts(all, at, 1, found);
    if (parts == 0) {
        reading before = *found;
        parts = read_parts(all, at, -1, &before);
        /* "/3/2050" is a category and an id. */
        if (parts == 1 && !before.date.certain && separator_before(all, at) == '/')
            parts = 0;
        else
            *found = before;
    }
    date->unit = (sm_date_unit)parts;
    if (parts == 0)
        return date->certain || sm_word_in(label, unit_letters) ||
               (all->topic != SM_TOPIC_UNKNOWN && !sm_word_in(label, row_labels));

    char joint = separator_before(all, found->last);
    bool is_punctuated = parts == 2 && (joint == '-' || joint == '.') &&
                         separator_before(all, found->last - 1) == joint &&
                         word_at(all, found->first + 1).len == 2;
    date->certain |= is_punctuated;
    return true;
}

/* 202701, 20270131, 20270131235959 */
static bool read_compact(sm_str digits, sm_date *date)
{
    date->year = (int)number_in(digits, 0, 4);
    date->month = (int)number_in(digits, 4, 2);
    date->unit = digits.len == 6 ? SM_DATE_MONTH : SM_DATE_DAY;
    int64_t day = digits.len == 6 ? 1 : number_in(digits, 6, 2);
    return date->year >= EARLIEST_COMPACT_YEAR && date->year <= LATEST_COMPACT_YEAR &&
           date->month >= 1 && date->month <= 12 && day >= 1 && day <= 31;
}

/* Seconds or milliseconds since 1970. */
static bool read_timestamp(sm_str digits, sm_date *date)
{
    int64_t seconds = number_in(digits, 0, digits.len > 10 ? digits.len - 3 : digits.len);
    *date = (sm_date){.year = 1970 + (int)(seconds / SECONDS_PER_YEAR),
                      .timestamp = seconds,
                      .unit = SM_DATE_DAY};
    return seconds > 0;
}

static bool read_date(const words *all, int at, reading *found)
{
    sm_str word = all->items[at];
    if (word.len < 4 || !sm_is_digit(word.ptr[0]))
        return false;
    *found = (reading){.first = at, .last = at};
    bool is_compact = word.len == 6 || word.len == 8 || word.len == 12 || word.len == 14;
    bool is_timestamp = word.len == 9 || word.len == 10 || word.len == 12 || word.len == 13;

    sm_str label = word_at(all, at - 1);
    if (word.len == 4 && !read_year(all, at, found))
        return false;
    if (word.len > 4) {
        found->date.certain = sm_word_in(label, year_labels);
        if (!(is_compact && read_compact(word, &found->date)) &&
            !(is_timestamp && read_timestamp(word, &found->date)))
            return false;
    }
    return found->date.certain || !sm_word_in(label, id_labels);
}

/* ?week=-3, /calendar/month/14 */
static bool read_counter(const words *all, int at, int this_year, reading *found)
{
    static const char *const anywhere[] = {"week", "month", NULL};
    static const char *const in_calendars[] = {"week", "month", "day", "offset", "w", "m", NULL};
    sm_str word = all->items[at];
    if (word.len > 6 || !sm_is_digit(word.ptr[0]))
        return false;
    sm_str label = word_at(all, at - 1);
    bool counts = all->topic == SM_TOPIC_CALENDAR
                      ? sm_word_in(label, in_calendars)
                      : sm_word_in(label, anywhere) && label.ptr[label.len] == '=';
    int year = this_year + (int)sm_word_value(word) / COUNTS_PER_YEAR;
    *found = (reading){{.year = year, .unit = SM_DATE_MONTH, .certain = true}, at, at};
    return counts;
}

static void split(const sm_url *url, words *all)
{
    sm_str rest = sm_url_target(url);
    for (sm_str word; all->count < MAX_WORDS && (word = sm_word_next(&rest)).len;) {
        all->items[all->count++] = word;
        if (sm_is_digit(word.ptr[0]))
            continue;
        if (sm_word_in(word, calendar_words))
            all->topic = SM_TOPIC_CALENDAR;
        else if (all->topic == SM_TOPIC_UNKNOWN && sm_word_in(word, archive_words))
            all->topic = SM_TOPIC_ARCHIVE;
    }
}

static void keep(const words *all, const reading *found, sm_dates *out)
{
    sm_str last = word_at(all, found->last);
    sm_date *date = &out->items[out->count++];
    *date = found->date;
    date->text = sm_str_between(word_at(all, found->first).ptr, last.ptr + last.len);
}

static uint64_t shape_of(const sm_url *url, const sm_dates *dates)
{
    uint64_t shape = 0;
    const char *start = url->text.ptr;
    for (size_t i = 0; i < dates->count; i++) {
        sm_str date = dates->items[i].text;
        shape = sm_key(shape, sm_str_between(start, SM_MAX(start, date.ptr)));
        start = date.ptr + date.len;
    }
    return sm_key(shape, sm_str_between(start, url->text.ptr + url->text.len));
}

bool sm_dates_find(const sm_url *url, int this_year, sm_dates *out)
{
    words all = {0};
    split(url, &all);
    out->count = 0;
    out->topic = all.topic;

    reading found;
    for (int at = 0; at < all.count && out->count < SM_COUNT(out->items); at++) {
        if (read_date(&all, at, &found)) {
            keep(&all, &found, out);
            at = found.last;
        }
    }
    for (int at = 0; at < all.count && out->count == 0; at++) {
        if (read_counter(&all, at, this_year, &found))
            keep(&all, &found, out);
    }
    if (out->count)
        out->shape = shape_of(url, out);
    return out->count > 0;
}
