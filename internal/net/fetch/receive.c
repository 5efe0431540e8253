/* Receives a reply: which bodies are kept, passed on or dropped, and within what limits. */
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "net/fetch/transfer.h"
#include "page/reader.h"

enum {
    /* Reading this much of an unwanted body is cheaper than a new connection. */
    DRAIN_BYTES = 64 << 10,
    DRAIN_US = 1000000,
    MAX_HEAD_BYTES = 1 << 20,
    LONGEST_SLEEP_US = 50000,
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

void sm_transfer_reset_reply(sm_transfer *transfer)
{
    const sm_fetcher *fetcher = transfer->fetcher;
    sm_body_deinit(&transfer->body, &transfer->fetcher->bodies);
    transfer->response = (sm_response){.content_length = -1};
    transfer->body_mode = SM_BODY_UNDECIDED;
    transfer->cut_off = false;
    transfer->head_bytes = 0;
    transfer->curl_message[0] = '\0';
    transfer->deadline_us =
        SM_MIN(fetcher->clock_us + fetcher->timeout_us, transfer->final_deadline_us);
}

static void limit_bandwidth(sm_fetcher *fetcher, size_t bytes)
{
    sm_network *network = fetcher->setup.network;
    if (!network->config->bandwidth)
        return;
    int64_t from_us = sm_now_us();
    int64_t until_us = sm_network_use_bandwidth(network, bytes, from_us);
    int64_t now_us = from_us;
    for (; now_us < until_us && !*fetcher->setup.stopping; now_us = sm_now_us())
        usleep((useconds_t)SM_MIN(until_us - now_us, LONGEST_SLEEP_US));
    fetcher->last_tick_us += now_us - from_us;
    fetcher->slept |= now_us > from_us;
}

static sm_body_mode choose_body_mode(const sm_transfer *transfer)
{
    const sm_response *response = &transfer->response;
    const sm_body_sink *sink = &transfer->request.sink;
    if (!sm_response_is_success(response) && !sink->any_status)
        return SM_BODY_DROP;
    if (sink->stream)
        return SM_BODY_STREAM;
    /* It has no end. */
    if (sink->keep == SM_KEEP_ALL &&
        sm_str_equal(response->content_type, SM_STR("text/event-stream")))
        return SM_BODY_DROP;
    if (sink->keep == SM_KEEP_ALL ||
        (sink->keep == SM_KEEP_HTML && sm_response_says_html(response)))
        return SM_BODY_KEEP;
    if (sink->keep == SM_KEEP_HTML && !response->content_type.ptr)
        return response->codings.len ? SM_BODY_KEEP : SM_BODY_SNIFF;
    return SM_BODY_DROP;
}

static void set_body_mode(sm_transfer *transfer, sm_body_mode body_mode)
{
    transfer->body_mode = body_mode;
    if (body_mode == SM_BODY_DROP)
        transfer->deadline_us =
            SM_MIN(transfer->deadline_us, transfer->fetcher->clock_us + DRAIN_US);
}

size_t sm_receive_header(const char *bytes, size_t one, size_t size, void *self)
{
    (void)one;
    sm_transfer *transfer = self;
    sm_response *response = &transfer->response;
    /* libcurl answers a Digest challenge within the same transfer. */
    if (response->status == 401 && sm_str_starts_with((sm_str){bytes, size}, SM_STR("HTTP/")))
        sm_transfer_reset_reply(transfer);
    /* Trailers come through here too. */
    if (transfer->body_mode != SM_BODY_UNDECIDED)
        return size;
    sm_response_read_header(response, (sm_str){bytes, size}, &transfer->arena);
    transfer->sets_cookie |= response->sets_cookie;
    if (!response->head.ptr)
        sm_buf_reset(&transfer->head);
    sm_buf_append(&transfer->head, bytes, size);
    response->head = sm_buf_str(&transfer->head);
    transfer->arena.failed |= transfer->head.failed;
    if (!response->latency_us)
        response->latency_us = sm_now_us() - transfer->started_us;
    if (response->status >= 200 && (bytes[0] == '\r' || bytes[0] == '\n')) {
        if (response->is_chunked)
            response->content_length = -1;
        set_body_mode(transfer, choose_body_mode(transfer));
    }

    transfer->head_bytes += size;
    if (transfer->head_bytes <= MAX_HEAD_BYTES)
        return size;
    sm_transfer_fault(transfer, SM_FAULT_TOO_LARGE, "the headers are larger than %d bytes",
                      MAX_HEAD_BYTES);
    return 0;
}

static uint64_t size_so_far(const sm_response *response)
{
    return SM_MAX(response->received, (uint64_t)SM_MAX(response->content_length, 0));
}

static bool keep(sm_transfer *transfer, sm_str bytes)
{
    sm_fetcher *fetcher = transfer->fetcher;
    const sm_response *response = &transfer->response;
    int64_t limit = fetcher->setup.network->config->max_body_bytes;
    size_t enough = transfer->request.sink.enough;
    if (enough && transfer->body.size > enough) {
        transfer->cut_off = true;
        return false;
    }
    if (!enough && transfer->body_mode == SM_BODY_KEEP && size_so_far(response) > (uint64_t)limit) {
        sm_transfer_fault(transfer, SM_FAULT_TOO_LARGE, "the body is larger than %lld bytes",
                          (long long)limit);
        return false;
    }
    fetcher->status = sm_body_append(&transfer->body, &fetcher->bodies, bytes,
                                     size_so_far(response), &fetcher->error);
    return fetcher->status == SM_OK;
}

static bool sniff(sm_transfer *transfer, sm_str bytes)
{
    if (!keep(transfer, bytes))
        return false;
    if (transfer->body.size >= SM_SNIFFED_BYTES) {
        bool is_html = sm_page_sniffs_as_html(sm_buf_str(&transfer->body.memory));
        set_body_mode(transfer, is_html ? SM_BODY_KEEP : SM_BODY_DROP);
    }
    return true;
}

static bool stream(sm_transfer *transfer, sm_str bytes)
{
    sm_fetcher *fetcher = transfer->fetcher;
    transfer->deadline_us =
        SM_MIN(fetcher->clock_us + fetcher->timeout_us, transfer->final_deadline_us);
    bool wanted = true;
    fetcher->status = transfer->request.sink.stream(transfer->request.owner, &transfer->response,
                                                    bytes, &wanted, &fetcher->error);
    transfer->cut_off = !wanted;
    return wanted && fetcher->status == SM_OK;
}

static bool receive(sm_transfer *transfer, sm_str bytes)
{
    switch (transfer->body_mode) {
    case SM_BODY_SNIFF:
        return sniff(transfer, bytes);
    case SM_BODY_KEEP:
        return keep(transfer, bytes);
    case SM_BODY_STREAM:
        return stream(transfer, bytes);
    default:
        return size_so_far(&transfer->response) <= DRAIN_BYTES;
    }
}

size_t sm_receive_body(const char *bytes, size_t one, size_t size, void *self)
{
    (void)one;
    sm_transfer *transfer = self;
    if (transfer->fetcher->status != SM_OK || *transfer->fetcher->setup.stopping)
        return 0;
    transfer->response.received += size;
    limit_bandwidth(transfer->fetcher, size);
    return receive(transfer, (sm_str){bytes, size}) ? size : 0;
}

sm_status sm_receive_finish(sm_transfer *transfer, sm_error *error)
{
    sm_response *response = &transfer->response;
    if (transfer->body_mode != SM_BODY_KEEP && transfer->body_mode != SM_BODY_SNIFF)
        return SM_OK;
    sm_str body;
    sm_status status = sm_body_view(&transfer->body, &body, error);
    if (status != SM_OK)
        return status;

    sm_error cause;
    sm_fetcher *fetcher = transfer->fetcher;
    const sm_body_sink *sink = &transfer->request.sink;
    size_t limit = SM_MAX((size_t)fetcher->setup.network->config->max_body_bytes, 2 * sink->enough);
    status = sm_decode(fetcher->decoder, response->codings, body, limit, &body, &cause);
    if (status == SM_ERR_MEMORY)
        return sm_fail_memory(error);
    if (status != SM_OK)
        sm_transfer_fault(transfer, status == SM_ERR_LIMIT ? SM_FAULT_TOO_LARGE : SM_FAULT_DECODE,
                          "%s", cause.message);
    else if (sink->keep == SM_KEEP_ALL || response->content_type.ptr ||
             sm_page_sniffs_as_html(body))
        response->body = body;
    return SM_OK;
}
