/* A single-threaded HTTP/1.1 server on loopback, for tests and benchmarks. It reads no bodies. */
#ifndef SM_TEST_HTTP_SERVER_H
#define SM_TEST_HTTP_SERVER_H

#include "base/buf.h"

typedef struct http_server http_server;

/* One request, and what the handler makes of it. */
typedef struct http_exchange {
    sm_str method;
    sm_str target;
    sm_str headers; /* the lines after the first */

    sm_buf *response;
    int delay_ms; /* before the response is sent */
    bool close;   /* after it */
} http_exchange;

typedef void http_handler(void *context, http_exchange *exchange);

/* Listens on `port` of the IPv4 `address`; 0 picks a free port. Returns NULL and sets errno. */
http_server *http_server_new(const char *address, int port, http_handler *handler, void *context);
void http_server_free(http_server *server);

int http_server_port(const http_server *server);

/* Serves until another thread calls http_server_stop. */
void http_server_run(http_server *server);
void http_server_stop(http_server *server);

/* Writes a whole response. Each line of `headers` ends in CRLF. */
void http_respond(http_exchange *exchange, int status, const char *headers, sm_str body);

#endif
