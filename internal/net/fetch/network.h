/* What the transfers of all threads share: settings in libcurl's form, cookies and bandwidth. */
#ifndef SM_FETCH_NETWORK_H
#define SM_FETCH_NETWORK_H

#include "net/fetch/cookies.h"
#include "parse/url/url.h"
#include "sitemapper/config.h"

typedef struct sm_network {
    const sm_config *config;
    bool curl_ready;
    bool may_use_proxy;
    struct curl_slist *public_headers;
    struct curl_slist *private_headers; /* with the user's own */
    const char *private_cookies;        /* the user's Cookie header, which the jar's must join */
    struct curl_slist *resolve;
    sm_cookie_pool cookies;
    sm_cookie_pool foreign_cookies; /* only what other sites set themselves */
    _Atomic int64_t paid_until_us;  /* when the bytes received so far will fit the bandwidth */
} sm_network;

/* sm_network_deinit must follow, also after a failure. */
sm_status sm_network_init(sm_network *network, const sm_config *config, sm_error *error);
void sm_network_deinit(sm_network *network);

/* Sets what is the same for every request. */
void sm_network_prepare(const sm_network *network, CURL *easy);

/* Sets or clears all that identifies the user. `login` is "name:password" or NULL. */
void sm_network_identify(const sm_network *network, CURL *easy, bool identify, const char *login);

/* The headers of a request, but for the codings that a crawl accepts. */
struct curl_slist *sm_network_headers_without_codings(const sm_network *network, bool identify);

/* Books received bytes against the bandwidth limit, and says until when to wait. */
int64_t sm_network_charge(sm_network *network, size_t bytes, int64_t now_us);

#endif
