#include "page/as_written.h"

#include "base/utf8.h"
#include "sitemapper/config.h"

static size_t find_any(sm_str text, size_t at, const char *stops)
{
    return at + sm_str_before(sm_str_drop(text, at), stops).len;
}

/* Where the authority begins, or 0 if there is none. Tabs and newlines do not count in a URL. */
static size_t authority_start(sm_str text)
{
    size_t at = find_any(text, 0, ":/\\?#");
    at = at < text.len && text.ptr[at] == ':' ? at + 1 : 0;
    sm_str scheme = sm_str_take(text, at);
    size_t slashes = 0;
    for (; at < text.len && strchr("/\\\t\n\r", text.ptr[at]); at++)
        slashes += !sm_is_space(text.ptr[at]);
    bool needs_no_slashes = sm_str_equal_nocase(scheme, SM_STR("http:")) ||
                            sm_str_equal_nocase(scheme, SM_STR("https:")) ||
                            sm_str_equal_nocase(scheme, SM_STR("ftp:"));
    return slashes >= 2 || needs_no_slashes ? at : 0;
}

/* Removes from `start` through the last '@' before `end`. */
static sm_str remove_userinfo(sm_str text, size_t start, size_t end, sm_arena *arena)
{
    const char *sign = start ? memrchr(text.ptr + start, '@', end - start) : NULL;
    if (!sign)
        return text;
    sm_str rest = sm_str_between(sign + 1, text.ptr + text.len);
    char *room = sm_arena_reserve(arena, start + rest.len);
    if (!room)
        return SM_STR("");
    memcpy(mempcpy(room, text.ptr, start), rest.ptr, rest.len);
    return sm_arena_commit(arena, start + rest.len);
}

sm_str sm_without_userinfo(sm_str url, sm_arena *arena)
{
    size_t start = authority_start(url);
    return remove_userinfo(url, start, find_any(url, start, "/?#"), arena);
}

/* A password with a '/', '?' or '#' in it ends the authority early, and reads as a bad port. */
static size_t intended_authority_end(sm_str text, size_t start)
{
    size_t end = find_any(text, start, "/?#");
    size_t after_port = find_any(text, start, ":@[/?#") + 1;
    if (after_port > end || text.ptr[after_port - 1] != ':')
        return end;
    while (after_port < end && sm_is_digit(text.ptr[after_port]))
        after_port++;
    return after_port == end ? end : find_any(text, find_any(text, start, "@"), "/?#");
}

sm_str sm_invalid_url_text(sm_str input, sm_arena *arena)
{
    sm_str text = sm_str_trim(input);
    size_t start = authority_start(text);
    text = remove_userinfo(text, start, intended_authority_end(text, start), arena);
    return sm_utf8_take(text, SM_MAX_URL_BYTES);
}
