#include "export/couchdb/client.h"

#include <curl/curl.h>
#include <poll.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "export/formats.h"
#include "parse/url/url.h"
#include "sitemapper/config.h"

enum {
    MAX_REPLY_BYTES = 16 << 20,
    CONNECT_TIMEOUT_S = 10,
    STALL_TIMEOUT_S = 60,
    FIRST_PAUSE_MS = 100,
    LONGEST_PAUSE_MS = 2000,
    FIRST_REPLY_WAIT_S = 1,
    OUTAGE_WAIT_S = 180,
};

struct sm_couch {
    const sm_format_options *options;
    CURL *easy;
    struct curl_slist *headers;
    sm_buf url;
    sm_buf target;
    sm_buf body;
    yajl_val json;
    bool has_replied;
    char cause[CURL_ERROR_SIZE];
};

static size_t keep_body(char *bytes, size_t size, size_t count, void *context)
{
    sm_buf *body = context;
    sm_buf_append(body, bytes, size * count);
    return body->failed || body->len > MAX_REPLY_BYTES ? 0 : size * count;
}

/* Names that start with an underscore are the server's own, such as _users. */
static bool names_database(const sm_resolved *parsed)
{
    sm_str path = sm_url_path(&parsed->url);
    sm_str name = SM_ABSENT;
    for (sm_str rest = path; rest.len;)
        name = sm_str_cut(&rest, '/');
    /* A password with a bare '/', '?' or '#' in it would end up in what messages show. */
    bool plain = !parsed->fragment.ptr && !sm_url_query(&parsed->url).len &&
                 !sm_str_contains(path, SM_STR("@"));
    return plain && name.len && name.ptr[0] >= 'a' && name.ptr[0] <= 'z';
}

static bool set_credential(CURL *easy, CURLoption option, sm_str encoded, const char *variable)
{
    SM_SCOPED(sm_buf) value = {0};
    sm_url_percent_decode(encoded, &value);
    const char *text = encoded.len ? sm_buf_text(&value) : getenv(variable);
    return !value.failed && (!text || curl_easy_setopt(easy, option, text) == CURLE_OK);
}

static sm_status set_database(sm_couch *couch, const char *url, sm_error *error)
{
    SM_SCOPED(sm_arena) arena = {0};
    sm_resolved parsed;
    if (!url || sm_url_resolve(sm_str_of(url), NULL, NULL, &arena, &parsed) != SM_URL_HTTP ||
        !names_database(&parsed))
        return sm_fail(error, SM_ERR_USAGE,
                       "the format couchdb needs -o http://HOST:5984/DATABASE, "
                       "with a database name that starts with a lower-case letter, and any '/', "
                       "'?' or '#' in the password percent-encoded");
    sm_buf_add(&couch->url, sm_without_final_slash(parsed.url.text));
    sm_str password = parsed.userinfo;
    sm_str user = sm_str_cut(&password, ':');
    if (!*sm_buf_text(&couch->url) ||
        !set_credential(couch->easy, CURLOPT_USERNAME, user, "COUCHDB_USER") ||
        !set_credential(couch->easy, CURLOPT_PASSWORD, password, "COUCHDB_PASSWORD"))
        return sm_fail_memory(error);
    return SM_OK;
}

