#include "net/fetch/cookies.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"

enum {
    MAX_FILE_BYTES = 16 << 20,
    /* As many as a browser keeps. Beyond that the oldest go, but none from the file. */
    MAX_COOKIES = 3000,
};

enum {
    DOMAIN,
    SUBDOMAINS,
    PATH,
    SECURE,
    EXPIRY,
    NAME,
    VALUE,
    FIELD_COUNT
};

#define HTTP_ONLY SM_STR("#HttpOnly_")

typedef struct sm_cookie {
    uint64_t key; /* a hash of domain, path and name */
    uint64_t version;
    bool seen;
    sm_str domain;     /* with a leading dot if it covers subdomains */
    size_t sent_bytes; /* in a Cookie header; 0 for a deletion */
    UT_hash_handle hh;
    char line[];
} cookie;

static bool split_line(sm_str line, sm_str fields[FIELD_COUNT])
{
    sm_str_skip(&line, HTTP_ONLY);
    for (int i = 0; i < FIELD_COUNT; i++)
        fields[i] = sm_str_cut(&line, '\t');
    return fields[NAME].ptr != NULL;
}

/* A cookie is deleted by a line with an expiry long past. */
static bool is_deletion(const sm_str fields[FIELD_COUNT])
{
    return sm_str_equal(fields[EXPIRY], SM_STR("1"));
}

static uint64_t key_of(sm_str line)
{
    sm_str fields[FIELD_COUNT];
    split_line(line, fields);
    uint64_t parts[] = {sm_hash(fields[DOMAIN]), sm_hash(fields[PATH]), sm_hash(fields[NAME])};
    return sm_hash((sm_str){(const char *)parts, sizeof parts});
}

static cookie *find(cookie *table, sm_str line)
{
    uint64_t key = key_of(line);
    cookie *found;
    HASH_FIND(hh, table, &key, sizeof key, found);
    return found;
}

static void discard(cookie **table, cookie *item)
{
    HASH_DEL(*table, item);
    free(item);
}

static void discard_all(cookie **table)
{
    cookie *item = *table;
    HASH_CLEAR(hh, *table);
    while (item) {
        cookie *next = item->hh.next;
        free(item);
        item = next;
    }
}

/* Replaces the same cookie's older line, and goes last. False when memory ran out. */
static bool put(cookie **table, sm_str line, uint64_t version)
{
    cookie *item = calloc(1, sizeof *item + line.len + 1);
    if (!item)
        return false;
    *item = (cookie){.key = key_of(line), .version = version, .seen = true};
    memcpy(item->line, line.ptr, line.len);
    sm_str fields[FIELD_COUNT];
    split_line((sm_str){item->line, line.len}, fields);
    item->domain = fields[DOMAIN];
    if (!is_deletion(fields))
        item->sent_bytes = fields[NAME].len + fields[VALUE].len + strlen("=; ");
    cookie *older = find(*table, line);
    if (older)
        discard(table, older);
    HASH_ADD(hh, *table, key, sizeof item->key, item);
    if (item->hh.tbl)
        return true;
    free(item);
    return false;
}

static void add_line(sm_buf *line, const sm_str fields[FIELD_COUNT])
{
    for (int i = 0; i < FIELD_COUNT; i++) {
        if (i)
            sm_buf_add_char(line, '\t');
        sm_buf_add(line, fields[i]);
    }
}

void sm_cookie_pool_init(sm_cookie_pool *pool)
{
    *pool = (sm_cookie_pool){0};
    pthread_mutex_init(&pool->lock, NULL);
}

void sm_cookie_pool_deinit(sm_cookie_pool *pool)
{
    discard_all(&pool->cookies);
    pthread_mutex_destroy(&pool->lock);
}

/* libcurl would drop the cookie silently. Browsers' exports may have a fraction. */
static bool is_expiry(sm_str text)
{
    uint64_t digits;
    text = sm_str_drop(text, sm_str_starts_with(text, SM_STR("-")));
    return text.len == 0 || (sm_str_to_u64(sm_str_cut(&text, '.'), &digits) &&
                             (!text.ptr || sm_str_to_u64(text, &digits)));
}

static bool load_cookie(sm_cookie_jar *jar, sm_str fields[FIELD_COUNT], bool is_http_only)
{
    for (int i = 0; i < FIELD_COUNT; i++)
        fields[i] = sm_str_trim(fields[i]);
    /* Some programs mark a session cookie by no expiry, or by -1, which libcurl rejects. */
    if (fields[EXPIRY].len == 0 || fields[EXPIRY].ptr[0] == '-')
        fields[EXPIRY] = SM_STR("0");
    SM_SCOPED(sm_buf) line = {0};
    if (is_http_only)
        sm_buf_add(&line, HTTP_ONLY);
    add_line(&line, fields);
    bool stored = *sm_buf_text(&line) &&
                  curl_easy_setopt(jar->easy, CURLOPT_COOKIELIST, line.data) == CURLE_OK;
    jar->pool->file_count++;
    return stored;
}

