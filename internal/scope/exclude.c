#include "scope/exclude.h"

#include <limits.h>

#include "scope/date.h"
#include "scope/growth.h"
#include "scope/recurrence.h"
#include "scope/words.h"

enum {
    MAX_NAMES = 48,
    MAX_LITERAL_BYTES = 60,
    MAX_QUANTIFIER = 1000,
};

typedef struct names {
    sm_str items[MAX_NAMES];
    size_t count;
} names;

static void add_literal(sm_buf *rule, sm_str text)
{
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == '\'')
            sm_buf_add_text(rule, "\\x27");
        else
            sm_buf_printf(rule, strchr("\\^$.|?*+()[]{}", c) ? "\\%c" : "%c", c);
    }
}

static void add_start(sm_buf *rule, sm_str text)
{
    sm_buf_add_char(rule, '^');
    add_literal(rule, text);
}

static bool has_name(const names *set, sm_str name)
{
    for (size_t i = 0; i < set->count; i++) {
        if (sm_str_equal(set->items[i], name))
            return true;
    }
    return false;
}

static void add_names(names *set, sm_str path)
{
    while (path.len && set->count < MAX_NAMES) {
        sm_str name = sm_str_cut(&path, '/');
        if (!has_name(set, name))
            set->items[set->count++] = name;
    }
}

/* The segments that the page's links add to its own path, the target's first. */
static void collect_offered_names(const sm_step *step, names *set)
{
    sm_str target = sm_without_query(&step->to);
    sm_str folder = sm_without_query(&step->from);
    folder.len = SM_MAX(sm_common_prefix_length(folder, target), step->to.path_start);
    while (folder.len > step->to.path_start &&
           (folder.len >= target.len || target.ptr[folder.len] != '/'))
        folder.len--;
    folder.ptr = target.ptr;

    add_names(set, sm_str_drop(target, folder.len + 1));
    for (size_t i = 0; i < sm_links_examined(step->page); i++)
        add_names(set, sm_recurrence_descent(&step->from, folder, step->page->links[i].url));
}

/* False if the target is not made of what the page offers. */
static bool add_offered_names_rule(sm_buf *rule, const sm_step *step)
{
    names set = {0};
    collect_offered_names(step, &set);
    size_t uses = 0;
    for (sm_str rest = sm_segments_of(&step->to); rest.len;)
        uses += has_name(&set, sm_str_cut(&rest, '/'));
    if (uses < SM_REAL_REPEATS || set.count == MAX_NAMES)
        return false;

    /* In byte order, so that every page of one trap gives the same rule. */
    sm_strs_sort(set.items, set.count);
    add_start(rule, sm_url_origin(&step->to));
    sm_buf_add_text(rule, "(?:[^?]*?/(?:");
    for (size_t i = 0; i < set.count; i++) {
        sm_buf_add_text(rule, i ? "|" : "");
        add_literal(rule, set.items[i]);
    }
    sm_buf_printf(rule, ")(?![^/?])){%zu}", SM_MIN(uses, (size_t)SM_REAL_REPEATS + 1));
    return true;
}

/* Whatever lies as deep as `url` in its section. */
static void add_depth_rule(sm_buf *rule, const sm_url *url)
{
    add_start(rule, sm_section_of(url));
    size_t levels = SM_MIN(sm_count_char(sm_segments_of(url), '/') - 1, (size_t)MAX_QUANTIFIER);
    sm_buf_printf(rule, "(?:/[^/?]*){%zu}/[^?]", levels);
}

/* A run of the bytes that the page's links insert into its URL. False if the target has none. */
static bool add_run_rule(sm_buf *rule, const sm_step *step)
{
    sm_str piece = sm_growth_insertion(step->from.text, step->to.text);
    if (piece.len == 0)
        return false;
    bool inserted[UCHAR_MAX + 1] = {0};
    for (size_t i = 0; i < sm_links_examined(step->page); i++) {
        sm_str other = sm_growth_insertion(step->from.text, step->page->links[i].url);
        for (size_t j = 0; other.ptr && j < other.len; j++)
            inserted[(unsigned char)other.ptr[j]] = true;
    }

    const char *end = piece.ptr + piece.len;
    const char *start = end;
    while (start > sm_url_path(&step->to).ptr + 1 && inserted[(unsigned char)start[-1]])
        start--;
    if (start >= piece.ptr)
        return false;
    add_start(rule, sm_str_between(step->to.text.ptr, start));
    sm_buf_add_char(rule, '[');
    for (int c = '!'; c <= '~'; c++) {
        if (inserted[c])
            sm_buf_printf(rule, sm_is_alnum((char)c) ? "%c" : "\\x%02X", c);
    }
    sm_buf_printf(rule, "]{%zu}", SM_MIN((size_t)(end - start), (size_t)MAX_QUANTIFIER));
    return true;
}

/* Whatever begins like the page and is as long as the target. */
static void add_length_rule(sm_buf *rule, const sm_step *step)
{
    sm_str target = step->to.text;
    size_t shared = sm_common_prefix_length(step->from.text, target);
    sm_str start =
        sm_str_take(target, SM_MIN(shared, step->to.path_start + (size_t)MAX_LITERAL_BYTES));
    add_start(rule, start);
    sm_buf_printf(rule, ".{%zu}", SM_MIN(target.len - start.len, (size_t)MAX_QUANTIFIER));
}

/* The same URL with any numbers and months. */
static void add_calendar_rule(sm_buf *rule, const sm_url *url)
{
    add_start(rule, sm_url_origin(url));
    sm_str rest = sm_url_target(url);
    while (rest.len) {
        const char *start = rest.ptr;
        sm_str word = sm_word_next(&rest);
        sm_str gap = sm_str_between(start, word.ptr);
        bool is_signed = sm_word_is_number(word) && (sm_str_ends_with(gap, SM_STR("=-")) ||
                                                     sm_str_ends_with(gap, SM_STR("/-")));
        add_literal(rule, sm_str_take(gap, gap.len - is_signed));
        if (sm_word_is_number(word))
            sm_buf_add_text(rule, is_signed ? "-?\\d+" : "\\d+");
        else if (sm_date_month_named(word))
            sm_buf_add_text(rule, "[A-Za-z]+");
        else
            add_literal(rule, word);
    }
    sm_buf_add_char(rule, '$');
}

/* Three or more filters on the path. */
static void add_filters_rule(sm_buf *rule, const sm_url *url)
{
    add_start(rule, sm_without_query(url));
    bool has_lists = sm_count_char(sm_url_query(url), '&') < 2;
    sm_buf_add_text(rule, has_lists ? "\\?(?:.*?(?:[&,|+;~]|%2[Cc]|%7[Cc])){2}" : "\\?.*&.*&");
}

void sm_exclude_add_rule(sm_buf *rule, sm_trap_kind kind, const sm_step *step)
{
    switch (kind) {
    case SM_TRAP_RECURRING:
        if (!add_offered_names_rule(rule, step))
            add_depth_rule(rule, &step->to);
        break;
    case SM_TRAP_GROWING:
        if (!add_run_rule(rule, step))
            add_length_rule(rule, step);
        break;
    case SM_TRAP_NESTED:
        sm_buf_add_text(rule, "\\?(?:.*?(?:\\?|%(?:25)*3[Ff])){2}");
        break;
    case SM_TRAP_CALENDAR:
        add_calendar_rule(rule, &step->to);
        break;
    case SM_TRAP_FILTERS:
        add_filters_rule(rule, &step->to);
        break;
    default:
        add_depth_rule(rule, &step->to);
    }
}
