#include "crawl/redis/address.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/hash.h"
#include "parse/url/url.h"

#define NAME_SIGNS ".-_"

enum {
    DEFAULT_PORT = 6379,
    MAX_NAME_BYTES = 64,
    MAX_NAME_HOST_BYTES = 40,
};

static sm_str decode(sm_str encoded, sm_arena *arena)
{
    sm_buf decoded = {0};
    sm_url_percent_decode(encoded, &decoded);
    return sm_arena_adopt(arena, &decoded);
}

/* Returns what follows the credentials. A password may hold any character, even unescaped. */
static sm_str read_credentials(sm_str rest, sm_arena *arena, sm_redis_address *out)
{
    const char *at = memrchr(rest.ptr, '@', rest.len);
    if (at) {
        sm_str password = sm_str_between(rest.ptr, at);
        out->user = decode(sm_str_cut(&password, ':'), arena);
        out->password = decode(password, arena);
    }
    if (!out->password.len)
        out->password = sm_str_of(getenv("SITEMAPPER_REDIS_PASSWORD"));
    if (!out->password.len)
        out->password = sm_str_of(getenv("REDISCLI_AUTH"));
    /* As in redis-cli, a lone word is the password unless the environment has one. */
    if (!out->password.len && at && !memchr(rest.ptr, ':', (size_t)(at - rest.ptr))) {
        out->password = out->user;
        out->user = SM_ABSENT;
    }
    return at ? sm_str_drop(rest, (size_t)(at - rest.ptr) + 1) : rest;
}

static bool read_server(sm_str rest, sm_arena *arena, sm_redis_address *out)
{
    sm_str authority = sm_str_cut(&rest, '/');
    bool bracketed = sm_str_starts_with(authority, SM_STR("["));
    sm_str port = sm_str_drop(authority, bracketed);
    sm_str host = sm_str_cut(&port, bracketed ? ']' : ':');
    if (bracketed && (!port.ptr || sm_str_cut(&port, ':').len))
        return false;

    uint64_t number = DEFAULT_PORT;
    if (!sm_str_is_word(host, bracketed ? NAME_SIGNS ":" : NAME_SIGNS) ||
        (port.len && !sm_str_to_u64(port, &number)) || number == 0 || number > UINT16_MAX ||
        (rest.len && !sm_str_to_u64(rest, &out->database)))
        return false;
    out->host = sm_arena_copy(arena, host).ptr;
    out->port = (int)number;
    out->label = sm_arena_copy(arena, authority).ptr;
    return true;
}

sm_status sm_redis_address_parse(const char *url, sm_arena *arena, sm_redis_address *out,
                                 sm_error *error)
{
    *out = (sm_redis_address){0};
    sm_str text = sm_str_of(url);
    sm_str scheme = SM_STR("redis://");
    if (sm_str_starts_with_nocase(text, SM_STR("rediss://")))
        return sm_fail(error, SM_ERR_USAGE,
                       "--redis does not speak TLS: reach the server through a tunnel");
    if (!url || !sm_str_starts_with_nocase(text, scheme) ||
        !read_server(read_credentials(sm_str_drop(text, scheme.len), arena, out), arena, out))
        return sm_fail(error, SM_ERR_USAGE,
                       "--redis needs redis://HOST[:PORT][/DATABASE], "
                       "with any [USER]:PASSWORD@ before the host");
    return arena->failed ? sm_fail_memory(error) : SM_OK;
}

uint64_t sm_redis_digest_urls(sm_list urls)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < urls.count; i++)
        digest += sm_hash(sm_str_of(urls.items[i]));
    return digest;
}

bool sm_redis_is_name(sm_str text)
{
    return sm_str_is_word(text, NAME_SIGNS) && text.len <= MAX_NAME_BYTES;
}

static void add_default_name(sm_list start_urls, sm_buf *name)
{
    const char *first = start_urls.items[0];
    for (size_t i = 1; i < start_urls.count; i++) {
        if (strcmp(start_urls.items[i], first) < 0)
            first = start_urls.items[i];
    }
    sm_url url;
    sm_str host = sm_url_split(sm_str_of(first), &url) ? sm_url_host(&url) : SM_ABSENT;
    for (size_t i = 0; i < SM_MIN(host.len, MAX_NAME_HOST_BYTES); i++)
        sm_buf_add_char(name, sm_str_span(sm_str_drop(host, i), NAME_SIGNS) ? host.ptr[i] : '_');
    sm_buf_printf(name, "-%08" PRIx32, (uint32_t)sm_redis_digest_urls(start_urls));
}

sm_status sm_redis_add_name(const char *given, sm_list start_urls, sm_buf *name, sm_error *error)
{
    if (given && !sm_redis_is_name(sm_str_of(given)))
        return sm_fail(error, SM_ERR_USAGE,
                       "--redis-name takes up to %d letters, digits, '.', '-' and '_'",
                       MAX_NAME_BYTES);
    if (!given && start_urls.count == 0)
        return sm_fail(error, SM_ERR_USAGE,
                       "name the shared crawl by its start URLs or with --redis-name");
    if (given)
        sm_buf_add_text(name, given);
    else
        add_default_name(start_urls, name);
    return name->failed ? sm_fail_memory(error) : SM_OK;
}
