#include "net/fetch/transfer.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/credentials.h"
#include "base/error.h"
#include "scope/address.h"

enum {
    STREAM_TIMEOUTS = 20,   /* a stream that keeps coming may take this many times the timeout */
    RESULT_TOO_LARGE = 100, /* CURLE_TOO_LARGE of libcurl 8.6, which an older build may run on */
};

static void block(sm_transfer *transfer)
{
    sm_transfer_fault(transfer, SM_FAULT_BLOCKED,
                      "%.*s is a private address, named by a public site (see --allow-private)",
                      SM_STR_ARG(sm_url_host(&transfer->request.url)));
}

/* libcurl does not say beforehand whether it uses a proxy, but the port shows it. */
static bool is_proxy(const sm_transfer *transfer, const struct sockaddr *address)
{
    if (!transfer->fetcher->setup.network->may_use_proxy)
        return false;
    const sm_url *url = &transfer->request.url;
    uint64_t port = sm_url_is_https(url) ? 443 : 80;
    if (url->host_end != url->path_start)
        sm_str_to_u64(sm_str_drop(sm_url_origin(url), url->host_end + 1), &port);
    /* IPv4 and IPv6 addresses keep the port in the same place. */
    return address->sa_family == AF_UNIX ||
           ntohs(((const struct sockaddr_in *)(const void *)address)->sin_port) != port;
}

static curl_socket_t open_socket(void *self, curlsocktype purpose, struct curl_sockaddr *address)
{
    (void)purpose;
    sm_transfer *transfer = self;
    bool is_private = is_proxy(transfer, &address->addr)
                          ? sm_address_host_is_private(&transfer->request.url)
                          : sm_address_is_private(&address->addr);
    if (is_private && transfer->request.public_only) {
        block(transfer);
        return CURL_SOCKET_BAD;
    }
    transfer->peer = SM_MAX(transfer->peer, is_private ? SM_PEER_PRIVATE : SM_PEER_PUBLIC);
    curl_socket_t fd = sm_poller_open(&transfer->fetcher->poller, address);
    if (fd < 0 && (errno == EMFILE || errno == ENFILE))
        sm_transfer_fault(transfer, SM_FAULT_DESCRIPTORS, "too many open files");
    return fd;
}

sm_transfer *sm_transfer_new(sm_fetcher *fetcher)
{
    sm_transfer *transfer = calloc(1, sizeof *transfer);
    if (!transfer)
        return NULL;
    transfer->fetcher = fetcher;
    transfer->parsed_url = curl_url();
    CURL *easy = transfer->easy = curl_easy_init();
    if (!easy || !transfer->parsed_url) {
        sm_transfer_free(transfer);
        return NULL;
    }
    sm_network_prepare(fetcher->setup.network, easy);
    curl_easy_setopt(easy, CURLOPT_SHARE, fetcher->jar.share);
    curl_easy_setopt(easy, CURLOPT_COOKIEFILE, ""); /* turns cookies on */
    curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->curl_message);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, sm_receive_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, sm_receive_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_CLOSESOCKETFUNCTION, sm_poller_close);
    curl_easy_setopt(easy, CURLOPT_CLOSESOCKETDATA, &fetcher->poller);
    return transfer;
}

void sm_transfer_free(sm_transfer *transfer)
{
    curl_easy_cleanup(transfer->easy);
    curl_url_cleanup(transfer->parsed_url);
    sm_body_deinit(&transfer->body, &transfer->fetcher->bodies);
    sm_buf_deinit(&transfer->head);
    sm_arena_deinit(&transfer->arena);
    free(transfer);
}

/* An isolated request has a connection to itself. */
static void set_isolated(sm_transfer *transfer, bool is_isolated)
{
    transfer->is_isolated = is_isolated;
    curl_easy_setopt(transfer->easy, CURLOPT_FRESH_CONNECT, (long)is_isolated);
    curl_easy_setopt(transfer->easy, CURLOPT_FORBID_REUSE, (long)is_isolated);
    curl_easy_setopt(transfer->easy, CURLOPT_HTTP_VERSION,
                     (long)(is_isolated ? CURL_HTTP_VERSION_1_1 : CURL_HTTP_VERSION_2TLS));
}

