/* A blocking Redis client for one thread at a time. It connects, and reconnects, on demand. */
#ifndef SM_REDIS_CLIENT_H
#define SM_REDIS_CLIENT_H

#include <hiredis.h>

#include "crawl/redis/address.h"

/* A command being built. A zeroed one is empty. */
typedef struct sm_redis_command {
    sm_buf arguments; /* as on the wire */
    size_t count;
} sm_redis_command;

void sm_redis_add(sm_redis_command *command, sm_str argument);
void sm_redis_add_text(sm_redis_command *command, const char *argument);
void sm_redis_add_number(sm_redis_command *command, int64_t argument);

static inline void sm_redis_end_list(sm_redis_command *command)
{
    sm_redis_add_text(command, "");
}

typedef struct sm_redis {
    sm_arena arena;
    sm_redis_address address;
    sm_buf name; /* of the crawl that scripts are run on */
    redisContext *context;
    const char *loaded_script; /* on this connection */
    char script_digest[41];
    redisReply *reply;   /* the latest */
    bool is_unavailable; /* the latest call failed, and is worth repeating */
} sm_redis;

/* Does not connect yet. sm_redis_deinit must follow either way. */
sm_status sm_redis_init(sm_redis *redis, const char *url, sm_error *error);
void sm_redis_deinit(sm_redis *redis);

/* Adds the crawl's first key, and `suffix`, as one argument. */
void sm_redis_add_key(sm_redis_command *command, const sm_redis *redis, const char *suffix);

/* Sets `redis->reply`. An error reply is a failure. */
sm_status sm_redis_call(sm_redis *redis, const sm_redis_command *command, sm_error *error);

/* The same for a script, which gets the crawl's first key and `arguments`. */
sm_status sm_redis_run(sm_redis *redis, const char *script, const sm_redis_command *arguments,
                       sm_error *error);

/* Parts of a reply. What is missing or of another type reads as empty, absent or 0. */
const redisReply *sm_redis_item(const redisReply *array, size_t index);
sm_str sm_redis_text(const redisReply *array, size_t index);
int64_t sm_redis_number(const redisReply *array, size_t index);

#endif
