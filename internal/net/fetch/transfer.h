/* Private to this part: one request and its reply, on a reused libcurl handle. */
#ifndef SM_FETCH_TRANSFER_H
#define SM_FETCH_TRANSFER_H

#include "net/fetch/body.h"
#include "net/fetch/fetcher.h"
#include "net/fetch/poller.h"
#include "parse/decode/decode.h"

typedef enum sm_body_mode {
    SM_BODY_UNDECIDED, /* until the head is whole */
    SM_BODY_SNIFF,
    SM_BODY_KEEP,
    SM_BODY_STREAM,
    SM_BODY_DROP,
} sm_body_mode;

typedef struct sm_transfer {
    sm_fetcher *fetcher;
    sm_shard *shard; /* while it is in flight */

    /* The handle, and what it was last set up for. */
    CURL *easy;
    sm_request request;
    uint64_t origin_hash;
    CURLU *parsed_url;
    uint64_t parsed_origin; /* its hash */
    bool has_own_target;
    bool waits_for_http2;
    bool uses_digest;
    bool has_used_digest; /* libcurl 7 may then go on with it */
    bool is_isolated;

    bool has_switched_scheme;
    sm_buf head;
    sm_response response;
    sm_arena arena;
    sm_body body;
    sm_body_mode body_mode;
    bool cut_off; /* by us, having all that we need */
    size_t head_bytes;

    /* Kept apart from the response, which is reset by each status line. */
    sm_fault fault;
    sm_str fault_message;
    sm_peer peer;
    bool sets_cookie;

    int64_t started_us;
    int64_t deadline_us;       /* by the fetcher's clock */
    int64_t final_deadline_us; /* which progress does not extend */
    struct sm_transfer *prev, *next;
    char curl_message[CURL_ERROR_SIZE];
} sm_transfer;

struct sm_fetcher {
    sm_fetcher_setup setup;
    sm_poller poller;
    sm_cookie_jar jar;
    sm_cookie_jar foreign_jar;
    sm_decoder *decoder;
    sm_body_pool bodies;
    sm_transfer *active;
    sm_transfer *spare;

    /*
     * The clock for timeouts. It stops while a slow writer or the bandwidth limit blocks the
     * thread, so that no server is blamed for that time.
     */
    int64_t clock_us;
    int64_t timeout_us;
    int64_t last_tick_us;
    int64_t next_sweep_us;
    bool slept;

    sm_status status; /* the first failure within a callback */
    sm_error error;
};

static inline sm_cookie_jar *sm_fetcher_jar(sm_fetcher *fetcher, const sm_request *request)
{
    return request->is_foreign ? &fetcher->foreign_jar : &fetcher->jar;
}

/* NULL when memory ran out. */
sm_transfer *sm_transfer_new(sm_fetcher *fetcher);
void sm_transfer_free(sm_transfer *transfer);

/* False, with a fault in the response, if the request must not be sent. */
bool sm_transfer_begin(sm_transfer *transfer, const sm_request *request);

/* True, with the handle ready, if the request is to be sent again without the caller knowing. */
bool sm_transfer_prepare_resend(sm_transfer *transfer, CURLcode result);

/* Completes the response, given how libcurl ended. */
sm_status sm_transfer_conclude(sm_transfer *transfer, CURLcode result, sm_error *error);

/* request.c */
void sm_transfer_set_request(sm_transfer *transfer, const sm_request *request);
void sm_transfer_use_digest(sm_transfer *transfer, bool uses_digest);

/* receive.c: libcurl's header and write callbacks. */
size_t sm_receive_header(const char *bytes, size_t one, size_t size, void *self);
size_t sm_receive_body(const char *bytes, size_t one, size_t size, void *self);

/* Forgets the reply so far, as another will follow. */
void sm_transfer_reset_reply(sm_transfer *transfer);

/* Only the first fault is kept. */
void sm_transfer_fault(sm_transfer *transfer, sm_fault fault, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Undoes the codings of a kept body, and sets `response.body` if it is what was wanted. */
sm_status sm_receive_finish(sm_transfer *transfer, sm_error *error);

#endif
