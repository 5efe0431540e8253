#include "net/fetch/network.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "parse/decode/decode.h"

enum {
    /* Freeing 64 KB or more makes glibc sweep its free lists, and this is freed for each page. */
    RECEIVE_BUFFER_BYTES = 60 << 10,
    BANDWIDTH_SLACK_US = 20000,
};

static bool append(struct curl_slist **list, const char *line)
{
    struct curl_slist *longer = curl_slist_append(*list, line);
    if (longer)
        *list = longer;
    return longer != NULL;
}

static bool has_header(sm_list headers, sm_str name_and_colon)
{
    for (size_t i = 0; i < headers.count; i++) {
        if (sm_str_starts_with_nocase(sm_str_of(headers.items[i]), name_and_colon))
            return true;
    }
    return false;
}

static bool build_lists(sm_network *network)
{
    static const char accept_encoding[] = "Accept-Encoding: " SM_ACCEPT_ENCODING;
    const sm_config *config = network->config;
    bool built = append(&network->public_headers, accept_encoding);
    if (!has_header(config->headers, SM_STR("accept-encoding:")))
        built &= append(&network->private_headers, accept_encoding);

    for (size_t i = 0; i < config->headers.count; i++) {
        sm_str header = sm_str_of(config->headers.items[i]);
        sm_str cookie = SM_STR("cookie:");
        if (sm_str_starts_with_nocase(header, cookie) && !network->private_cookies)
            network->private_cookies = sm_str_trim(sm_str_drop(header, cookie.len)).ptr;
        else
            built &= append(&network->private_headers, header.ptr);
    }
    for (size_t i = 0; i < config->resolve.count; i++)
        built &= append(&network->resolve, config->resolve.items[i]);
    return built;
}

static bool environment_names_proxy(void)
{
    static const char *const names[] = {"http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy",
                                        "ALL_PROXY"};
    for (size_t i = 0; i < SM_COUNT(names); i++) {
        const char *value = getenv(names[i]);
        if (value && *value)
            return true;
    }
    return false;
}

sm_status sm_network_init(sm_network *network, const sm_config *config, sm_error *error)
{
    *network = (sm_network){.config = config};
    sm_cookie_pool_init(&network->cookies);
    sm_cookie_pool_init(&network->foreign_cookies);
    network->curl_ready = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    if (!network->curl_ready || !build_lists(network))
        return sm_fail_memory(error);
    network->may_use_proxy = config->proxy ? *config->proxy != '\0' : environment_names_proxy();

    if (!config->cookie_file)
        return SM_OK;
    sm_error cause;
    sm_status status = sm_cookie_pool_load(&network->cookies, config->cookie_file, &cause);
    return status == SM_OK
               ? SM_OK
               : sm_fail(error, sm_unless_memory(status, SM_ERR_USAGE), "%s", cause.message);
}

void sm_network_deinit(sm_network *network)
{
    curl_slist_free_all(network->public_headers);
    curl_slist_free_all(network->private_headers);
    curl_slist_free_all(network->resolve);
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
    if (config->cacert)
        curl_easy_setopt(easy, CURLOPT_CAINFO, config->cacert);
    if (config->insecure) {
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, 0L);
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, 0L);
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
    curl_easy_setopt(easy, CURLOPT_RESOLVE, network->resolve);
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
    curl_easy_setopt(easy, CURLOPT_COOKIE, identify ? network->private_cookies : NULL);
    curl_easy_setopt(easy, CURLOPT_USERPWD, identify ? login : NULL);
    curl_easy_setopt(easy, CURLOPT_SSLCERT, identify ? config->cert : NULL);
    curl_easy_setopt(easy, CURLOPT_SSLKEY, identify ? config->key : NULL);
}

struct curl_slist *sm_network_headers_without_codings(const sm_network *network, bool identify)
{
    struct curl_slist *all = identify ? network->private_headers : network->public_headers;
    return strcmp(all->data, network->public_headers->data) == 0 ? all->next : all;
}

int64_t sm_network_charge(sm_network *network, size_t bytes, int64_t now_us)
{
    int64_t cost_us = (int64_t)bytes * SM_US_PER_S / network->config->bandwidth;
    int64_t before_us = network->paid_until_us;
    int64_t after_us;
    do {
        after_us = SM_MAX(before_us, now_us - BANDWIDTH_SLACK_US) + cost_us;
    } while (!atomic_compare_exchange_weak(&network->paid_until_us, &before_us, after_us));
    return after_us;
}
