/*
 * Counting repeats ends a catch-all with two relative links, but ten links make millions of paths
 * with no repeat at all. What gives those away is an echo: /shop/help/about/ offers "help/" and
 * "about/" once more, the very links that led to it.
 */
#include "scope/recurrence.h"

#include <math.h>

#include "scope/words.h"

enum {
    REAL_NUMBER_REPEATS = 6, /* /tiles/0/0/0/0 */
    MAX_SEGMENTS_COMPARED = 64,
    MAX_LINK_SEGMENTS = 3, /* in a relative link that is known again */
    MAX_LEVELS_UP = 3,     /* for "../", and for pages that are no folder */

    /* A real tree may use the same names at each level, the more so the less they say. */
    REAL_WORD_FAN_OUT = 6,
    REAL_LABEL_FAN_OUT = 40,
    REAL_NUMBERED_PAGES = 100000,
};

typedef enum name_kind {
    NUMBER,
    LABEL, /* "b", "s3" */
    WORD,
} name_kind;

typedef struct echo {
    unsigned count; /* of the links that would lead down to the folder one after the other */
    bool varied;
    name_kind names;
} echo;

size_t sm_recurrence_excess(const sm_url *url)
{
    sm_str seen[MAX_SEGMENTS_COMPARED];
    size_t excess = 0;
    sm_str rest = sm_segments_of(url);
    for (size_t count = 0; rest.ptr && count < SM_COUNT(seen); count++) {
        seen[count] = sm_str_cut(&rest, '/');
        size_t repeats = 1;
        for (size_t i = 0; i < count; i++)
            repeats += sm_str_equal(seen[i], seen[count]);
        if (repeats <= SM_REAL_REPEATS)
            continue;
        size_t real = sm_word_is_number(seen[count]) ? REAL_NUMBER_REPEATS : SM_REAL_REPEATS;
        if (repeats > real + excess)
            excess = repeats - real;
    }
    return excess;
}

/* More slashes, or the same folder with a name in it. */
static bool is_deeper(sm_str url, sm_str than)
{
    return sm_count_char(url, '/') > sm_count_char(than, '/') ||
           (url.len > than.len && sm_str_ends_with(than, SM_STR("/")) &&
            sm_str_starts_with(url, than));
}

sm_str sm_recurrence_descent(const sm_url *page, sm_str folder, sm_str link)
{
    link = sm_str_cut(&link, '?');
    sm_str descent = sm_path_below(folder, link);
    return descent.len && is_deeper(link, sm_without_query(page)) ? descent : SM_ABSENT;
}

static sm_str parent_of(sm_str path)
{
    return sm_str_between(path.ptr, memrchr(path.ptr, '/', path.len));
}

static bool leads_through(sm_str descent, sm_str segments)
{
    if (!sm_str_starts_with(descent, segments))
        return false;
    return descent.len == segments.len || descent.ptr[segments.len] == '/' ||
           descent.ptr[segments.len] == '?';
}

/* The longest end of `path` that some link leads through again on its way down from `folder`. */
static sm_str offered_end(const sm_step *step, sm_str folder, sm_str path)
{
    sm_str ends[MAX_LINK_SEGMENTS];
    size_t end_count = 0;
    for (sm_str start = path; start.len && end_count < SM_COUNT(ends);) {
        start = parent_of(start);
        ends[end_count++] = sm_str_drop(path, start.len + 1);
    }

    sm_str longest = SM_ABSENT;
    for (size_t i = 0; i < sm_links_examined(step->page); i++) {
        sm_str link = step->page->links[i].url;
        sm_str descent = sm_path_below(folder, link);
        for (size_t j = 0; descent.len && j < end_count; j++) {
            if (ends[j].len > longest.len && ends[j].ptr[0] == descent.ptr[0] &&
                leads_through(descent, ends[j]) &&
                sm_recurrence_descent(&step->from, folder, link).len)
                longest = ends[j];
        }
    }
    return longest;
}

static name_kind kind_of(sm_str name)
{
    size_t letters = 0;
    size_t digits = 0;
    for (size_t i = 0; i < name.len; i++) {
        letters += sm_is_alpha(name.ptr[i]);
        digits += sm_is_digit(name.ptr[i]);
    }
    if (letters == 0)
        return NUMBER;
    return digits || letters <= 2 ? LABEL : WORD;
}

static echo listen(const sm_step *step, sm_str folder)
{
    sm_str path = sm_str_drop(folder, step->from.path_start);
    echo heard = {0};
    sm_str last = SM_ABSENT;
    while (path.len && heard.count < MAX_SEGMENTS_COMPARED) {
        sm_str end = offered_end(step, folder, path);
        if (end.len == 0)
            break;
        heard.varied |= heard.count && !sm_str_equal(end, last);
        heard.names = SM_MAX(heard.names, kind_of(end));
        heard.count++;
        last = end;
        path.len -= end.len + 1;
    }
    return heard;
}

static size_t fan_out_of(const sm_step *step, sm_str folder)
{
    size_t count = 0;
    for (size_t i = 0; i < sm_links_examined(step->page); i++)
        count += sm_recurrence_descent(&step->from, folder, step->page->links[i].url).len > 0;
    return count;
}

static bool is_catch_all(const sm_step *step, sm_str folder)
{
    echo heard = listen(step, folder);
    if (heard.count < 2)
        return false;

    size_t fan_out = fan_out_of(step, folder);
    if (heard.names == NUMBER)
        return heard.count >= SM_REAL_REPEATS &&
               pow((double)fan_out, heard.count + 1) > REAL_NUMBERED_PAGES;
    if (heard.count >= SM_REAL_REPEATS)
        return fan_out > 2;
    return heard.varied && fan_out > (heard.names == WORD ? REAL_WORD_FAN_OUT : REAL_LABEL_FAN_OUT);
}

/* The length of the outermost folder that the page's links show to be a catch-all, or 0. */
static size_t find_catch_all(const sm_step *step)
{
    sm_str folder = sm_without_query(&step->from);
    folder.len -= sm_str_ends_with(folder, SM_STR("/"));
    size_t segments = sm_count_char(sm_str_drop(folder, step->from.path_start), '/');
    size_t found = 0;
    for (size_t up = 0; up <= MAX_LEVELS_UP && up + 2 <= segments; up++) {
        if (is_catch_all(step, folder))
            found = folder.len;
        folder = parent_of(folder);
    }
    return found;
}

static bool enters_catch_all(sm_tally *memo, const sm_step *step)
{
    if (!is_deeper(sm_url_path(&step->to), sm_url_path(&step->from)))
        return false;
    uint64_t key = sm_key(step->page->link_count, step->from.text);
    uint32_t remembered = sm_tally_get(memo, key);
    if (!remembered) {
        remembered = 1 + (uint32_t)find_catch_all(step);
        sm_tally_set(memo, key, remembered);
    }
    sm_str folder = sm_str_take(step->from.text, remembered - 1);
    return folder.len && sm_path_below(folder, step->to.text).len;
}

bool sm_recurrence_ahead(sm_tally *memo, const sm_step *step)
{
    size_t slashes = sm_count_char(sm_url_path(&step->to), '/');
    if (slashes <= 2)
        return false;
    /* A crawl that was started in such a path may go on there. */
    if (slashes > SM_REAL_REPEATS) {
        size_t excess = sm_recurrence_excess(&step->to);
        if (excess && excess > sm_recurrence_excess(&step->from))
            return true;
    }
    return enters_catch_all(memo, step);
}
