/*
 * Cookies for all threads. libcurl cannot share a jar between threads, so each has its own, and a
 * pool carries changes between them as lines in the Netscape format.
 */
#ifndef SM_FETCH_COOKIES_H
#define SM_FETCH_COOKIES_H

#include <curl/curl.h>
#include <stdatomic.h>

#include "base/buf.h"
#include "base/thread.h"

/* libcurl leaves out of a request the cookies that exceed these. */
enum {
    SM_MAX_COOKIES_SENT = 150,
    SM_MAX_COOKIE_BYTES_SENT = 8190,
};

typedef struct sm_cookie_pool {
    pthread_mutex_t lock;
    struct sm_cookie *cookies; /* in order of change */
    _Atomic uint64_t version;  /* counts changes */
    uint64_t file_count;       /* the first so many came from the file */
} sm_cookie_pool;

typedef struct sm_cookie_jar {
    sm_cookie_pool *pool;
    CURLSH *share; /* for every handle of the thread */
    CURL *easy;    /* a handle that only reads and writes the jar */
    uint64_t version;
    struct sm_cookie *known; /* the jar as it was last published or refreshed */
    uint64_t last_check;     /* a hash of the host and version last held against the limits */
} sm_cookie_jar;

void sm_cookie_pool_init(sm_cookie_pool *pool);
void sm_cookie_pool_deinit(sm_cookie_pool *pool);
sm_status sm_cookie_pool_load(sm_cookie_pool *pool, const char *path, sm_error *error);

/* Appends a Set-Cookie line for each cookie of `host` that scripts may read. */
void sm_cookie_pool_add_headers(sm_cookie_pool *pool, sm_str host, sm_buf *out);

bool sm_cookie_pool_has(sm_cookie_pool *pool, sm_str host, sm_str name);

/* Whether a cookie that has not expired is for `host`, with or without "www.". */
bool sm_cookie_pool_serves(sm_cookie_pool *pool, sm_str host, uint64_t now_s);

/* sm_cookie_jar_deinit must follow, also after a failure, once no other handle uses the share. */
sm_status sm_cookie_jar_init(sm_cookie_jar *jar, sm_cookie_pool *pool, sm_error *error);
void sm_cookie_jar_deinit(sm_cookie_jar *jar);

/* After a reply that set cookies: gives the pool what changed. */
sm_status sm_cookie_jar_publish(sm_cookie_jar *jar, sm_error *error);

/* Before a request: takes what other threads published. */
sm_status sm_cookie_jar_refresh(sm_cookie_jar *jar, sm_error *error);

/* Whether the cookies of `host`, on all its paths, exceed the limits. Says so once in a row. */
bool sm_cookie_jar_exceeds_limit(sm_cookie_jar *jar, sm_str host, size_t extra_bytes);

#endif
