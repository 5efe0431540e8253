/*
 * The URL Standard's basic parser for http(s), arranged by component instead of by state: the
 * reference is cut at its delimiters, and each piece is written once, straight into the arena.
 */
#include "parse/url/host.h"
#include "parse/url/percent.h"
#include "parse/url/scan.h"
#include "parse/url/url.h"

enum {
    MAX_INPUT_BYTES = 1 << 28, /* keeps offsets within 32 bits */
    MAX_PORT = 65535,
};

/* What is left to read of a reference, with what its scan found. */
typedef struct reference {
    sm_str rest;
    const char *plain_end;
    const char *last_dot;
} reference;

/* All of a URL that precedes its path. */
typedef struct authority {
    bool https;
    sm_str host;
    sm_str port; /* without leading zeros; empty for the default */
} authority;

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

static bool slash_at(sm_str text, size_t at)
{
    return at < text.len && is_slash(text.ptr[at]);
}

static bool is_tab_or_newline(char c)
{
    return c == '\t' || c == '\n' || c == '\r';
}

/* The length of the path segment or authority that `text` begins with. */
static size_t segment_length(sm_str text)
{
    size_t len = 0;
    while (len < text.len && !is_slash(text.ptr[len]) && text.ptr[len] != '?')
        len++;
    return len;
}

static inline char *put(char *out, sm_str text)
{
    return mempcpy(out, text.ptr, text.len);
}

static sm_str commit_up_to(sm_arena *arena, const char *end)
{
    return sm_arena_commit(arena, (size_t)(end - arena->next));
}

static sm_str trim_controls(sm_str text)
{
    while (text.len && (unsigned char)text.ptr[0] <= ' ')
        text = sm_str_drop(text, 1);
    while (text.len && (unsigned char)text.ptr[text.len - 1] <= ' ')
        text.len--;
    return text.len ? text : SM_STR("");
}

/* The first `plain` bytes are known to hold none. */
static sm_str without_tabs_and_newlines(sm_str text, size_t plain, sm_arena *arena)
{
    while (plain < text.len && !is_tab_or_newline(text.ptr[plain]))
        plain++;
    char *end = plain < text.len ? sm_arena_reserve(arena, text.len) : NULL;
    if (!end)
        return text;
    for (size_t i = 0; i < text.len; i++) {
        if (!is_tab_or_newline(text.ptr[i]))
            *end++ = text.ptr[i];
    }
    return commit_up_to(arena, end);
}

static sm_str parse_fragment(sm_str text, sm_arena *arena)
{
    size_t plain = sm_url_scan_of(text).plain;
    if (plain == text.len)
        return text;
    text = without_tabs_and_newlines(text, plain, arena);
    char *room = sm_arena_reserve(arena, SM_PERCENT_GROWTH * text.len);
    if (!room)
        return SM_ABSENT;
    return commit_up_to(arena, sm_percent_encode(room, text, SM_PERCENT_FRAGMENT));
}

/* Without its colon; empty if there is none. */
static sm_str scheme_of(sm_str text)
{
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == ':')
            return sm_str_take(text, i);
        if (!sm_is_alpha(c) && !(i && (sm_is_digit(c) || c == '+' || c == '-' || c == '.')))
            break;
    }
    return SM_STR("");
}

/* Such URLs are only listed, so all of them are written as if their path were opaque. */
static sm_str write_other_scheme(sm_str scheme, const reference *ref, sm_arena *arena)
{
    char *end = sm_arena_reserve(arena, scheme.len + 1 + SM_PERCENT_GROWTH * ref->rest.len);
    if (!end)
        return SM_ABSENT;
    for (size_t i = 0; i < scheme.len; i++)
        *end++ = sm_to_lower(scheme.ptr[i]);
    *end++ = ':';

    sm_str plain = sm_str_between(ref->rest.ptr, SM_MAX(ref->rest.ptr, ref->plain_end));
    sm_str query = sm_str_drop(ref->rest, plain.len);
    end = sm_percent_encode(put(end, plain), sm_str_cut(&query, '?'), SM_PERCENT_CONTROL);
    if (query.ptr)
        end = sm_percent_encode(put(end, SM_STR("?")), query, SM_PERCENT_QUERY);
    return commit_up_to(arena, end);
}

