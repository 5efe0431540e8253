/* Sets up a libcurl handle for one request. Options that are as the last one left them stay. */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/hash.h"
#include "net/fetch/transfer.h"

enum {
    MAX_REFERRER_BYTES = 4096 /* as in browsers, since servers limit the size of headers */
};

static bool has_lower_case_escape(const char *text)
{
    for (const char *at = strchr(text, '%'); at; at = strchr(at + 1, '%')) {
        if (at[1] && (islower((unsigned char)at[1]) || islower((unsigned char)at[2])))
            return true;
    }
    return false;
}

/* libcurl drops a '?' with nothing after it, and version 8 puts escapes in upper case. */
static bool needs_own_target(const sm_url *url)
{
    return sm_url_query(url).len == 1 || has_lower_case_escape(sm_url_target(url).ptr);
}

/* The form of the target depends on whether a proxy is used, which shows only once connected. */
// NOLINTNEXTLINE(readability-non-const-parameter): the type is libcurl's
static int set_own_target(void *self, char *address, char *local_address, int port, int local_port)
{
    (void)address;
    (void)local_address;
    (void)local_port;
    sm_transfer *transfer = self;
    const sm_url *url = &transfer->request.url;
    bool is_absolute =
        !sm_url_is_https(url) && port == transfer->fetcher->setup.network->http_proxy_port;
    const char *target = is_absolute ? url->text.ptr : sm_url_target(url).ptr;
    /* Digest signs the target in libcurl's spelling, and servers compare the two. */
    if (transfer->has_used_digest && transfer->request.login)
        target = NULL;
    return curl_easy_setopt(transfer->easy, CURLOPT_REQUEST_TARGET, target) == CURLE_OK
               ? CURL_PREREQFUNC_OK
               : CURL_PREREQFUNC_ABORT;
}

static void set_target(sm_transfer *transfer)
{
    bool is_needed = needs_own_target(&transfer->request.url);
    if (is_needed == transfer->has_own_target)
        return;
    transfer->has_own_target = is_needed;
    curl_easy_setopt(transfer->easy, CURLOPT_REQUEST_TARGET, NULL);
    curl_easy_setopt(transfer->easy, CURLOPT_PREREQFUNCTION, is_needed ? set_own_target : NULL);
    curl_easy_setopt(transfer->easy, CURLOPT_PREREQDATA, transfer);
}

/*
 * Given only text, libcurl parses it and prints it again for every request. A handle that it has
 * parsed before just takes a new path. That path would lose the case of its escapes, and a query
 * costs more to set than it saves, so such URLs are left to libcurl.
 */
static void set_url(sm_transfer *transfer)
{
    const sm_url *url = &transfer->request.url;
    const char *path = sm_url_target(url).ptr;
    uint64_t origin = transfer->origin_hash;
    bool parsed = !strpbrk(path, "%?");
    if (parsed && origin == transfer->parsed_origin) {
        parsed = curl_url_set(transfer->parsed_url, CURLUPART_PATH, path, 0) == CURLUE_OK;
    } else if (parsed) {
        parsed = curl_url_set(transfer->parsed_url, CURLUPART_URL, url->text.ptr, 0) == CURLUE_OK;
        transfer->parsed_origin = parsed ? origin : 0;
    }
    curl_easy_setopt(transfer->easy, CURLOPT_CURLU, parsed ? transfer->parsed_url : NULL);
    curl_easy_setopt(transfer->easy, CURLOPT_URL, url->text.ptr);
}

static const char *join(sm_arena *arena, sm_str name, sm_str value)
{
    char *line = sm_arena_reserve(arena, name.len + value.len + 1);
    if (!line)
        return NULL;
    *(char *)mempcpy(mempcpy(line, name.ptr, name.len), value.ptr, value.len) = '\0';
    return sm_arena_commit(arena, name.len + value.len + 1).ptr;
}

bool sm_request_may_send_referrer(const sm_request *request)
{
    sm_url from;
    return request->referrer.len <= MAX_REFERRER_BYTES && sm_url_split(request->referrer, &from) &&
           sm_str_equal(sm_url_site_without_www(&from), sm_url_site_without_www(&request->url)) &&
           (sm_url_is_https(&request->url) || !sm_url_is_https(&from));
}

