/* Exploring a stored crawl of any size in a browser. */
#ifndef SITEMAPPER_SERVE_H
#define SITEMAPPER_SERVE_H

#include "sitemapper/store.h"

typedef struct sm_server sm_server;

typedef struct sm_server_config {
    int64_t port; /* on 127.0.0.1; 0 for any that is free */
    sm_progress progress;
} sm_server_config;

/* Listens, and indexes the crawl folder or pages file `crawl`, which must outlive the server. */
SM_API sm_status sm_server_new(const char *crawl, const sm_server_config *config, sm_server **out,
                               sm_error *error);
SM_API void sm_server_free(sm_server *server);

/* It holds a random token, without which nothing is answered. */
SM_API const char *sm_server_url(const sm_server *server);

/* Keeps the index up to date until it is stopped. Requests are answered on other threads. */
SM_API sm_status sm_server_run(sm_server *server, sm_error *error);

/* From any thread, or a signal handler. */
SM_API void sm_server_stop(sm_server *server);

#endif
