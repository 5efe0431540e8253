/* http and https URLs as the WHATWG URL Standard parses and serialises them. */
#ifndef SM_URL_URL_H
#define SM_URL_URL_H

#include "base/arena.h"
#include "base/buf.h"

/* A serialised URL with neither credentials nor fragment, and where its parts lie. */
typedef struct sm_url {
    sm_str text;
    uint32_t host_start; /* 7 for http, 8 for https */
    uint32_t host_end;   /* a port follows if this is not `path_start` */
    uint32_t path_start;
    uint32_t query_start; /* at the '?', or the end of the text */
} sm_url;

typedef enum sm_url_kind {
    SM_URL_HTTP,
    SM_URL_OTHER_SCHEME, /* only `url.text` is set: scheme in lower case, no fragment */
    SM_URL_INVALID,      /* also when the arena ran out of memory */
} sm_url_kind;

typedef struct sm_resolved {
    sm_url url;
    sm_str fragment; /* percent-encoded, without '#'; absent if there was none */
    sm_str userinfo; /* "name" or "name:password", percent-encoded; absent if there was none */
} sm_resolved;

/* Turns the UTF-8 of a query into a legacy document's encoding, before percent-encoding. */
typedef struct sm_query_encoder {
    void *context;
    /* An unmappable character is written as "%26%23<decimal>%3B". */
    void (*encode)(void *context, sm_str utf8, sm_buf *out);
} sm_query_encoder;

/*
 * Resolves UTF-8 `input`. `base` and `encoder` may be NULL. The slices of `out` point into `arena`,
 * `input` or `base`. Once `arena` has failed, everything is invalid until it is reset.
 */
sm_url_kind sm_url_resolve(sm_str input, const sm_url *base, const sm_query_encoder *encoder,
                           sm_arena *arena, sm_resolved *out);

/* A URL as a person types it: without a scheme, https, or http for localhost, an IP or a port. */
sm_status sm_url_from_user(const char *typed, sm_arena *arena, sm_resolved *out, sm_error *error);

/* Finds the parts of text that is already serialised. False if it is not http(s). */
bool sm_url_split(sm_str text, sm_url *out);

/* Whether the extension names something other than a page. */
bool sm_url_names_file(const sm_url *url);

/* Cloudflare puts this URL in place of an e-mail address. A script restores it; GET gives 404. */
bool sm_url_hides_email(sm_str text);

void sm_url_percent_decode(sm_str text, sm_buf *out);

static inline bool sm_url_is_https(const sm_url *url)
{
    return url->host_start == sizeof "https://" - 1;
}

/* "https://host:port" */
static inline sm_str sm_url_origin(const sm_url *url)
{
    return (sm_str){url->text.ptr, url->path_start};
}

/* "host:port", or "host" on the default port: so http and https there are one site. */
static inline sm_str sm_url_site(const sm_url *url)
{
    return sm_str_drop(sm_url_origin(url), url->host_start);
}

/* "www.com" stays whole: it is a site of its own, and no alias of "com". */
sm_str sm_url_site_without_www(const sm_url *url);

static inline sm_str sm_url_host(const sm_url *url)
{
    return sm_str_between(url->text.ptr + url->host_start, url->text.ptr + url->host_end);
}

static inline sm_str sm_url_path(const sm_url *url)
{
    return sm_str_between(url->text.ptr + url->path_start, url->text.ptr + url->query_start);
}

/* With its '?', or empty. */
static inline sm_str sm_url_query(const sm_url *url)
{
    return sm_str_drop(url->text, url->query_start);
}

/* Path and query, as a request line has them. */
static inline sm_str sm_url_target(const sm_url *url)
{
    return sm_str_drop(url->text, url->path_start);
}

#endif
