#include "net/fetch/network.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "config/proxy.h"

enum {
    /* Freeing 64 KB or more makes glibc sweep its free lists, and this is freed for each page. */
    RECEIVE_BUFFER_BYTES = 60 << 10,
    BANDWIDTH_SLACK_US = 20000,
    DEFAULT_PROXY_PORT = 1080, /* libcurl's */
};

void sm_slist_prepend(struct curl_slist **list, const char *line, sm_arena *arena)
{
    struct curl_slist *first = sm_arena_alloc(arena, 1, sizeof *first);
    if (!first || !line)
        return;
    *first = (struct curl_slist){(char *)line, *list};
    *list = first;
}

static void read_user_headers(sm_network *network)
{
    sm_list given = network->config->headers;
    sm_user_headers *user = &network->user_headers;
    for (size_t i = given.count; i--;) {
        sm_str value = sm_str_of(given.items[i]);
        sm_str name = sm_str_cut(&value, ':');
        user->has_accept |= sm_str_equal_nocase(name, SM_STR("accept"));
        user->has_accept_encoding |= sm_str_equal_nocase(name, SM_STR("accept-encoding"));
        user->has_referer |= sm_str_equal_nocase(name, SM_STR("referer"));
        if (sm_str_equal_nocase(name, SM_STR("cookie")) && !user->cookies)
            user->cookies = sm_str_trim(value).ptr;
        else
            sm_slist_prepend(&user->list, given.items[i], &network->arena);
    }
}

static void read_resolve_rules(sm_network *network)
{
    sm_list given = network->config->resolve;
    for (size_t i = given.count; i--;) {
        sm_slist_prepend(&network->resolve_rules, given.items[i], &network->arena);
        if (strchr(given.items[i], '*'))
            sm_slist_prepend(&network->wildcard_rules, given.items[i], &network->arena);
    }
}

/* 0 for no proxy, or one that speaks SOCKS. */
static int http_port_of(const char *proxy)
{
    sm_str text = sm_str_of(proxy);
    if (!proxy || (sm_str_starts_with_nocase(text, SM_STR("socks")) && strstr(proxy, "://")))
        return 0;
    uint64_t port = sm_str_starts_with_nocase(text, SM_STR("https://")) ? 443 : DEFAULT_PROXY_PORT;
    CURLU *url = curl_url();
    char *digits = NULL;
    if (curl_url_set(url, CURLUPART_URL, proxy, CURLU_GUESS_SCHEME) == CURLUE_OK &&
        curl_url_get(url, CURLUPART_PORT, &digits, 0) == CURLUE_OK)
        sm_str_to_u64(sm_str_of(digits), &port);
    curl_free(digits);
    curl_url_cleanup(url);
    return (int)port;
}

sm_status sm_network_init(sm_network *network, const sm_config *config, sm_error *error)
{
    *network = (sm_network){.config = config};
    sm_cookie_pool_init(&network->cookies);
    sm_cookie_pool_init(&network->foreign_cookies);
    read_user_headers(network);
    read_resolve_rules(network);
    network->curl_ready = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    if (!network->curl_ready || network->arena.failed)
        return sm_fail_memory(error);
    const char *http_proxy = sm_proxy_of(config, false);
    network->may_use_proxy = http_proxy || sm_proxy_of(config, true);
    network->http_proxy_port = http_port_of(http_proxy);

    return config->cookie_file ? sm_cookie_pool_load(&network->cookies, config->cookie_file, error)
                               : SM_OK;
}

void sm_network_deinit(sm_network *network)
{
    sm_arena_deinit(&network->arena);
    sm_cookie_pool_deinit(&network->cookies);
    sm_cookie_pool_deinit(&network->foreign_cookies);
    if (network->curl_ready)
        curl_global_cleanup();
}

