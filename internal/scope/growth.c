/*
 * Length alone proves nothing, since real cursors and search URLs are long. These rules want to
 * see growth: from the page that linked to this one, to this one, to the target.
 */
#include "scope/growth.h"

#include "scope/words.h"

enum {
    REAL_SEGMENTS = 48,
    REAL_NESTING = 2, /* /login?next=/item?id=5 */
    REAL_GROWN_BYTES = 256,
    REAL_NUMBER_DIGITS = 24,
    REAL_LETTER_REPEATS = 5, /* "assesses" */
};

static bool is_too_deep(const sm_step *step)
{
    sm_str path = sm_url_path(&step->to);
    size_t segments = path.len > REAL_SEGMENTS ? sm_count_char(path, '/') : 0;
    return segments > REAL_SEGMENTS && segments > sm_count_char(sm_url_path(&step->from), '/');
}

/* Counts '?', however often it was percent-encoded. */
static size_t nesting_of(const sm_url *url)
{
    size_t count = 0;
    for (sm_str rest = sm_url_query(url); rest.len;) {
        char c = rest.ptr[0];
        rest = sm_str_drop(rest, 1);
        while (c == '%' && sm_str_starts_with(rest, SM_STR("25")))
            rest = sm_str_drop(rest, 2);
        count += c == '?' || (c == '%' && sm_str_starts_with_nocase(rest, SM_STR("3f")));
    }
    return count;
}

static bool nests_again(const sm_step *step)
{
    size_t nesting = nesting_of(&step->from);
    return nesting >= REAL_NESTING && nesting_of(&step->to) > nesting;
}

sm_str sm_growth_insertion(sm_str shorter, sm_str longer)
{
    size_t at = sm_common_prefix_length(shorter, longer);
    if (longer.len <= shorter.len || !sm_str_ends_with(longer, sm_str_drop(shorter, at)))
        return SM_ABSENT;
    return (sm_str){longer.ptr + at, longer.len - shorter.len};
}

static bool has_any(sm_str text, const char *bytes)
{
    for (; *bytes; bytes++) {
        if (memchr(text.ptr, *bytes, text.len))
            return true;
    }
    return false;
}

/* The segment or the parameter's value around `piece`, or the whole query if it spans several. */
static sm_str component_around(const sm_url *url, sm_str piece)
{
    bool in_query = piece.ptr >= sm_url_query(url).ptr;
    if (in_query && has_any(piece, "&="))
        return sm_url_query(url);
    const char *bounds = in_query ? "?&=" : "/?";
    const char *start = piece.ptr;
    const char *end = piece.ptr + piece.len;
    while (start > url->text.ptr && !strchr(bounds, start[-1]))
        start--;
    while (end < url->text.ptr + url->text.len && !strchr(bounds, *end))
        end++;
    return sm_str_between(start, end);
}

static size_t occurrences(sm_str text, sm_str piece)
{
    size_t count = 0;
    for (const char *at; (at = memmem(text.ptr, text.len, piece.ptr, piece.len)); count++)
        text = sm_str_between(at + piece.len, text.ptr + text.len);
    return count;
}

static bool has_outgrown(const sm_url *url, sm_str piece)
{
    /* Whole segments are for the rules on recurrence and depth. */
    if (piece.ptr < sm_url_query(url).ptr && has_any(piece, "/?"))
        return false;
    sm_str component = component_around(url, piece);
    if (component.len > REAL_GROWN_BYTES)
        return true;
    /* Ids grow digit by digit, but so does a "%" that is escaped again and again. */
    if (sm_word_is_number(piece) && !sm_str_contains(component, SM_STR("%252525")))
        return occurrences(component, piece) > REAL_NUMBER_DIGITS;

    return occurrences(component, piece) > (piece.len <= 2 ? REAL_LETTER_REPEATS : SM_REAL_REPEATS);
}

/* By a quarter or more, as when each URL carries the last one in Base64. */
static bool swells(size_t before, size_t after)
{
    return after >= before + before / 4;
}

static bool keeps_growing(const sm_step *step)
{
    sm_str earlier = step->page->found_on;
    sm_str from = step->from.text;
    sm_str to = step->to.text;
    if (earlier.len <= step->from.path_start || earlier.len >= from.len || from.len >= to.len)
        return false;

    size_t origin = step->from.path_start;
    if (sm_url_query(&step->from).len > REAL_GROWN_BYTES / 2 &&
        sm_url_query(&step->to).len > REAL_GROWN_BYTES && has_any(earlier, "?") &&
        swells(earlier.len - origin, from.len - origin) &&
        swells(from.len - origin, to.len - origin))
        return true;

    sm_str piece = sm_growth_insertion(from, to);
    return piece.ptr && sm_growth_insertion(earlier, from).ptr && has_outgrown(&step->to, piece);
}

sm_trap_kind sm_growth_ahead(const sm_step *step)
{
    if (is_too_deep(step))
        return SM_TRAP_DEEP;
    if (nests_again(step))
        return SM_TRAP_NESTED;
    return keeps_growing(step) ? SM_TRAP_GROWING : SM_TRAP_NONE;
}
