/*
 * Decides when to close a kept-alive connection because it makes another of ours wait.
 *
 * A server with a process for each connection, such as Apache prefork, leaves a new connection
 * unanswered until an old one ends. So a new connection that is silent for several times the
 * server's usual latency asks for one close, and again each time its wait has doubled. A slow page
 * looks the same, and costs a few reconnections.
 *
 * There is no I/O here, and the time is passed in.
 */
#ifndef SM_FETCH_KEEPALIVE_H
#define SM_FETCH_KEEPALIVE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    SM_SERVER_SLOTS = 1024 /* by hash: servers that share one may cost each other a reconnection */
};

/* One address and port, shared by all threads. A lost update only delays or adds a close. */
typedef struct sm_keepalive_server {
    _Atomic int64_t latency_us; /* a moving mean; 0 before the first reply */
    _Atomic uint32_t overdue_connections;
    _Atomic uint32_t closes_wanted;
} sm_keepalive_server;

typedef struct sm_connection {
    sm_keepalive_server *server;
    int64_t asked_us; /* when the wait for a reply began; 0 when there is none */
    int64_t heard_us; /* when bytes last arrived; 0 before the first */
    uint8_t closes_asked;
    bool is_reused;
} sm_connection;

/* A request has gone out, or the connection is being made. */
void sm_connection_asked(sm_connection *connection, int64_t now_us);

/* Bytes have arrived. */
void sm_connection_heard(sm_connection *connection, int64_t now_us);

void sm_connection_closed(sm_connection *connection);

/* Called regularly for a connection in use. Returns whether it is overdue. */
bool sm_connection_check(sm_connection *connection, int64_t now_us);

/*
 * Whether to close a connection that has no request on it. `may_be_needed` says that its reply has
 * only just ended, so that the next request may follow at once.
 */
bool sm_connection_should_close(sm_connection *connection, bool may_be_needed);

#endif