static sm_status load_lines(sm_cookie_jar *jar, sm_str text, const char *path, sm_error *error)
{
    for (size_t number = 1; text.len; number++) {
        sm_str line = sm_str_trim(sm_str_cut_line(&text));
        if (line.len == 0 || (line.ptr[0] == '#' && !sm_str_starts_with(line, HTTP_ONLY)))
            continue;
        sm_str fields[FIELD_COUNT];
        if (!split_line(line, fields))
            return sm_fail(
                error, SM_ERR_USAGE,
                "%s, line %zu: a Netscape cookie file has seven fields separated by tabs", path,
                number);
        if (!is_expiry(sm_str_trim(fields[EXPIRY])))
            return sm_fail(error, SM_ERR_USAGE,
                           "%s, line %zu: the fifth field must be seconds since 1970, or 0", path,
                           number);
        if (!load_cookie(jar, fields, sm_str_starts_with(line, HTTP_ONLY)))
            return sm_fail_memory(error);
    }
    return SM_OK;
}

/*
 * The cookies pass through a jar, since libcurl respells domains and paths. In the file's spelling
 * they would seem to be missing from every jar, and be deleted.
 */
sm_status sm_cookie_pool_load(sm_cookie_pool *pool, const char *path, sm_error *error)
{
    SM_SCOPED(sm_buf) text = {0};
    SM_SCOPED(sm_cookie_jar) jar;
    sm_status status = sm_cookie_jar_init(&jar, pool, error);
    if (status == SM_OK)
        status = sm_file_read_input(NULL, path, MAX_FILE_BYTES, &text, error);
    if (status == SM_OK)
        status = load_lines(&jar, sm_buf_str(&text), path, error);
    if (status == SM_OK)
        status = sm_cookie_jar_publish(&jar, error);
    pool->file_count = pool->version;
    return status;
}

sm_status sm_cookie_jar_init(sm_cookie_jar *jar, sm_cookie_pool *pool, sm_error *error)
{
    *jar = (sm_cookie_jar){.pool = pool, .share = curl_share_init(), .easy = curl_easy_init()};
    if (!jar->share || !jar->easy ||
        curl_share_setopt(jar->share, CURLSHOPT_SHARE, CURL_LOCK_DATA_COOKIE) != CURLSHE_OK)
        return sm_fail_memory(error);
    curl_easy_setopt(jar->easy, CURLOPT_SHARE, jar->share);
    return SM_OK;
}

void sm_cookie_jar_deinit(sm_cookie_jar *jar)
{
    curl_easy_cleanup(jar->easy);
    curl_share_cleanup(jar->share);
    discard_all(&jar->known);
}

static bool publish_line(sm_cookie_pool *pool, sm_str line)
{
    SM_LOCK_SCOPE(&pool->lock);
    bool stored = put(&pool->cookies, line, ++pool->version);
    if (HASH_COUNT(pool->cookies) > pool->file_count + (size_t)2 * MAX_COOKIES) {
        cookie *oldest = pool->cookies;
        while (oldest->version <= pool->file_count)
            oldest = oldest->hh.next;
        discard(&pool->cookies, oldest);
    }
    return stored;
}

static bool publish_deletion(sm_cookie_pool *pool, const cookie *gone)
{
    sm_str fields[FIELD_COUNT];
    split_line(sm_str_of(gone->line), fields);
    fields[EXPIRY] = SM_STR("1");
    SM_SCOPED(sm_buf) line = {0};
    add_line(&line, fields);
    return !line.failed && publish_line(pool, sm_buf_str(&line));
}

static bool publish_if_changed(sm_cookie_jar *jar, const char *text)
{
    sm_str line = sm_str_of(text);
    sm_str fields[FIELD_COUNT];
    if (split_line(line, fields) && is_deletion(fields))
        return true;
    cookie *known = find(jar->known, line);
    if (known && strcmp(known->line, text) == 0) {
        known->seen = true;
        return true;
    }
    return put(&jar->known, line, UINT64_MAX) && publish_line(jar->pool, line);
}