bool sm_transfer_begin(sm_transfer *transfer, const sm_request *request)
{
    sm_fetcher *fetcher = transfer->fetcher;
    sm_arena_reset(&transfer->arena);
    transfer->fault = SM_FAULT_NONE;
    transfer->peer = SM_PEER_UNKNOWN;
    transfer->sets_cookie = false;
    transfer->started_us = sm_now_us();
    transfer->final_deadline_us = request->sink.has_no_end
                                      ? INT64_MAX
                                      : fetcher->clock_us + STREAM_TIMEOUTS * fetcher->timeout_us;
    transfer->has_switched_scheme = false;
    if (transfer->is_isolated)
        set_isolated(transfer, false);
    sm_transfer_reset_reply(transfer);
    sm_transfer_set_request(transfer, request);
    if (transfer->arena.failed)
        return false;

    /* Through a proxy, a connection that is already open may lead anywhere. */
    if (request->public_only && fetcher->setup.network->may_use_proxy &&
        sm_address_host_is_private(&request->url))
        block(transfer);
    return transfer->fault == SM_FAULT_NONE;
}

static bool offers_scheme(const sm_response *response, sm_str scheme)
{
    sm_str head = response->head;
    for (sm_str list; (list = sm_head_next(&head, SM_STR("www-authenticate"))).ptr;) {
        while (list.ptr) {
            if (sm_str_starts_with_nocase(sm_str_trim(sm_str_cut(&list, ',')), scheme))
                return true;
        }
    }
    return false;
}

/* A copy has the options, but no nonce from another realm, with which libcurl would give up. */
static bool renew_handle(sm_transfer *transfer)
{
    CURL *copy = curl_easy_duphandle(transfer->easy);
    if (!copy)
        return false;
    curl_easy_cleanup(transfer->easy);
    transfer->easy = copy;
    curl_easy_setopt(copy, CURLOPT_SHARE,
                     sm_fetcher_jar(transfer->fetcher, &transfer->request)->share);
    return true;
}

/* Basic goes out unasked, to save a round trip. A 401 may ask for Digest, or Basic again. */
static bool switch_login_scheme(sm_transfer *transfer)
{
    const sm_request *request = &transfer->request;
    if (!request->identify || !request->login || transfer->has_switched_scheme)
        return false;
    bool uses_digest = offers_scheme(&transfer->response, SM_STR("Digest "));
    bool returns_to_basic =
        transfer->has_used_digest && offers_scheme(&transfer->response, SM_STR("Basic"));
    if ((!uses_digest && !returns_to_basic) || !renew_handle(transfer))
        return false;
    sm_origin_hint_set(&transfer->fetcher->setup.network->wants_digest, transfer->origin_hash,
                       uses_digest);
    sm_transfer_use_digest(transfer, uses_digest);
    transfer->has_used_digest = uses_digest;
    transfer->has_switched_scheme = true;
    return true;
}

/*
 * libcurl resends a request that finds its reused connection closed, as after GOAWAY, but only five
 * times in the life of a handle. And when many bodies are cut off, nghttp2 takes their remaining
 * frames for an attack, and ends the connection under every other request.
 */
static bool is_failure_of_connection(const sm_transfer *transfer, CURLcode result)
{
    if (result != CURLE_RECV_ERROR || transfer->response.status)
        return result == CURLE_SEND_ERROR || result == CURLE_HTTP2;
    long connections_made = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_NUM_CONNECTS, &connections_made);
    return !connections_made || strstr(transfer->curl_message, "Connection died");
}