static sm_str parse_userinfo(sm_str text, sm_arena *arena)
{
    sm_str name = sm_str_cut(&text, ':');
    char *end = sm_arena_reserve(arena, SM_PERCENT_GROWTH * (name.len + text.len) + 1);
    if (!end || name.len + text.len == 0)
        return SM_ABSENT;
    end = sm_percent_encode(end, name, SM_PERCENT_USERINFO);
    if (text.len)
        end = sm_percent_encode(put(end, SM_STR(":")), text, SM_PERCENT_USERINFO);
    return commit_up_to(arena, end);
}

static bool parse_port(sm_str digits, authority *out)
{
    while (digits.len > 1 && digits.ptr[0] == '0')
        digits = sm_str_drop(digits, 1);
    uint64_t port = 0;
    if (digits.len && (!sm_str_to_u64(digits, &port) || port > MAX_PORT))
        return false;
    out->port = port == (out->https ? 443 : 80) ? SM_STR("") : digits;
    return true;
}

static bool parse_authority(sm_str text, sm_arena *arena, authority *out, sm_str *userinfo)
{
    const char *at_sign = memrchr(text.ptr, '@', text.len);
    if (at_sign) {
        *userinfo = parse_userinfo(sm_str_between(text.ptr, at_sign), arena);
        text = sm_str_between(at_sign + 1, text.ptr + text.len);
    }
    const char *colon = memrchr(text.ptr, ':', text.len);
    bool has_port = colon && text.ptr[text.len - 1] != ']';
    sm_str host = has_port ? sm_str_between(text.ptr, colon) : text;
    out->host = sm_host_parse(host, arena);
    return out->host.ptr && parse_port(sm_str_drop(text, host.len + 1), out);
}

/* Reads the authority after any slashes, and gives the URL of that site's root. */
static bool parse_root(sm_str *rest, bool https, sm_arena *arena, sm_resolved *out)
{
    while (slash_at(*rest, 0))
        *rest = sm_str_drop(*rest, 1);
    sm_str text = sm_str_take(*rest, segment_length(*rest));
    *rest = sm_str_drop(*rest, text.len);

    authority parts = {.https = https};
    if (!parse_authority(text, arena, &parts, &out->userinfo))
        return false;
    char *start = sm_arena_reserve(arena, sizeof "https://:/" + parts.host.len + parts.port.len);
    if (!start)
        return false;
    char *end = put(start, https ? SM_STR("https://") : SM_STR("http://"));
    out->url.host_start = (uint32_t)(end - start);
    end = put(end, parts.host);
    out->url.host_end = (uint32_t)(end - start);
    if (parts.port.len)
        end = put(put(end, SM_STR(":")), parts.port);
    out->url.path_start = (uint32_t)(end - start);
    out->url.query_start = out->url.path_start + 1;
    out->url.text = commit_up_to(arena, put(end, SM_STR("/")));
    return true;
}

/* Takes a leading "." or ".." segment in any spelling, and says how many dots it had. */
__attribute__((always_inline)) static inline int take_dot_segment(sm_str *rest)
{
    if (sm_str_starts_with(*rest, SM_STR("../"))) {
        *rest = sm_str_drop(*rest, 3);
        return 2;
    }
    sm_str after = *rest;
    int dots = 0;
    for (; dots < 2 && after.len; dots++) {
        if (after.ptr[0] == '.')
            after = sm_str_drop(after, 1);
        else if (after.ptr[0] == '%' && sm_str_starts_with_nocase(after, SM_STR("%2e")))
            after = sm_str_drop(after, 3);
        else
            break;
    }
    if (dots == 0 || segment_length(sm_str_take(after, 1)))
        return 0;
    *rest = sm_str_drop(after, slash_at(after, 0));
    return dots;
}