sm_status sm_cookie_jar_publish(sm_cookie_jar *jar, sm_error *error)
{
    cookie *item;
    cookie *next;
    HASH_ITER (hh, jar->known, item, next)
        item->seen = false;

    struct curl_slist *lines = NULL;
    bool stored = curl_easy_getinfo(jar->easy, CURLINFO_COOKIELIST, &lines) == CURLE_OK;
    for (struct curl_slist *line = lines; stored && line; line = line->next)
        stored = publish_if_changed(jar, line->data);
    curl_slist_free_all(lines);

    HASH_ITER (hh, jar->known, item, next) {
        bool is_excess = item->version > jar->pool->file_count &&
                         HASH_COUNT(jar->known) > jar->pool->file_count + MAX_COOKIES;
        if (stored && (!item->seen || is_excess)) {
            stored = publish_deletion(jar->pool, item);
            discard(&jar->known, item);
        }
    }
    return stored ? SM_OK : sm_fail_memory(error);
}

sm_status sm_cookie_jar_refresh(sm_cookie_jar *jar, sm_error *error)
{
    sm_cookie_pool *pool = jar->pool;
    if (jar->version == pool->version)
        return SM_OK;

    bool stored = true;
    SM_LOCK_SCOPE(&pool->lock);
    for (cookie *item = pool->cookies; stored && item; item = item->hh.next) {
        if (item->version <= jar->version)
            continue;
        sm_str line = sm_str_of(item->line);
        curl_easy_setopt(jar->easy, CURLOPT_COOKIELIST, line.ptr);
        stored = put(&jar->known, line, item->version);
    }
    jar->version = pool->version;
    return stored ? SM_OK : sm_fail_memory(error);
}

static bool is_for_host(const cookie *item, sm_str host)
{
    if (!sm_str_starts_with(item->domain, SM_STR(".")))
        return sm_str_equal(item->domain, host);
    return sm_str_ends_with(host, item->domain) || sm_str_equal(host, sm_str_drop(item->domain, 1));
}

void sm_cookie_pool_add_headers(sm_cookie_pool *pool, sm_str host, sm_buf *out)
{
    SM_LOCK_SCOPE(&pool->lock);
    for (const cookie *item = pool->cookies; item; item = item->hh.next) {
        sm_str line = sm_str_of(item->line);
        sm_str fields[FIELD_COUNT];
        split_line(line, fields);
        if (item->sent_bytes && is_for_host(item, host) && !sm_str_starts_with(line, HTTP_ONLY))
            sm_buf_printf(out, "Set-Cookie: %.*s=%.*s; Path=%.*s%s\n", SM_STR_ARG(fields[NAME]),
                          SM_STR_ARG(fields[VALUE]), SM_STR_ARG(fields[PATH]),
                          sm_str_equal(fields[SECURE], SM_STR("TRUE")) ? "; Secure" : "");
    }
}

bool sm_cookie_pool_has(sm_cookie_pool *pool, sm_str host, sm_str name)
{
    SM_LOCK_SCOPE(&pool->lock);
    bool found = false;
    for (const cookie *item = pool->cookies; item && !found; item = item->hh.next) {
        sm_str fields[FIELD_COUNT];
        found = item->sent_bytes && is_for_host(item, host) &&
                split_line(sm_str_of(item->line), fields) && sm_str_equal(fields[NAME], name);
    }
    return found;
}

static sm_str without_www(sm_str host)
{
    host = sm_str_drop(host, sm_str_starts_with(host, SM_STR(".")));
    return sm_str_drop(host, sm_str_starts_with(host, SM_STR("www.")) ? strlen("www.") : 0);
}

bool sm_cookie_pool_serves(sm_cookie_pool *pool, sm_str host, uint64_t now_s)
{
    SM_LOCK_SCOPE(&pool->lock);
    bool found = false;
    for (const cookie *item = pool->cookies; item && !found; item = item->hh.next) {
        sm_str fields[FIELD_COUNT];
        uint64_t expiry_s;
        found = (is_for_host(item, host) ||
                 sm_str_equal(without_www(item->domain), without_www(host))) &&
                split_line(sm_str_of(item->line), fields) &&
                sm_str_to_u64(fields[EXPIRY], &expiry_s) && (!expiry_s || expiry_s > now_s);
    }
    return found;
}

bool sm_cookie_jar_exceeds_limit(sm_cookie_jar *jar, sm_str host, size_t extra_bytes)
{
    uint64_t check = jar->known ? sm_hash(host) + jar->version : 0;
    if (check == jar->last_check)
        return false;
    jar->last_check = check;
    size_t count = 0;
    size_t bytes = strlen("Cookie: ") + extra_bytes;
    for (const cookie *item = jar->known; item; item = item->hh.next) {
        if (item->sent_bytes && is_for_host(item, host)) {
            count++;
            bytes += item->sent_bytes;
        }
    }
    return count > SM_MAX_COOKIES_SENT || bytes >= SM_MAX_COOKIE_BYTES_SENT;
}