static bool set_up_handle(sm_couch *couch)
{
    couch->easy = curl_easy_init();
    couch->headers = curl_slist_append(NULL, "Content-Type: application/json");
    if (!couch->easy || !couch->headers ||
        !curl_slist_append(couch->headers, "Accept: application/json") ||
        !curl_slist_append(couch->headers, "Expect:"))
        return false;
    curl_easy_setopt(couch->easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(couch->easy, CURLOPT_USERAGENT, SM_DEFAULT_USER_AGENT);
    curl_easy_setopt(couch->easy, CURLOPT_HTTPHEADER, couch->headers);
    curl_easy_setopt(couch->easy, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
    curl_easy_setopt(couch->easy, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(couch->easy, CURLOPT_LOW_SPEED_TIME, (long)STALL_TIMEOUT_S);
    curl_easy_setopt(couch->easy, CURLOPT_ERRORBUFFER, couch->cause);
    curl_easy_setopt(couch->easy, CURLOPT_WRITEFUNCTION, keep_body);
    curl_easy_setopt(couch->easy, CURLOPT_WRITEDATA, &couch->body);
    /* This replaces the system's bundle, but not its folder of authorities. */
    if (couch->options->cacert) {
        curl_easy_setopt(couch->easy, CURLOPT_CAINFO, couch->options->cacert);
        curl_easy_setopt(couch->easy, CURLOPT_PROXY_CAINFO, couch->options->cacert);
    }
    return true;
}

sm_status sm_couch_new(const sm_format_options *options, sm_couch **out, sm_error *error)
{
    sm_couch *couch = calloc(1, sizeof *couch);
    if (!couch || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        free(couch);
        return sm_fail_memory(error);
    }
    couch->options = options;
    *out = couch;
    return set_up_handle(couch) ? set_database(couch, options->output, error)
                                : sm_fail_memory(error);
}

void sm_couch_free(sm_couch *couch)
{
    if (!couch)
        return;
    curl_easy_cleanup(couch->easy);
    curl_slist_free_all(couch->headers);
    curl_global_cleanup();
    sm_buf_deinit(&couch->url);
    sm_buf_deinit(&couch->target);
    sm_buf_deinit(&couch->body);
    yajl_tree_free(couch->json);
    free(couch);
}

const char *sm_couch_url(const sm_couch *couch)
{
    return couch->url.data;
}

static void set_request(sm_couch *couch, const char *method, const char *path, sm_str json)
{
    sm_buf_reset(&couch->target);
    sm_buf_printf(&couch->target, "%s%s", sm_couch_url(couch), path);
    curl_easy_setopt(couch->easy, CURLOPT_URL, sm_buf_text(&couch->target));
    if (json.ptr) {
        curl_easy_setopt(couch->easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)json.len);
        curl_easy_setopt(couch->easy, CURLOPT_POSTFIELDS, json.ptr);
    } else {
        curl_easy_setopt(couch->easy, CURLOPT_HTTPGET, 1L);
    }
    curl_easy_setopt(couch->easy, CURLOPT_CUSTOMREQUEST, method);
}

static CURLcode attempt(sm_couch *couch, sm_couch_reply *reply)
{
    sm_buf_reset(&couch->body);
    CURLcode code = curl_easy_perform(couch->easy);
    yajl_tree_free(couch->json);
    sm_json_parse(sm_buf_text(&couch->body), "", &couch->json, NULL);
    *reply = (sm_couch_reply){.json = couch->json};
    curl_easy_getinfo(couch->easy, CURLINFO_RESPONSE_CODE, &reply->status);
    /* A server that refuses a request for its size may hang up while it is still being sent. */
    return reply->status == 413 ? CURLE_OK : code;
}

static sm_status fail_attempt(const sm_couch *couch, CURLcode code, const sm_couch_reply *reply,
                              sm_error *error)
{
    if (code == CURLE_OK)
        return sm_couch_fail(couch, "use", reply, error);
    return sm_fail(error, SM_ERR_IO, "cannot reach %s: %s", sm_couch_url(couch),
                   *couch->cause ? couch->cause : curl_easy_strerror(code));
}

sm_status sm_couch_request(sm_couch *couch, const char *method, const char *path, sm_str json,
                           sm_couch_reply *reply, sm_error *error)
{
    set_request(couch, method, path, json);
    int wait_s = couch->has_replied ? OUTAGE_WAIT_S : FIRST_REPLY_WAIT_S;
    int64_t deadline_us = sm_now_us() + wait_s * SM_US_PER_S;
    for (int pause_ms = FIRST_PAUSE_MS;; pause_ms = SM_MIN(2 * pause_ms, LONGEST_PAUSE_MS)) {
        CURLcode code = attempt(couch, reply);
        bool is_temporary = reply->status >= 500 || reply->status == 408 || reply->status == 429;
        if (code == CURLE_OK && !is_temporary) {
            couch->has_replied = true;
            return SM_OK;
        }
        sm_error cause;
        fail_attempt(couch, code, reply, &cause);
        if (sm_now_us() >= deadline_us)
            return sm_fail_again(&cause, error);
        /* The crawl is blocked during the wait, and without a message would seem to hang. */
        if (pause_ms == FIRST_PAUSE_MS && couch->has_replied)
            sm_format_warn(couch->options, "%s; trying again for up to %d s", cause.message,
                           wait_s);
        poll(NULL, 0, pause_ms);
    }
}

sm_status sm_couch_fail(const sm_couch *couch, const char *verb, const sm_couch_reply *reply,
                        sm_error *error)
{
    const char *reason = sm_json_text(reply->json, "reason").ptr;
    const char *advice = " (give the name and password in the URL, or in COUCHDB_USER and "
                         "COUCHDB_PASSWORD)";
    return sm_fail(error, SM_ERR_IO, "cannot %s %s: status %ld, %s%s", verb, sm_couch_url(couch),
                   reply->status, reason ? reason : "not a reply that CouchDB would give",
                   reply->status == 401 ? advice : "");
}