/* Up to the last slash, which a path has at least at its start. */
static size_t folder_length(const char *path, size_t len)
{
    return (size_t)((const char *)memrchr(path, '/', len) - path) + 1;
}

/* Follows the leading dot segments from a folder, and says how much of the folder is left. */
__attribute__((always_inline)) static inline size_t climb(const char *folder, size_t len,
                                                          sm_str *rest)
{
    for (int dots; (dots = take_dot_segment(rest));) {
        if (dots == 2 && len > 1)
            len = folder_length(folder, len - 1);
    }
    return len;
}

/* Writes `folder` and the reference's path from there. */
static char *write_path(char *path, sm_str folder, reference *ref)
{
    sm_str rest = ref->rest;
    folder.len = climb(folder.ptr, folder.len, &rest);
    char *end = put(path, folder);
    for (;;) {
        if (rest.ptr >= ref->last_dot && rest.ptr < ref->plain_end) {
            sm_str plain = sm_str_between(rest.ptr, ref->plain_end);
            end = put(end, plain);
            rest = sm_str_drop(rest, plain.len);
        }
        sm_str segment = sm_str_take(rest, segment_length(rest));
        if (segment.len)
            end = sm_percent_encode(end, segment, SM_PERCENT_PATH);
        if (!slash_at(rest, segment.len)) {
            ref->rest = sm_str_drop(rest, segment.len);
            return end;
        }
        *end++ = '/';
        rest = sm_str_drop(rest, segment.len + 1);
        end = path + climb(path, (size_t)(end - path), &rest);
    }
}

/* Leaves what was written so far behind: a legacy encoding may need more room than was reserved. */
__attribute__((cold)) static sm_str
with_encoded_query(sm_str start, sm_str query, const sm_query_encoder *encoder, sm_arena *arena)
{
    SM_SCOPED(sm_buf) encoded = {0};
    encoder->encode(encoder->context, query, &encoded);
    arena->failed |= encoded.failed;
    char *end = sm_arena_reserve(arena, start.len + SM_PERCENT_GROWTH * encoded.len);
    if (end)
        end = sm_percent_encode(put(end, start), sm_buf_str(&encoded), SM_PERCENT_HTTP_QUERY);
    return end ? commit_up_to(arena, end) : SM_ABSENT;
}

/* Moves `url` by a reference that has no authority. */
static void apply_path_and_query(sm_url *url, reference *ref, const sm_query_encoder *encoder,
                                 sm_arena *arena)
{
    char *start = sm_arena_reserve(arena, url->query_start + SM_PERCENT_GROWTH * ref->rest.len);
    if (!start)
        return;
    char *end = put(start, sm_url_origin(url));
    sm_str path = sm_url_path(url);
    if (ref->rest.ptr[0] == '?') {
        end = put(end, path);
    } else {
        bool from_root = is_slash(ref->rest.ptr[0]);
        path.len = from_root ? 1 : folder_length(path.ptr, path.len);
        ref->rest = sm_str_drop(ref->rest, from_root);
        end = write_path(end, path, ref);
    }
    url->query_start = (uint32_t)(end - start);

    if (ref->rest.len && encoder) {
        sm_str up_to_query = commit_up_to(arena, put(end, SM_STR("?")));
        url->text = with_encoded_query(up_to_query, sm_str_drop(ref->rest, 1), encoder, arena);
        return;
    }
    if (ref->rest.len)
        end = sm_percent_encode(end, ref->rest, SM_PERCENT_HTTP_QUERY);
    url->text = commit_up_to(arena, end);
}

