/*
 * One thread's transfers. It follows no redirect, and sends a request again only to answer a Digest
 * challenge, or when a connection that others used too has failed under it.
 */
#ifndef SM_FETCH_FETCHER_H
#define SM_FETCH_FETCHER_H

#include "net/fetch/network.h"
#include "net/fetch/response.h"

typedef struct sm_fetcher sm_fetcher;

typedef enum sm_method {
    SM_METHOD_GET,
    SM_METHOD_HEAD,
    SM_METHOD_POST,
} sm_method;

/* The type that a request prefers. Any other is accepted too. */
typedef enum sm_accept {
    SM_ACCEPT_ANY,
    SM_ACCEPT_HTML,
    SM_ACCEPT_STYLE,
    SM_ACCEPT_IMAGE,
} sm_accept;

typedef enum sm_keep {
    SM_KEEP_NOTHING,
    SM_KEEP_HTML, /* a body that is HTML */
    SM_KEEP_ALL,
} sm_keep;

/* What becomes of the body of a 2xx reply. One that is neither kept nor streamed is dropped. */
typedef struct sm_body_sink {
    sm_keep keep;    /* in the response, with its codings undone */
    size_t enough;   /* a kept body ends after about this many bytes, with no fault; or 0 */
    bool any_status; /* the bodies of other replies too */
    bool has_no_end; /* a stream may go on for however long it keeps coming */
    /*
     * Gets the body as it arrives, still encoded. Clearing `wanted` cuts the transfer off with no
     * fault. May not start a transfer.
     */
    sm_status (*stream)(void *owner, const sm_response *response, sm_str bytes, bool *wanted,
                        sm_error *error);
} sm_body_sink;

/* Part of a file, if the file is still as `validator` says. */
typedef struct sm_range {
    int64_t first;
    int64_t end;           /* past the last byte */
    const char *validator; /* NULL asks for no range */
} sm_range;

typedef struct sm_request {
    sm_url url;
    sm_method method;
    sm_accept accept;
    sm_str referrer; /* a normalised URL, or absent */
    sm_list headers; /* "Name: value", besides those of every request; copied */
    sm_str payload;  /* of a POST; copied */
    const char
        *cookies; /* sent besides the jar's, in place of the user's Cookie header; may be NULL */
    sm_body_sink sink;
    bool identify;     /* send the user's credentials and headers */
    const char *login; /* "name:password", or NULL */
    bool public_only;  /* refuse a private address */
    bool is_foreign;   /* use the cookie jar for other sites */
    bool as_stored;    /* ask for no content coding */
    sm_range range;
    const atomic_bool *is_cancelled; /* ends it soon, as SM_FAULT_DEFERRED; may be NULL */
    void *owner;
} sm_request;

/* Only within one site, with or without "www.", and never from https to http. */
bool sm_request_may_send_referrer(const sm_request *request);

typedef struct sm_fetcher_setup {
    sm_network *network;
    size_t max_connections;
    size_t all_transfers; /* of all threads, which share the memory for bodies */
    const char *scratch_dir;
    const atomic_bool *stopping;
    /* A failure ends the run. The response lasts until the callback returns. */
    sm_status (*done)(void *owner, const sm_response *response, sm_error *error);
} sm_fetcher_setup;

sm_status sm_fetcher_new(const sm_fetcher_setup *setup, sm_fetcher **out, sm_error *error);

/* Abandons the transfers in flight. */
void sm_fetcher_free(sm_fetcher *fetcher);

/*
 * How many requests are worth starting before the next sm_fetcher_run: none while replies wait to
 * be read. More would come no sooner, and each connection in use takes room in the CPU's caches.
 */
size_t sm_fetcher_room(const sm_fetcher *fetcher);

/* `done` follows from a later sm_fetcher_run, exactly once. */
sm_status sm_fetcher_start(sm_fetcher *fetcher, const sm_request *request, sm_error *error);

/* Waits for at most `wait_ms`, and deals with what arrived. */
sm_status sm_fetcher_run(sm_fetcher *fetcher, uint32_t wait_ms, sm_error *error);

/* Ends the present or next wait. From any thread. */
void sm_fetcher_wake(sm_fetcher *fetcher);

void sm_fetcher_limit_connections(sm_fetcher *fetcher, size_t max_connections);

#endif
