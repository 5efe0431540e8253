/* URLs as people type them. */
#include "base/error.h"
#include "parse/url/host.h"
#include "parse/url/url.h"

static bool is_port(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits && digits == strcspn(text, "/\\?#");
}

/* Whether the text is "host:port" or "name:password@host", though it may look like "scheme:". */
static bool colon_is_in_authority(const char *text)
{
    static const char *const hostless_schemes[] = {
        "mailto:", "tel:", "sms:", "sip:", "xmpp:", "data:", "file:", "http:", "https:"};
    for (size_t i = 0; i < SM_COUNT(hostless_schemes); i++) {
        if (sm_str_starts_with_nocase(sm_str_of(text), sm_str_of(hostless_schemes[i])))
            return false;
    }
    size_t colon = strcspn(text, ":");
    size_t end = strcspn(text, "/\\?#");
    if (colon >= end)
        return true;
    return is_port(text + colon + 1) || text[0] == '[' || memchr(text, '@', end);
}

/*
 * A password may hold any character, so all that could be one goes: up to the last '@', or, if the
 * host was forgotten, from a colon that no port follows.
 */
static sm_status refuse(const char *typed, const char *cause, sm_error *error)
{
    size_t colon = strcspn(typed, ":@");
    size_t start = strncmp(typed + colon, "://", strlen("://")) == 0 ? colon + strlen("://") : 0;
    const char *at_sign = strrchr(typed, '@');
    if (at_sign)
        return sm_fail(error, SM_ERR_USAGE, "'%.*s...%.200s' %s", (int)start, typed, at_sign,
                       cause);

    const char *authority = typed + start;
    colon = strcspn(authority, ":/[");
    if (authority[colon] == ':' && !is_port(authority + colon + 1))
        return sm_fail(error, SM_ERR_USAGE, "'%.*s:...' %s", (int)(start + colon), typed, cause);
    return sm_fail(error, SM_ERR_USAGE, "'%.200s' %s", typed, cause);
}

static sm_url_kind resolve_as(const char *scheme, sm_str text, sm_arena *arena, sm_resolved *out)
{
    sm_buf whole = {0};
    sm_buf_add_text(&whole, scheme);
    sm_buf_add(&whole, text);
    return sm_url_resolve(sm_arena_adopt(arena, &whole), NULL, NULL, arena, out);
}

static bool is_usually_plain_http(const sm_url *url)
{
    sm_str host = sm_url_host(url);
    return url->host_end != url->path_start || sm_host_is_address(host) ||
           sm_str_equal(host, SM_STR("localhost")) || sm_str_ends_with(host, SM_STR(".localhost"));
}

static sm_url_kind resolve_without_scheme(sm_str text, sm_arena *arena, sm_resolved *out)
{
    sm_url_kind kind = resolve_as("http://", text, arena, out);
    if (kind != SM_URL_HTTP || sm_str_ends_with(sm_url_site(&out->url), SM_STR(":443")))
        return resolve_as("https://", text, arena, out);
    if (is_usually_plain_http(&out->url))
        return kind;
    /* A typed ":80" vanished as http's default, and shows again under https. */
    sm_resolved secure;
    if (resolve_as("https://", text, arena, &secure) == SM_URL_HTTP &&
        !is_usually_plain_http(&secure.url))
        *out = secure;
    return kind;
}

sm_status sm_url_from_user(const char *typed, sm_arena *arena, sm_resolved *out, sm_error *error)
{
    sm_str text = sm_arena_copy(arena, sm_str_trim(sm_str_of(typed)));
    if (!text.ptr)
        return sm_fail_memory(error);
    if (text.ptr[0] == '.' || text.ptr[0] == '~' || (text.ptr[0] == '/' && text.ptr[1] != '/'))
        return refuse(text.ptr, "is a path, not a URL such as https://example.com/", error);

    sm_url_kind kind = colon_is_in_authority(text.ptr)
                           ? resolve_without_scheme(text, arena, out)
                           : sm_url_resolve(text, NULL, NULL, arena, out);
    if (arena->failed)
        return sm_fail_memory(error);
    if (kind == SM_URL_OTHER_SCHEME)
        return refuse(text.ptr, "cannot be crawled: only http and https URLs can", error);
    if (kind == SM_URL_INVALID)
        return refuse(text.ptr, "is not a valid URL: check its host and port", error);
    return SM_OK;
}
