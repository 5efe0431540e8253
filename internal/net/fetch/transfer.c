#include "net/fetch/transfer.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/credentials.h"
#include "base/error.h"
#include "base/hash.h"
#include "scope/address.h"

/* A stream that keeps coming may take this many times the timeout. */
enum {
    STREAM_TIMEOUTS = 20
};

void sm_transfer_fault(sm_transfer *transfer, sm_fault fault, const char *format, ...)
{
    if (transfer->fault != SM_FAULT_NONE)
        return;
    char message[CURL_ERROR_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    transfer->fault = fault;
    transfer->fault_message = sm_arena_copy(&transfer->arena, sm_str_trim(sm_str_of(message)));
}

static void block(sm_transfer *transfer)
{
    sm_transfer_fault(transfer, SM_FAULT_BLOCKED,
                      "%.*s is a private address, named by a public site (see --allow-private)",
                      SM_STR_ARG(sm_url_host(&transfer->request.url)));
}

/* libcurl does not say beforehand whether it uses a proxy, but the port gives one away. */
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
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, sm_intake_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, sm_intake_body);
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
    sm_body_deinit(&transfer->body);
    sm_buf_deinit(&transfer->head);
    sm_arena_deinit(&transfer->arena);
    free(transfer);
}

static bool has_lower_case_escape(const char *text)
{
    for (const char *at = strchr(text, '%'); at; at = strchr(at + 1, '%')) {
        if (at[1] && (islower((unsigned char)at[1]) || islower((unsigned char)at[2])))
            return true;
    }
    return false;
}

/* Unless it is given the request's target outright, libcurl drops a '?' with nothing after it,
 * and later releases of version 8 put escapes in upper case. */