static const char *key_file_type(const char *path)
{
    sm_str extension = sm_str_extension(sm_str_of(path));
    if (sm_str_equal_nocase(extension, SM_STR(".p12")) ||
        sm_str_equal_nocase(extension, SM_STR(".pfx")))
        return "P12";
    return sm_str_equal_nocase(extension, SM_STR(".der")) ? "DER" : "PEM";
}

static void prepare_tls(const sm_config *config, CURL *easy)
{
    /* With a CA folder as well as a bundle, each connection parses the bundle anew. */
    char *bundle = NULL;
    if (config->cacert || (curl_easy_getinfo(easy, CURLINFO_CAINFO, &bundle) == CURLE_OK && bundle))
        curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
    if (config->cacert) {
        curl_easy_setopt(easy, CURLOPT_CAINFO, config->cacert);
        /* A proxy may have a public certificate, so the system's folder still counts for it. */
        curl_easy_setopt(easy, CURLOPT_PROXY_CAINFO, config->cacert);
    }
    if (config->insecure) {
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, 0L);
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, 0L);
        curl_easy_setopt(easy, CURLOPT_PROXY_SSL_VERIFYPEER, 0L);
        curl_easy_setopt(easy, CURLOPT_PROXY_SSL_VERIFYHOST, 0L);
    }
    if (config->cert) {
        curl_easy_setopt(easy, CURLOPT_SSLCERTTYPE, key_file_type(config->cert));
        curl_easy_setopt(easy, CURLOPT_SSLKEYTYPE,
                         key_file_type(config->key ? config->key : config->cert));
        /* Never NULL, or OpenSSL prompts on the terminal. */
        curl_easy_setopt(easy, CURLOPT_KEYPASSWD, config->key_password ? config->key_password : "");
    }
}

void sm_network_prepare(const sm_network *network, CURL *easy)
{
    const sm_config *config = network->config;
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, (long)RECEIVE_BUFFER_BYTES);
    /* Otherwise giving up on a transfer waits for its name lookup. */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
    curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, (long)(config->connect_timeout_s * 1000));
    curl_easy_setopt(easy, CURLOPT_USERAGENT,
                     config->user_agent ? config->user_agent : SM_DEFAULT_USER_AGENT);
    /* The poller loads all rules, but a handle matches wildcards only if it has loaded one. */
    curl_easy_setopt(easy, CURLOPT_RESOLVE, network->wildcard_rules);
    curl_easy_setopt(easy, CURLOPT_DNS_CACHE_TIMEOUT, -1L); /* see the poller */
    curl_easy_setopt(easy, CURLOPT_PROXY, network->may_use_proxy ? config->proxy : "");
    /* Spares every request a search of the environment. */
    if (!network->may_use_proxy)
        curl_easy_setopt(easy, CURLOPT_NOPROXY, "");
    prepare_tls(config, easy);
    sm_network_identify(network, easy, false, NULL);
}

void sm_network_identify(const sm_network *network, CURL *easy, bool identify, const char *login)
{
    const sm_config *config = network->config;
    curl_easy_setopt(easy, CURLOPT_COOKIE, identify ? network->user_headers.cookies : NULL);
    curl_easy_setopt(easy, CURLOPT_USERPWD, identify ? login : NULL);
    curl_easy_setopt(easy, CURLOPT_SSLCERT, identify ? config->cert : NULL);
    curl_easy_setopt(easy, CURLOPT_SSLKEY, identify ? config->key : NULL);
}

int64_t sm_network_use_bandwidth(sm_network *network, size_t bytes, int64_t now_us)
{
    int64_t cost_us = (int64_t)bytes * SM_US_PER_S / network->config->bandwidth;
    int64_t before_us = network->bandwidth_used_until_us;
    int64_t after_us;
    do {
        after_us = SM_MAX(before_us, now_us - BANDWIDTH_SLACK_US) + cost_us;
    } while (
        !atomic_compare_exchange_weak(&network->bandwidth_used_until_us, &before_us, after_us));
    return after_us;
}