static void set_headers(sm_transfer *transfer)
{
    static const char *const accepts[] = {
        [SM_ACCEPT_HTML] = "Accept: text/html,*/*;q=0.8",
        [SM_ACCEPT_STYLE] = "Accept: text/css,*/*;q=0.1",
        [SM_ACCEPT_IMAGE] = "Accept: image/*,*/*;q=0.8",
    };
    static const sm_user_headers none;
    const sm_request *request = &transfer->request;
    const sm_user_headers *user =
        request->identify ? &transfer->fetcher->setup.network->user_headers : &none;
    sm_arena *arena = &transfer->arena;
    struct curl_slist *list = user->list;
    if (request->referrer.len && !user->has_referer && sm_request_may_send_referrer(request))
        sm_slist_prepend(&list, join(arena, SM_STR("Referer: "), request->referrer), arena);
    if (request->as_stored)
        sm_slist_prepend(&list, "Accept-Encoding: identity", arena);
    else if (!user->has_accept_encoding)
        sm_slist_prepend(&list, "Accept-Encoding: " SM_ACCEPT_ENCODING, arena);
    if (request->accept != SM_ACCEPT_ANY && !user->has_accept)
        sm_slist_prepend(&list, accepts[request->accept], arena);
    if (request->range.validator)
        sm_slist_prepend(
            &list, join(arena, SM_STR("If-Range: "), sm_str_of(request->range.validator)), arena);
    for (size_t i = 0; i < request->headers.count; i++)
        sm_slist_prepend(&list, sm_arena_copy(arena, sm_str_of(request->headers.items[i])).ptr,
                         arena);
    curl_easy_setopt(transfer->easy, CURLOPT_HTTPHEADER, list);
}

static void set_method(sm_transfer *transfer)
{
    const sm_request *request = &transfer->request;
    curl_easy_setopt(transfer->easy, CURLOPT_HTTPGET, 1L);
    if (request->method == SM_METHOD_HEAD)
        curl_easy_setopt(transfer->easy, CURLOPT_NOBODY, 1L);
    if (request->method != SM_METHOD_POST)
        return;
    sm_str payload = sm_arena_copy(&transfer->arena, request->payload);
    curl_easy_setopt(transfer->easy, CURLOPT_POSTFIELDSIZE, (long)payload.len);
    curl_easy_setopt(transfer->easy, CURLOPT_POSTFIELDS, payload.ptr ? payload.ptr : "");
}

/* Ranges are there to use several connections, and HTTP/2 would put them all on one. */
static void set_range(sm_transfer *transfer)
{
    const sm_range *range = &transfer->request.range;
    char text[48];
    snprintf(text, sizeof text, "%" PRId64 "-%" PRId64, range->first, range->end - 1);
    curl_easy_setopt(transfer->easy, CURLOPT_RANGE, range->validator ? text : NULL);
    curl_easy_setopt(transfer->easy, CURLOPT_HTTP_VERSION,
                     (long)(range->validator ? CURL_HTTP_VERSION_1_1 : CURL_HTTP_VERSION_2TLS));
}

/*
 * A request that waits for a connection being made can share it, if that turns out to be HTTP/2.
 * Otherwise the wait is for nothing, and libcurl 8 would make handshakes one at a time.
 */
static void set_pipewait(sm_transfer *transfer)
{
    const sm_request *request = &transfer->request;
    bool waits =
        sm_url_is_https(&request->url) && !request->range.validator &&
        !sm_origin_hint_has(&transfer->fetcher->setup.network->lacks_http2, transfer->origin_hash);
    if (waits != transfer->waits_for_http2)
        curl_easy_setopt(transfer->easy, CURLOPT_PIPEWAIT, (long)waits);
    transfer->waits_for_http2 = waits;
}

/* A handle remembers its Digest nonce, so only its first request takes a second round trip. */
void sm_transfer_use_digest(sm_transfer *transfer, bool uses_digest)
{
    if (uses_digest != transfer->uses_digest)
        curl_easy_setopt(transfer->easy, CURLOPT_HTTPAUTH,
                         uses_digest ? CURLAUTH_DIGEST : CURLAUTH_BASIC);
    transfer->uses_digest = uses_digest;
    transfer->has_used_digest |= uses_digest;
}

void sm_transfer_set_request(sm_transfer *transfer, const sm_request *request)
{
    sm_fetcher *fetcher = transfer->fetcher;
    const sm_network *network = fetcher->setup.network;
    const sm_request *last = &transfer->request;
    bool had_range = last->range.validator;
    bool is_same_method = request->method == last->method && request->method != SM_METHOD_POST;
    if (request->identify != last->identify || request->login != last->login || last->cookies)
        sm_network_identify(network, transfer->easy, request->identify, request->login);
    if (request->cookies)
        curl_easy_setopt(transfer->easy, CURLOPT_COOKIE, request->cookies);
    if (request->is_foreign != last->is_foreign)
        curl_easy_setopt(transfer->easy, CURLOPT_SHARE, sm_fetcher_jar(fetcher, request)->share);
    transfer->request = *request;
    transfer->request.url.text = sm_arena_copy(&transfer->arena, request->url.text);
    if (transfer->arena.failed)
        return;
    transfer->origin_hash = sm_hash(sm_url_origin(&request->url));
    set_url(transfer);
    set_target(transfer);
    set_headers(transfer);
    set_pipewait(transfer);
    sm_transfer_use_digest(transfer, request->login && sm_origin_hint_has(&network->wants_digest,
                                                                          transfer->origin_hash));
    if (!is_same_method)
        set_method(transfer);
    if (had_range || request->range.validator)
        set_range(transfer);
}