static void set_target(sm_transfer *transfer)
{
    const sm_url *url = &transfer->request.url;
    bool needed = sm_url_query(url).len == 1 ||
                  (LIBCURL_VERSION_MAJOR >= 8 && has_lower_case_escape(sm_url_target(url).ptr));
    if (!needed && !transfer->has_own_target)
        return;
    bool absolute = transfer->fetcher->setup.network->may_use_proxy && !sm_url_is_https(url);
    const char *target = absolute ? url->text.ptr : sm_url_target(url).ptr;
    curl_easy_setopt(transfer->easy, CURLOPT_REQUEST_TARGET, needed ? target : NULL);
    transfer->has_own_target = needed;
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
    uint64_t origin = sm_hash(sm_url_origin(url));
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

static char *join_header(sm_arena *arena, const char *name, const char *value)
{
    size_t size = strlen(name) + strlen(value) + sizeof ": ";
    char *line = sm_arena_alloc(arena, size, 1);
    if (line)
        snprintf(line, size, "%s: %s", name, value);
    return line;
}

/* The list lives in the arena, and leads into the network's. */
static void prepend_header(sm_transfer *transfer, struct curl_slist **list, char *line)
{
    struct curl_slist *first = sm_arena_alloc(&transfer->arena, 1, sizeof *first);
    if (!first || !line)
        return;
    first->data = line;
    first->next = *list;
    *list = first;
}

static void set_headers(sm_transfer *transfer)
{
    const sm_request *request = &transfer->request;
    const sm_network *network = transfer->fetcher->setup.network;
    sm_arena *arena = &transfer->arena;
    struct curl_slist *list =
        request->identify ? network->private_headers : network->public_headers;
    if (request->as_stored) {
        list = sm_network_headers_without_codings(network, request->identify);
        prepend_header(transfer, &list, join_header(arena, "Accept-Encoding", "identity"));
    }
    if (request->range.validator)
        prepend_header(transfer, &list, join_header(arena, "If-Range", request->range.validator));
    for (size_t i = 0; i < request->headers.count; i++)
        prepend_header(transfer, &list,
                       (char *)sm_arena_copy(arena, sm_str_of(request->headers.items[i])).ptr);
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

static void set_request(sm_transfer *transfer, const sm_request *request)
{
    CURL *easy = transfer->easy;
    const sm_request *last = &transfer->request;
    bool had_range = last->range.validator;
    if (request->identify != last->identify || request->login != last->login)
        sm_network_identify(transfer->fetcher->setup.network, easy, request->identify,
                            request->login);
    if (request->is_foreign != last->is_foreign)
        curl_easy_setopt(easy, CURLOPT_SHARE, sm_fetcher_jar(transfer->fetcher, request)->share);
    transfer->request = *request;
    transfer->request.url.text = sm_arena_copy(&transfer->arena, request->url.text);
    if (transfer->arena.failed)
        return;
    set_url(transfer);
    set_method(transfer);
    /* Only TLS can lead to HTTP/2; in the clear this would just hold back the first requests. */
    curl_easy_setopt(easy, CURLOPT_PIPEWAIT,
                     (long)(sm_url_is_https(&request->url) && !request->range.validator));
    set_target(transfer);
    set_headers(transfer);
    if (had_range || request->range.validator)
        set_range(transfer);
}

bool sm_transfer_begin(sm_transfer *transfer, const sm_request *request)
{
    sm_fetcher *fetcher = transfer->fetcher;
    int64_t timeout_us = (int64_t)(fetcher->setup.network->config->timeout_s * SM_US_PER_S);
    sm_arena_reset(&transfer->arena);
    transfer->response = (sm_response){.content_length = -1};
    transfer->intake = SM_INTAKE_UNDECIDED;
    transfer->cut_off = false;
    transfer->head_bytes = 0;
    transfer->fault = SM_FAULT_NONE;
    transfer->peer = SM_PEER_UNKNOWN;
    transfer->curl_message[0] = '\0';
    transfer->started_us = sm_now_us();
    transfer->deadline_us = fetcher->clock_us + timeout_us;
    transfer->final_deadline_us =
        request->sink.has_no_end ? INT64_MAX : fetcher->clock_us + STREAM_TIMEOUTS * timeout_us;
    set_request(transfer, request);
    if (transfer->arena.failed)
        return false;

    /* Through a proxy, a connection that is already open may lead anywhere. */
    if (request->public_only && fetcher->setup.network->may_use_proxy &&
        sm_address_host_is_private(&request->url))
        block(transfer);
    return transfer->fault == SM_FAULT_NONE;
}

static sm_fault classify(const sm_transfer *transfer, CURLcode result)
{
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
        return transfer->response.status ? SM_FAULT_TRUNCATED : SM_FAULT_CONNECT;
#if CURL_AT_LEAST_VERSION(8, 6, 0)
    case CURLE_TOO_LARGE:
        return SM_FAULT_TOO_LARGE;
#endif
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
        transfer->intake == SM_INTAKE_UNDECIDED)
        sm_transfer_fault(transfer, SM_FAULT_TOO_LARGE, "a header is too long");
    sm_transfer_fault(transfer, classify(transfer, result), "%s",
                      *message ? message : curl_easy_strerror(result));
}

sm_status sm_transfer_conclude(sm_transfer *transfer, CURLcode result, sm_error *error)
{
    sm_response *response = &transfer->response;
    response->elapsed_us = sm_now_us() - transfer->started_us;
    response->peer = transfer->peer;
    if (response->status < 200)
        response->status = 0;

    /* With a reply, a refusal concerned only one of the host's addresses. */
    if (response->status && transfer->fault != SM_FAULT_TOO_LARGE &&
        transfer->fault != SM_FAULT_TIMEOUT)
        transfer->fault = SM_FAULT_NONE;
    /* Once all that is wanted has arrived, it does not matter how the transfer ends. */
    if (transfer->cut_off || transfer->intake == SM_INTAKE_DROP)
        transfer->fault = SM_FAULT_NONE;
    else if (result != CURLE_OK)
        note_failure(transfer, result);
    else if (!response->status)
        sm_transfer_fault(transfer, SM_FAULT_PROTOCOL, "the reply has no status");
    else if (transfer->intake == SM_INTAKE_UNDECIDED)
        sm_transfer_fault(transfer, SM_FAULT_TRUNCATED, "the reply ends within its headers");

    sm_status status = transfer->fault ? SM_OK : sm_intake_finish(transfer, error);
    response->fault = transfer->fault;
    response->fault_message = transfer->fault ? transfer->fault_message : SM_ABSENT;
    return status == SM_OK && transfer->arena.failed ? sm_fail_memory(error) : status;
}
