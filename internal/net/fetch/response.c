#include "net/fetch/response.h"
#include "base/clock.h"

#include <curl/curl.h>
#include <stdio.h>

#include "page/directives.h"

/* Repeated headers are joined only up to this, so that thousands of them cost little. */
enum {
    MAX_JOINED_BYTES = 4096
};

const char *sm_fault_name(sm_fault fault)
{
    static const char *const names[SM_FAULT_COUNT] = {
        [SM_FAULT_NONE] = "none",
        [SM_FAULT_DNS] = "dns",
        [SM_FAULT_CONNECT] = "connect",
        [SM_FAULT_TLS] = "tls",
        [SM_FAULT_BLOCKED] = "blocked",
        [SM_FAULT_TIMEOUT] = "timeout",
        [SM_FAULT_TRUNCATED] = "truncated",
        [SM_FAULT_TOO_LARGE] = "too_large",
        [SM_FAULT_DECODE] = "decode",
        [SM_FAULT_PROTOCOL] = "protocol",
        [SM_FAULT_DESCRIPTORS] = "descriptors",
        [SM_FAULT_DEFERRED] = "deferred",
    };
    return names[fault];
}

static void read_status_line(sm_response *response, sm_str line)
{
    sm_str_cut(&line, ' ');
    uint64_t status = 0;
    sm_str_to_u64(sm_str_take(sm_str_trim(line), 3), &status);
    *response = (sm_response){.status = (int)status, .content_length = -1};
}

static sm_str copy_lowered(sm_arena *arena, sm_str text)
{
    char *room = sm_arena_reserve(arena, text.len);
    if (!room)
        return SM_ABSENT;
    for (size_t i = 0; i < text.len; i++)
        room[i] = sm_to_lower(text.ptr[i]);
    return sm_arena_commit(arena, text.len);
}

static sm_str find_charset(sm_str parameters)
{
    while (parameters.ptr) {
        sm_str value = sm_str_cut(&parameters, ';');
        if (!sm_str_equal_nocase(sm_str_trim(sm_str_cut(&value, '=')), SM_STR("charset")))
            continue;
        value = sm_str_trim(value);
        bool quoted = sm_str_starts_with(value, SM_STR("\""));
        value = sm_str_drop(value, quoted);
        return sm_str_cut(&value, quoted ? '"' : ',');
    }
    return SM_ABSENT;
}

/* As the Fetch Standard has it: the last usable type wins, and keeps its earlier charset. */
static void read_content_type(sm_response *response, sm_str value, sm_arena *arena)
{
    sm_str essence = sm_str_cut(&value, ';');
    essence = sm_str_trim(sm_str_cut(&essence, ','));
    if (!sm_str_contains(essence, SM_STR("/")) || sm_str_equal(essence, SM_STR("*/*")))
        return;
    sm_str charset = find_charset(value);
    if (charset.ptr || !sm_str_equal_nocase(essence, response->content_type))
        response->charset = sm_arena_copy(arena, charset);
    response->content_type = copy_lowered(arena, essence);
}

static void join(sm_str *field, sm_str separator, sm_str value, sm_arena *arena)
{
    if (!field->ptr) {
        *field = sm_arena_copy(arena, value);
        return;
    }
    size_t len = field->len + separator.len + value.len;
    char *room = len <= MAX_JOINED_BYTES ? sm_arena_reserve(arena, len) : NULL;
    if (!room)
        return;
    room = mempcpy(room, field->ptr, field->len);
    room = mempcpy(room, separator.ptr, separator.len);
    memcpy(room, value.ptr, value.len);
    *field = sm_arena_commit(arena, len);
}

static void keep_first(sm_str *field, sm_str value, sm_arena *arena)
{
    if (!field->ptr)
        *field = sm_arena_copy(arena, value);
}

/* Bot protection services put these headers on their challenges and blocks. */
static bool marks_challenge(sm_str name, int status)
{
    static const struct {
        sm_str name;
        int status; /* for a header that other replies have too; else 0 */
    } labels[] = {
        {SM_STR_INIT("cf-mitigated"), 0},       /* Cloudflare */
        {SM_STR_INIT("x-amzn-waf-action"), 0},  /* AWS WAF */
        {SM_STR_INIT("x-vercel-mitigated"), 0}, /* Vercel */
        {SM_STR_INIT("sg-captcha"), 0},         /* SiteGround */
        {SM_STR_INIT("cdn-challenge"), 0},      /* Bunny Shield */
        {SM_STR_INIT("x-sucuri-block"), 0},     /* Sucuri */
        {SM_STR_INIT("x-dd-b"), 0},             /* DataDome */
        {SM_STR_INIT("x-datadome"), 403},       /* DataDome */
        {SM_STR_INIT("x-kpsdk-ct"), 429},       /* Kasada */
    };
    for (size_t i = 0; i < SM_COUNT(labels); i++) {
        if (sm_str_equal_nocase(name, labels[i].name))
            return !labels[i].status || labels[i].status == status;
    }
    return false;
}

