/* What a server answered, or why it did not. */
#ifndef SM_FETCH_RESPONSE_H
#define SM_FETCH_RESPONSE_H

#include "base/arena.h"
#include "parse/html/media_type.h"

typedef enum sm_fault {
    SM_FAULT_NONE,
    SM_FAULT_DNS,
    SM_FAULT_CONNECT,
    SM_FAULT_TLS,
    SM_FAULT_BLOCKED, /* by the guard on private addresses */
    SM_FAULT_TIMEOUT,
    SM_FAULT_TRUNCATED,
    SM_FAULT_TOO_LARGE,
    SM_FAULT_DECODE,
    SM_FAULT_PROTOCOL,
    SM_FAULT_DESCRIPTORS, /* ours, not the server's */
    SM_FAULT_DEFERRED,    /* not sent, to limit the load on another site */
    SM_FAULT_COUNT
} sm_fault;

/* The `kind` of a record's error. */
const char *sm_fault_name(sm_fault fault);

/* Where the site turned out to be, when a connection was made for this request. */
typedef enum sm_peer {
    SM_PEER_UNKNOWN,
    SM_PEER_PRIVATE,
    SM_PEER_PUBLIC,
} sm_peer;

/* Headers that were not sent are absent. */
typedef struct sm_response {
    int status;  /* 0 when no reply came */
    sm_str head; /* every header line, as sent */
    sm_str content_type;
    sm_str charset;
    sm_str codings;
    sm_str location;
    sm_str refresh;
    sm_str link;
    sm_str x_robots_tag;
    sm_str retry_after;
    sm_str etag;
    sm_str last_modified;
    sm_str content_range;
    bool accepts_ranges;
    int64_t content_length; /* -1 when not announced */
    bool is_chunked;        /* which overrides a Content-Length */
    bool sets_cookie;
    bool is_challenge; /* bot protection answered in place of the site, and said so in a header */

    sm_str body;       /* with codings undone; absent when it was not kept */
    uint64_t received; /* bytes of body, as sent */
    sm_fault fault;
    sm_str fault_message; /* or, with no fault, the reason for the status if one is known */
    sm_peer peer;
    int64_t setup_us;   /* until the request was sent, as for connecting */
    int64_t latency_us; /* until the status line */
    int64_t elapsed_us;
} sm_response;

/* Takes in one line of the head. A status line begins anew, as after a 1xx reply. */
void sm_response_read_header(sm_response *response, sm_str line, sm_arena *arena);

/* Removes headers from `head` up to the next called `name`, and gives its value or absent. */
sm_str sm_head_next(sm_str *head, sm_str name);

/* The first header called `name`, or absent. */
static inline sm_str sm_response_header(const sm_response *response, sm_str name)
{
    sm_str head = response->head;
    return sm_head_next(&head, name);
}

/* A copy that outlives the transfer, body included. */
sm_response sm_response_copy(const sm_response *response, sm_arena *arena);

/* Whether Last-Modified is just the time at which the reply was made. */
bool sm_response_is_modified_now(const sm_response *response);

/* The wait that Retry-After asks for, in seconds or as a date; 0 when there is none. */
int64_t sm_response_retry_after_s(const sm_response *response);

static inline bool sm_response_is_success(const sm_response *response)
{
    return response->status >= 200 && response->status < 300;
}

static inline bool sm_status_is_redirect(int status)
{
    return (status >= 301 && status <= 303) || status == 307 || status == 308;
}

bool sm_response_is_redirect(const sm_response *response);

static inline bool sm_response_is_throttling(const sm_response *response)
{
    return response->status == 429 || response->status == 503;
}

static inline bool sm_response_says_html(const sm_response *response)
{
    return sm_type_is_html(response->content_type);
}

#endif
