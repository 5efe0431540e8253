#include "page/directives.h"

#include <stdio.h>
#include <time.h>

#include "base/str.h"
#include "page/predicates.h"
#include "sitemapper/config.h"

/* Whether `name`, which a colon follows, is a directive with a value rather than a crawler. */
static bool takes_value(sm_str name)
{
    return sm_str_starts_with_nocase(name, SM_STR("max-")) ||
           sm_str_equal_nocase(name, SM_STR("unavailable_after"));
}

/* Removes one word from `rest`, with the colon after it if there is one. */
static sm_str next_word(sm_str *rest, bool *has_colon)
{
    sm_str word = sm_str_remove_before(rest, SM_SPACES ",:");
    *rest = sm_str_trim(*rest);
    *has_colon = sm_str_skip(rest, SM_STR(":"));
    if (*has_colon || sm_str_skip(rest, SM_STR(",")))
        *rest = sm_str_trim(*rest);
    return word;
}

/* Whether the day that `text` begins with, as ISO 8601, RFC 822 or RFC 850 write it, is over. */
static bool has_expired(sm_str text)
{
    static const char *const formats[] = {"%Y-%m-%d", "%a, %d-%b-%Y", "%d-%b-%Y", "%a, %d %b %Y",
                                          "%d %b %Y"};
    char date[48];
    snprintf(date, sizeof date, "%.*s", SM_STR_ARG(sm_str_take(text, sizeof date - 1)));
    for (size_t i = 0; i < SM_COUNT(formats); i++) {
        struct tm day = {.tm_hour = 24};
        if (!strptime(date, formats[i], &day))
            continue;
        day.tm_year += day.tm_year < 100 - 1900 ? 2000 : 0; /* a year of two digits */
        return timegm(&day) < time(NULL);
    }
    return false;
}

enum {
    NOINDEX = 1 << 0,
    NOFOLLOW = 1 << 1,
};

/* `rest` is what follows the word. */
static unsigned effect_of(sm_str word, sm_str rest)
{
    if (sm_str_equal_nocase(word, SM_STR("none")))
        return NOINDEX | NOFOLLOW;
    if (sm_str_equal_nocase(word, SM_STR("nofollow")))
        return NOFOLLOW;
    if (sm_str_equal_nocase(word, SM_STR("unavailable_after")))
        return has_expired(rest) ? NOINDEX : 0;
    return sm_str_equal_nocase(word, SM_STR("noindex")) ? NOINDEX : 0;
}

/* `list` is one header or one meta tag. In it, "botname:" addresses all that follows. */
static unsigned read_list(sm_str list, const char *agent)
{
    unsigned effects = 0;
    bool applies = true;
    bool is_value = false; /* as "none" is in "max-image-preview: none" */
    while (list.len) {
        bool has_colon;
        sm_str word = next_word(&list, &has_colon);
        if (applies && !is_value)
            effects |= effect_of(word, list);
        is_value = has_colon && takes_value(word);
        /* A time of day has colons too. */
        if (has_colon && !is_value && word.len && sm_is_alpha(word.ptr[0]))
            applies = sm_str_equal_nocase(word, sm_str_of(agent));
    }
    return effects;
}

/* Where directives conflict, the stricter one holds. */
static unsigned read_directives(const sm_page *page, const char *agent)
{
    unsigned effects = 0;
    sm_str sources[] = {page->meta_robots, page->x_robots_tag};
    for (size_t i = 0; i < SM_COUNT(sources); i++) {
        while (sources[i].ptr)
            effects |= read_list(sm_str_cut(&sources[i], SM_DIRECTIVE_SEPARATOR[0]), agent);
    }
    return effects;
}

bool sm_page_is_nofollow(const sm_page *page, const char *agent)
{
    return read_directives(page, agent ? agent : SM_ROBOTS_TOKEN) & NOFOLLOW;
}

bool sm_page_is_noindex(const sm_page *page, const char *agent)
{
    if (agent)
        return read_directives(page, agent) & NOINDEX;
    return (read_directives(page, SM_SEARCH_AGENT) | read_directives(page, SM_ROBOTS_TOKEN)) &
           NOINDEX;
}

static bool names_another(const sm_page *page, sm_str url)
{
    return url.len && !sm_str_equal(url, page->url);
}

/* Google takes a refresh with no delay for a permanent redirect. */
bool sm_page_is_indexable(const sm_page *page, const char *agent)
{
    return page->status == 200 && sm_page_is_readable(page) &&
           !names_another(page, page->canonical) && !names_another(page, page->refresh) &&
           !sm_page_is_noindex(page, agent);
}