void sm_response_read_header(sm_response *response, sm_str line, sm_arena *arena)
{
    if (sm_str_starts_with_nocase(line, SM_STR("HTTP/"))) {
        read_status_line(response, line);
        return;
    }
    if (sm_str_starts_with(line, SM_STR(" ")) || sm_str_starts_with(line, SM_STR("\t"))) {
        /* An obsolete folded line, which matters only where it holds the Location. */
        if (response->location.ptr && !response->location.len)
            response->location = sm_arena_copy(arena, sm_str_trim(line));
        return;
    }
    sm_str name = sm_str_cut(&line, ':');
    if (!line.ptr)
        return;
    sm_str value = sm_str_trim(line);
    uint64_t number;

    if (sm_str_equal_nocase(name, SM_STR("content-type")))
        read_content_type(response, value, arena);
    else if (sm_str_equal_nocase(name, SM_STR("content-length")) && sm_str_to_u64(value, &number))
        response->content_length = (int64_t)SM_MIN(number, INT64_MAX);
    else if (sm_str_equal_nocase(name, SM_STR("transfer-encoding")))
        response->is_chunked = true;
    else if (sm_str_equal_nocase(name, SM_STR("content-encoding")))
        join(&response->codings, SM_STR(", "), value, arena);
    else if (sm_str_equal_nocase(name, SM_STR("x-robots-tag")))
        join(&response->x_robots_tag, SM_STR(SM_DIRECTIVE_SEPARATOR), value, arena);
    else if (sm_str_equal_nocase(name, SM_STR("link")))
        join(&response->link, SM_STR(", "), value, arena);
    else if (sm_str_equal_nocase(name, SM_STR("location")))
        keep_first(&response->location, value, arena);
    else if (sm_str_equal_nocase(name, SM_STR("refresh")))
        keep_first(&response->refresh, value, arena);
    else if (sm_str_equal_nocase(name, SM_STR("retry-after")))
        keep_first(&response->retry_after, value, arena);
    else if (sm_str_equal_nocase(name, SM_STR("set-cookie")))
        response->sets_cookie = true;
    else if (sm_str_equal_nocase(name, SM_STR("etag")))
        keep_first(&response->etag, value, arena);
    else if (sm_str_equal_nocase(name, SM_STR("last-modified")))
        keep_first(&response->last_modified, value, arena);
    else if (sm_str_equal_nocase(name, SM_STR("content-range")))
        keep_first(&response->content_range, value, arena);
    else if (sm_str_equal_nocase(name, SM_STR("accept-ranges")))
        response->accepts_ranges = sm_str_equal_nocase(value, SM_STR("bytes"));
    else if (marks_challenge(name, response->status))
        response->is_challenge = true;
}

sm_str sm_head_next(sm_str *head, sm_str name)
{
    while (head->ptr) {
        sm_str line = sm_str_cut(head, '\n');
        if (line.len > name.len && line.ptr[name.len] == ':' &&
            sm_str_starts_with_nocase(line, name))
            return sm_str_trim(sm_str_drop(line, name.len + 1));
    }
    return SM_ABSENT;
}

sm_response sm_response_copy(const sm_response *response, sm_arena *arena)
{
    sm_response copy = *response;
    sm_str *slices[] = {&copy.head,          &copy.content_type,  &copy.charset,
                        &copy.codings,       &copy.location,      &copy.refresh,
                        &copy.x_robots_tag,  &copy.retry_after,   &copy.etag,
                        &copy.last_modified, &copy.content_range, &copy.body,
                        &copy.fault_message, &copy.link};
    for (size_t i = 0; i < SM_COUNT(slices); i++)
        *slices[i] = sm_arena_copy(arena, *slices[i]);
    return copy;
}

int64_t sm_response_retry_after_s(const sm_response *response)
{
    sm_str value = response->retry_after;
    if (!value.len)
        return 0;
    if (strspn(value.ptr, "0123456789") == value.len) {
        uint64_t seconds;
        return sm_str_to_u64(value, &seconds) ? (int64_t)SM_MIN(seconds, INT32_MAX) : INT32_MAX;
    }
    time_t date = curl_getdate(value.ptr, NULL);
    time_t now = time(NULL);
    return date > now ? date - now : 0;
}

static time_t read_date(sm_str value)
{
    char text[48];
    snprintf(text, sizeof text, "%.*s", SM_STR_ARG(value));
    return curl_getdate(text, NULL);
}

/* A program sets one as it starts and the server the other as it ends, in whole seconds. */
bool sm_response_is_modified_now(const sm_response *response)
{
    if (!response->last_modified.len)
        return false;
    sm_str date = sm_response_header(response, SM_STR("date"));
    /* Most pages are from another day, which shows without parsing. */
    sm_str day = sm_str_take(response->last_modified, strlen("Tue, 05 Mar 2024"));
    if (date.len && !sm_str_starts_with(date, day))
        return false;
    time_t now = date.len ? read_date(date) : time(NULL);
    return read_date(response->last_modified) >= now - 1 - response->latency_us / SM_US_PER_S;
}

bool sm_response_is_redirect(const sm_response *response)
{
    return sm_status_is_redirect(response->status) && response->location.len;
}