/* Sets the URL that the rest of the reference is relative to: the base, or some site's root. */
static bool choose_start(sm_str *rest, bool https, const sm_url *base, sm_arena *arena,
                         sm_resolved *out)
{
    if (!base || sm_url_is_https(base) != https)
        return parse_root(rest, https, arena, out);
    if (slash_at(*rest, 0) && slash_at(*rest, 1)) {
        /* Most absolute links spell out the page's own site, which needs no second parsing. */
        sm_str site = sm_url_site(base);
        sm_str after = sm_str_drop(*rest, 2);
        if (!slash_at(after, site.len) || !sm_str_starts_with(after, site))
            return parse_root(rest, https, arena, out);
        *rest = sm_str_drop(after, site.len);
    }
    out->url = *base;
    return true;
}

/* Parts the fragment from a reference that is not plain throughout, and cleans both. */
static sm_str split_off_fragment(sm_str input, sm_url_scan *scan, sm_arena *arena, sm_str *fragment)
{
    sm_str after = sm_str_drop(input, scan->plain);
    const char *hash = after.ptr[0] == '#' ? after.ptr : memchr(after.ptr, '#', after.len);
    if (hash) {
        *fragment = parse_fragment(sm_str_between(hash + 1, after.ptr + after.len), arena);
        input = sm_str_between(input.ptr, hash);
    }
    if (input.len == scan->plain)
        return input;

    sm_str clean = without_tabs_and_newlines(input, scan->plain, arena);
    if (clean.len < input.len)
        *scan = (sm_url_scan){0};
    scan->has_colon = true;
    return clean;
}

sm_url_kind sm_url_resolve(sm_str input, const sm_url *base, const sm_query_encoder *encoder,
                           sm_arena *arena, sm_resolved *out)
{
    out->fragment = SM_ABSENT;
    out->userinfo = SM_ABSENT;
    if (input.len > MAX_INPUT_BYTES)
        return SM_URL_INVALID;
    input = trim_controls(input);
    sm_url_scan scan = sm_url_scan_of(input);
    if (scan.plain < input.len)
        input = split_off_fragment(input, &scan, arena, &out->fragment);
    reference ref = {input, input.ptr + scan.plain, input.ptr + SM_MIN(scan.last_dot, input.len)};

    bool https = base && sm_url_is_https(base);
    sm_str scheme = scan.has_colon ? scheme_of(input) : SM_STR("");
    if (scheme.len) {
        ref.rest = sm_str_drop(input, scheme.len + 1);
        https = sm_str_equal_nocase(scheme, SM_STR("https"));
        if (!https && !sm_str_equal_nocase(scheme, SM_STR("http"))) {
            out->url = (sm_url){.text = write_other_scheme(scheme, &ref, arena)};
            return arena->failed ? SM_URL_INVALID : SM_URL_OTHER_SCHEME;
        }
    } else if (!base) {
        return SM_URL_INVALID;
    }

    if (!choose_start(&ref.rest, https, base, arena, out))
        return SM_URL_INVALID;
    if (ref.rest.len)
        apply_path_and_query(&out->url, &ref, encoder, arena);
    return arena->failed ? SM_URL_INVALID : SM_URL_HTTP;
}

bool sm_url_split(sm_str text, sm_url *out)
{
    bool https = sm_str_starts_with(text, SM_STR("https://"));
    if ((!https && !sm_str_starts_with(text, SM_STR("http://"))) || text.len > UINT32_MAX)
        return false;
    const char *end = text.ptr + text.len;
    const char *host = text.ptr + (https ? strlen("https://") : strlen("http://"));
    const char *path = memchr(host, '/', (size_t)(end - host));
    if (!path || path == host)
        return false;

    const char *digits = path;
    while (sm_is_digit(digits[-1]))
        digits--;
    const char *query = memchr(path, '?', (size_t)(end - path));
    *out = (sm_url){
        .text = text,
        .host_start = (uint32_t)(host - text.ptr),
        .host_end = (uint32_t)((digits[-1] == ':' ? digits - 1 : path) - text.ptr),
        .path_start = (uint32_t)(path - text.ptr),
        .query_start = (uint32_t)((query ? query : end) - text.ptr),
    };
    return true;
}
