/* What the transfers of all threads share: settings in libcurl's form, cookies and bandwidth. */
#ifndef SM_FETCH_NETWORK_H
#define SM_FETCH_NETWORK_H

#include "base/arena.h"
#include "net/fetch/cookies.h"
#include "net/fetch/keepalive.h"
#include "parse/url/url.h"
#include "sitemapper/config.h"

/* From --header. */
typedef struct sm_user_headers {
    struct curl_slist *list;
    const char *cookies; /* not in the list, as libcurl must join them with the jar's */
    bool has_accept;
    bool has_accept_encoding;
    bool has_referer;
} sm_user_headers;

/* A set of origins, by hash, that forgets one when another takes its slot. */
typedef struct sm_origin_hint {
    _Atomic uint64_t slots[256];
} sm_origin_hint;

static inline bool sm_origin_hint_has(const sm_origin_hint *hint, uint64_t origin)
{
    return hint->slots[origin % SM_COUNT(hint->slots)] == origin;
}

static inline void sm_origin_hint_set(sm_origin_hint *hint, uint64_t origin, bool is_member)
{
    hint->slots[origin % SM_COUNT(hint->slots)] = is_member ? origin : 0;
}

typedef struct sm_network {
    const sm_config *config;
    void (*warn)(void *context, const char *message); /* from any thread; may be NULL */
    void *warn_context;

    bool curl_ready;
    bool may_use_proxy;
    int http_proxy_port; /* of the proxy that takes http:// URLs in absolute form; or 0 */
    sm_arena arena;
    sm_user_headers user_headers;
    struct curl_slist *resolve_rules;
    struct curl_slist *wildcard_rules; /* those of them for the host "*" */

    sm_cookie_pool cookies;
    sm_cookie_pool foreign_cookies; /* only what other sites set themselves */
    atomic_bool has_warned_of_cookies;
    _Atomic int64_t bandwidth_used_until_us;
    sm_origin_hint lacks_http2;
    sm_origin_hint wants_digest;
    sm_keepalive_server servers[SM_SERVER_SLOTS];
} sm_network;

/* sm_network_deinit must follow, also after a failure. */
sm_status sm_network_init(sm_network *network, const sm_config *config, sm_error *error);
void sm_network_deinit(sm_network *network);

/* Sets what is the same for every request. */
void sm_network_prepare(const sm_network *network, CURL *easy);

/* Sets or clears all that identifies the user. `login` is "name:password" or NULL. */
void sm_network_identify(const sm_network *network, CURL *easy, bool identify, const char *login);

/* Counts received bytes against the bandwidth limit. Returns the time until which to wait. */
int64_t sm_network_use_bandwidth(sm_network *network, size_t bytes, int64_t now_us);

/* `line` is not copied. A NULL one, as a failed arena gives, is left out. */
void sm_slist_prepend(struct curl_slist **list, const char *line, sm_arena *arena);

#endif
