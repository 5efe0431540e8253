/*
 * Drives curl from epoll, so that an idle transfer costs nothing.
 *
 * curl searches all the connections of a multi handle several times for each request, so many
 * connections are split among shards, each with a multi handle of its own.
 *
 * curl drops and renews its interest in a kept-alive socket around every request. Passing that on
 * would cost two system calls a page, so such a socket stays registered until it has an event
 * while idle, or is closed. That is safe only for sockets that the poller itself opens and closes.
 */
#ifndef SM_FETCH_POLLER_H
#define SM_FETCH_POLLER_H

#include <curl/curl.h>

#include "base/buf.h"
#include "net/fetch/network.h"

enum {
    SM_EVENTS_PER_ROUND = 64
};

typedef struct sm_shard {
    struct sm_poller *poller;
    CURLM *multi;
    int64_t timer_us; /* when curl wants to be called; INT64_MAX for never */
    size_t transfers;
    size_t max_connections;
    CURL *pruning_easy; /* the transfer that drops old entries from the DNS cache, or NULL */
    int64_t prune_us;   /* when the next is to do so */
} sm_shard;

typedef struct sm_poller {
    sm_shard *shards;
    size_t shard_count;
    int epoll_fd;
    int wake_fd;
    sm_buf sockets; /* their states, by descriptor */
    sm_network *network;
    int64_t now_us;    /* as of this round */
    int64_t review_us; /* when to look for overdue and idle connections again */
    bool is_behind;    /* the last round had no room for all that was ready */
} sm_poller;

/* Learns that transfers of `multi` may have finished. False ends the round. */
typedef bool (*sm_poller_listener)(void *context, CURLM *multi);

/* sm_poller_deinit must follow, also after a failure. */
sm_status sm_poller_init(sm_poller *poller, size_t max_connections, sm_network *network,
                         sm_error *error);
void sm_poller_deinit(sm_poller *poller);

/* May only lower the limit that it began with. */
void sm_poller_limit(sm_poller *poller, size_t max_connections);

/* Starts a transfer, and says in which shard. */
sm_status sm_poller_add(sm_poller *poller, CURL *easy, sm_shard **shard, sm_error *error);

/* Harmless when `shard` is NULL. */
void sm_poller_remove(sm_shard *shard, CURL *easy);

/*
 * Closes the connection of a running transfer if nothing has arrived on it for `silence_us`.
 * libcurl would keep an HTTP/2 connection after a timeout, and send it every later request.
 */
void sm_poller_close_if_silent(sm_shard *shard, CURL *easy, int64_t silence_us);

/* For CURLOPT_OPENSOCKETFUNCTION; sm_poller_close is then the CURLOPT_CLOSESOCKETFUNCTION. */
curl_socket_t sm_poller_open(sm_poller *poller, const struct curl_sockaddr *address);
int sm_poller_close(void *poller, curl_socket_t fd);

/*
 * Waits once for at most `wait_ms` and lets curl act on what is ready. Calls `acted` after each
 * step.
 */
void sm_poller_run(sm_poller *poller, uint32_t wait_ms, sm_poller_listener acted, void *context);

/* Ends the present or next wait. From any thread. */
void sm_poller_wake(sm_poller *poller);

#endif