bool sm_transfer_prepare_resend(sm_transfer *transfer, CURLcode result)
{
    if (transfer->fault || transfer->cut_off || transfer->body_mode == SM_BODY_STREAM)
        return false;
    if (transfer->response.status == 401) {
        if (!switch_login_scheme(transfer))
            return false;
    } else {
        if (transfer->is_isolated || transfer->body_mode == SM_BODY_DROP ||
            !is_failure_of_connection(transfer, result))
            return false;
        set_isolated(transfer, true);
    }
    sm_transfer_reset_reply(transfer);
    return true;
}

static sm_fault classify(const sm_transfer *transfer, CURLcode result)
{
    if ((int)result == RESULT_TOO_LARGE)
        return SM_FAULT_TOO_LARGE;
    switch (result) {
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_RESOLVE_PROXY:
        return SM_FAULT_DNS;
    case CURLE_COULDNT_CONNECT:
    case CURLE_PROXY:
        return SM_FAULT_CONNECT;
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CERTPROBLEM:
    case CURLE_SSL_CIPHER:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_SSL_CLIENTCERT:
        return SM_FAULT_TLS;
    case CURLE_OPERATION_TIMEDOUT:
        return SM_FAULT_TIMEOUT;
    case CURLE_PARTIAL_FILE:
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        if (transfer->response.status)
            return SM_FAULT_TRUNCATED;
        /* In TLS 1.3 a server refuses the client's certificate after the handshake. */
        return strstr(transfer->curl_message, " alert ") ? SM_FAULT_TLS : SM_FAULT_CONNECT;
    default:
        return SM_FAULT_PROTOCOL;
    }
}

static void note_failure(sm_transfer *transfer, CURLcode result)
{
    /* libcurl repeats a proxy's URL that it cannot parse. */
    sm_credentials_hide(transfer->curl_message);
    const char *message = transfer->curl_message;
    /* This is how libcurl 7 refuses a long header. */
    if (result == CURLE_OUT_OF_MEMORY && transfer->response.status &&
        transfer->body_mode == SM_BODY_UNDECIDED)
        sm_transfer_fault(transfer, SM_FAULT_TOO_LARGE, "a header is too long");
    sm_transfer_fault(transfer, classify(transfer, result), "%s",
                      *message ? message : curl_easy_strerror(result));
}

sm_status sm_transfer_conclude(sm_transfer *transfer, CURLcode result, sm_error *error)
{
    sm_response *response = &transfer->response;
    curl_off_t setup_us = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_PRETRANSFER_TIME_T, &setup_us);
    response->setup_us = setup_us;
    response->elapsed_us = sm_now_us() - transfer->started_us;
    response->peer = transfer->peer;
    response->sets_cookie = transfer->sets_cookie;
    if (transfer->waits_for_http2 && !transfer->is_isolated &&
        sm_str_starts_with(response->head, SM_STR("HTTP/1")))
        sm_origin_hint_set(&transfer->fetcher->setup.network->lacks_http2, transfer->origin_hash,
                           true);
    if (response->status < 200)
        response->status = 0;

    /* With a reply, a refusal concerned only one of the host's addresses. */
    if (response->status && transfer->fault != SM_FAULT_TOO_LARGE &&
        transfer->fault != SM_FAULT_TIMEOUT)
        transfer->fault = SM_FAULT_NONE;
    /* Once all that is wanted has arrived, it does not matter how the transfer ends. */
    if (transfer->cut_off || transfer->body_mode == SM_BODY_DROP)
        transfer->fault = SM_FAULT_NONE;
    else if (result != CURLE_OK)
        note_failure(transfer, result);
    else if (!response->status)
        sm_transfer_fault(transfer, SM_FAULT_PROTOCOL, "the reply has no status");
    else if (transfer->body_mode == SM_BODY_UNDECIDED)
        sm_transfer_fault(transfer, SM_FAULT_TRUNCATED, "the reply ends within its headers");

    sm_status status = transfer->fault ? SM_OK : sm_receive_finish(transfer, error);
    response->fault = transfer->fault;
    response->fault_message = transfer->fault ? transfer->fault_message : SM_ABSENT;
    return status == SM_OK && transfer->arena.failed ? sm_fail_memory(error) : status;
}
