#include "crawl/traps/series.h"

#include <inttypes.h>
#include <stdlib.h>

#include "crawl/traps/figures.h"
#include "page/predicates.h"
#include "scope/words.h"

enum {
    WORDLESS_PAGES = 150, /* fewer than a family's allowance, so that the test precedes a cut */
    TESTS = 3,
    FAR_NUMBER = 300000000,
    FAR_YEAR = 9990,
    PRESENT_YEAR = 2050,
    PRESENT_MARGIN = 45,
    MIN_ID_BYTES = 8,
    CHANGED_ID_BYTES = 4,
};

/* The run of words in which `url` differs from `other`. */
static sm_str difference(sm_str url, sm_str other)
{
    size_t start = 0, end = url.len;
    while (start < SM_MIN(url.len, other.len) && url.ptr[start] == other.ptr[start])
        start++;
    for (; SM_MIN(end, other.len) > start && url.ptr[end - 1] == other.ptr[other.len - 1]; end--)
        other.len--;
    while (start && sm_is_alnum(url.ptr[start - 1]))
        start--;
    while (end < url.len && sm_is_alnum(url.ptr[end]))
        end++;
    return (sm_str){url.ptr + start, end - start};
}

/* Sets `part` to a counter, else to a year, else to an id; or leaves it absent. */
static void find_part(sm_series *series, sm_str target, sm_str earlier)
{
    sm_str changed = difference(target, earlier), rest = changed;
    sm_str number = sm_next_number(&rest), before = difference(earlier, target);
    int64_t value = sm_word_value(number), step = value - sm_word_value(sm_next_number(&before));
    bool is_date = number.len != 4 && sm_could_be_date(number, false);
    if (step && llabs(step) <= 1 + value / 8 && value < FAR_NUMBER && !is_date &&
        changed.len < number.len + MIN_ID_BYTES && !sm_next_number(&rest).len) {
        series->part = number;
        series->step = step;
        return;
    }
    while ((number = sm_next_number(&target)).len) {
        if (number.len >= 4 && number.len <= 8 && sm_could_be_date(number, true)) {
            series->part = sm_str_take(number, 4);
            return;
        }
    }
    series->part = changed.len >= MIN_ID_BYTES ? changed : SM_ABSENT;
}

static bool has_ids(const sm_series *series)
{
    return !series->step && series->part.len >= MIN_ID_BYTES;
}

/* An id keeps its length and its kind of characters, in case the site's routes test those. */
static sm_str make_up(sm_series *series, sm_arena *arena)
{
    sm_str part = series->part;
    size_t start = (size_t)(part.ptr - series->url.ptr);
    int64_t round = series->tests++;
    sm_buf url = {0};
    sm_buf_add(&url, sm_str_take(series->url, start));
    if (has_ids(series)) {
        sm_buf_append(&url, part.ptr + part.len - CHANGED_ID_BYTES - round, CHANGED_ID_BYTES);
        sm_buf_add(&url, sm_str_drop(part, CHANGED_ID_BYTES));
    } else {
        int64_t ahead = round ? round * FAR_NUMBER : SM_MAX_GRACE * series->step;
        sm_buf_printf(&url, "%" PRId64,
                      series->step ? sm_word_value(part) + ahead : FAR_YEAR + 3 * round);
    }
    sm_buf_add(&url, sm_str_drop(series->url, start + part.len));
    return sm_arena_adopt(arena, &url);
}

/* A calendar of whole years may end too, but only after thousands of empty ones. */
static void allow_for_end(sm_family_node *family)
{
    if (!family->series.began_at_year)
        family->grace = SM_MAX_GRACE;
}

sm_str sm_series_note_wordless(sm_families *families, sm_family_node *family, const sm_page *page,
                               sm_arena *arena)
{
    sm_series *series = &family->series;
    sm_url url, from;
    if (!series->wordless && !series->url.ptr && sm_url_split(page->url, &url))
        series->began_at_year = sm_has_number(sm_url_target(&url), PRESENT_YEAR, PRESENT_MARGIN);
    if (++series->wordless >= WORDLESS_PAGES && !series->url.ptr && !series->is_generated) {
        series->url = sm_arena_copy(&families->arena, page->url);
        /* The test has no browser, so it would miss the links of a rendered page. */
        if (!page->rendered && sm_url_split(series->url, &url) &&
            sm_url_split(page->found_on, &from))
            find_part(series, sm_url_target(&url), sm_url_target(&from));
    }
    if (!series->url.ptr)
        return SM_ABSENT;
    /* A falling counter needs no test to show its end. */
    if (series->step < 0) {
        allow_for_end(family);
        series->part = SM_ABSENT;
        series->step = 0;
    }
    return series->part.ptr && !series->tests && arena ? make_up(series, arena) : SM_ABSENT;
}

/* Whether it has a link onward in its family that no earlier test had. Sets the same for a file. */
static bool leads_on(sm_families *families, sm_seen *seen, const sm_page *page,
                     const sm_family_node *family, bool *has_new_file)
{
    bool goes_on = false;
    for (const sm_link *it = page->links; it && it < page->links + page->link_count; it++) {
        sm_url url;
        if (!sm_url_split(it->url, &url) || sm_str_equal(it->url, page->url))
            continue;
        if (it->type == SM_LINK_INTERNAL_FILE)
            *has_new_file |= sm_seen_add(seen, sm_hash_in(family->key, sm_last_segment(&url)));
        else if (it->type == SM_LINK_INTERNAL && sm_families_find(families, &url) == family &&
                 (has_ids(&family->series) || sm_has_greater_number(it->url, page->url)))
            goes_on |= sm_seen_add(seen, sm_hash_in(family->key, it->url));
    }
    return goes_on;
}

bool sm_series_note_test(sm_families *families, sm_seen *seen, const sm_page *page,
                         sm_text_source text, sm_arena *arena, sm_str *next)
{
    sm_url url;
    sm_family_node *family =
        sm_url_split(page->url, &url) ? sm_families_find(families, &url) : NULL;
    if (!family || !family->series.part.ptr)
        return false;
    sm_series *series = &family->series;
    bool has_new_file = false;
    if (!leads_on(families, seen, page, family, &has_new_file)) {
        /* Also if it failed: many sites answer a number that is out of range with 400 or 500. */
        if (series->step && series->tests == 1)
            allow_for_end(family);
        return false;
    }
    /* As one of a series, its own number is a counter, and no id. */
    sm_page member = *page;
    member.found_on = page->url;
    bool is_new = sm_repeats_of(seen, &member, &url, family, text) == SM_REPEATS_NOTHING ||
                  (text.add && sm_repeats_has_new_navigation(seen, &member, &url, text));
    if (series->tests < TESTS)
        *next = make_up(series, arena);
    else
        series->is_generated = is_new || has_new_file;
    return series->is_generated;
}
