#include "page/directives.h"

#include "base/str.h"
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
    size_t length = 0;
    while (length < rest->len && !sm_is_space(rest->ptr[length]) && rest->ptr[length] != ',' &&
           rest->ptr[length] != ':')
        length++;
    sm_str word = sm_str_take(*rest, length);
    *rest = sm_str_trim(sm_str_drop(*rest, length));
    *has_colon = sm_str_starts_with(*rest, SM_STR(":"));
    if (*has_colon || sm_str_starts_with(*rest, SM_STR(",")))
        *rest = sm_str_trim(sm_str_drop(*rest, 1));
    return word;
}

/* `list` is one header or the meta content. In it, "botname:" addresses all that follows. */
static bool list_says(sm_str list, sm_str directive)
{
    bool is_for_us = true;
    bool is_value = false; /* as "none" is in "max-image-preview: none" */
    while (list.len) {
        bool has_colon;
        sm_str word = next_word(&list, &has_colon);
        bool matches =
            sm_str_equal_nocase(word, directive) || sm_str_equal_nocase(word, SM_STR("none"));
        if (matches && is_for_us && !is_value)
            return true;
        is_value = has_colon && takes_value(word);
        /* A time of day has colons too. */
        if (has_colon && !is_value && word.len && sm_is_alpha(word.ptr[0]))
            is_for_us = sm_str_equal_nocase(word, SM_STR(SM_ROBOTS_TOKEN));
    }
    return false;
}

static bool lists_say(sm_str lists, sm_str directive)
{
    while (lists.ptr) {
        if (list_says(sm_str_cut(&lists, SM_DIRECTIVE_SEPARATOR[0]), directive))
            return true;
    }
    return false;
}

static bool page_says(const sm_page *page, sm_str directive)
{
    return lists_say(page->meta_robots, directive) || lists_say(page->x_robots_tag, directive);
}

bool sm_page_is_noindex(const sm_page *page)
{
    return page_says(page, SM_STR("noindex"));
}

bool sm_page_is_nofollow(const sm_page *page)
{
    return page_says(page, SM_STR("nofollow"));
}
