/* Where a shared crawl is: the server, and the key that all its keys start with. */
#ifndef SM_REDIS_ADDRESS_H
#define SM_REDIS_ADDRESS_H

#include "base/arena.h"
#include "base/buf.h"

#define SM_REDIS_KEY_START "sitemapper:{"
#define SM_REDIS_KEY_END   "}"

typedef struct sm_redis_address {
    const char *host;
    int port;
    uint64_t database;
    sm_str user; /* either may be empty */
    sm_str password;
    const char *label; /* for messages: without credentials */
} sm_redis_address;

/* Reads redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]. No message repeats any of it. */
sm_status sm_redis_address_parse(const char *url, sm_arena *arena, sm_redis_address *out,
                                 sm_error *error);

/* A hash of normalised URLs that does not depend on their order. */
uint64_t sm_redis_digest_urls(sm_list urls);

bool sm_redis_is_name(sm_str text);

/* Appends the name that was `given`, or else one made from the normalised start URLs. */
sm_status sm_redis_add_name(const char *given, sm_list start_urls, sm_buf *name, sm_error *error);

#endif
