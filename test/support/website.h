/* A site declared as rows and served from its own thread, which logs what it is asked. */
#ifndef SM_TEST_WEBSITE_H
#define SM_TEST_WEBSITE_H

#include <pthread.h>

#include "support/http_server.h"

/* In `body` and `headers`, {site} stands for the site's origin and {other} for its neighbour's. */
typedef struct route {
    const char *target; /* "*" matches all but /robots.txt; the first match wins, and none is 404 */
    const char *body;
    size_t body_size;    /* for a body with NUL in it */
    int status;          /* 200 when 0 */
    const char *headers; /* lines that end in CRLF; NULL says that the body is UTF-8 HTML */
    const char *packing; /* the steps that support/pack.h takes */
    int delay_ms;
    bool raw;           /* `body` is the whole response, and the connection then closes */
    const char *method; /* answer only this one */
    int times;          /* answer only this many requests for the target */
} route;

/* A list of routes with its terminator. */
#define ROUTES(...) ((const route[]){__VA_ARGS__, {0}})

#define TYPE(type)         .headers = "Content-Type: " type "\r\n"
#define MOVED(code, where) .status = (code), .headers = "Location: " where "\r\n"
#define LINK(href)         "<a href=\"" href "\">link</a>"

typedef struct website {
    char origin[32];
    const struct website *neighbour;
    const route *routes;
    sm_buf log; /* a line for each request, "METHOD TARGET"; read it once the site has stopped */
    http_server *server;
    pthread_t thread;
} website;

/* `routes` may be NULL, and must outlive the site. */
void website_start(website *site, const char *address, const route *routes,
                   const website *neighbour);
void website_stop(website *site);
void website_deinit(website *site);

/* Appends `text` with the origins in place of their stand-ins. */
void website_fill(const website *site, sm_str text, sm_buf *out);

#endif
