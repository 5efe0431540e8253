#include "crawl/redis/client.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#include "base/error.h"

enum {
    TIMEOUT_S = 5
};

void sm_redis_add(sm_redis_command *command, sm_str argument)
{
    sm_buf *out = &command->arguments;
    sm_buf_add_char(out, '$');
    sm_buf_add_u64(out, argument.len);
    sm_buf_add_text(out, "\r\n");
    sm_buf_add(out, argument);
    sm_buf_add_text(out, "\r\n");
    command->count++;
}

void sm_redis_add_text(sm_redis_command *command, const char *argument)
{
    sm_redis_add(command, sm_str_of(argument));
}

void sm_redis_add_number(sm_redis_command *command, int64_t argument)
{
    char text[24];
    snprintf(text, sizeof text, "%lld", (long long)argument);
    sm_redis_add_text(command, text);
}

void sm_redis_add_key(sm_redis_command *command, const sm_redis *redis, const char *suffix)
{
    char key[128];
    snprintf(key, sizeof key, SM_REDIS_KEY_START "%.*s" SM_REDIS_KEY_END "%s",
             SM_STR_ARG(sm_buf_str(&redis->name)), suffix);
    sm_redis_add_text(command, key);
}

sm_status sm_redis_init(sm_redis *redis, const char *url, sm_error *error)
{
    *redis = (sm_redis){0};
    return sm_redis_address_parse(url, &redis->arena, &redis->address, error);
}

static void disconnect(sm_redis *redis)
{
    redisFree(redis->context);
    redis->context = NULL;
    redis->loaded_script = NULL;
}

void sm_redis_deinit(sm_redis *redis)
{
    disconnect(redis);
    freeReplyObject(redis->reply);
    sm_buf_deinit(&redis->name);
    sm_arena_deinit(&redis->arena);
}

static sm_status fail_temporarily(sm_redis *redis, const char *cause, sm_error *error)
{
    sm_status status =
        sm_fail(error, SM_ERR_IO, "cannot reach Redis at %s: %s", redis->address.label, cause);
    disconnect(redis);
    redis->is_unavailable = true;
    return status;
}

/* A restart, a slow script of another client, or a failover. */
static bool is_temporary(sm_str code)
{
    return sm_str_is_one_of(code, "LOADING NOSCRIPT BUSY READONLY MASTERDOWN NOREPLICAS");
}

static sm_status fail_by_reply(sm_redis *redis, sm_error *error)
{
    const char *label = redis->address.label;
    const char *message = redis->reply->str;
    sm_str rest = sm_str_of(message);
    sm_str code = sm_str_cut(&rest, ' ');
    bool refused = sm_str_equal(code, SM_STR("REFUSED"));
    if (refused || sm_str_equal(code, SM_STR("STOP")))
        return sm_fail(error, refused ? SM_ERR_USAGE : SM_ERR_IO, "the shared crawl %s at %s %.*s",
                       sm_buf_text(&redis->name), label, SM_STR_ARG(rest));
    if (is_temporary(code) || strstr(message, "max number of clients"))
        return fail_temporarily(redis, message, error);
    if (sm_str_equal(code, SM_STR("OOM")))
        return sm_fail(error, SM_ERR_IO, "Redis at %s is out of memory: raise its maxmemory",
                       label);
    if (sm_str_equal(code, SM_STR("NOAUTH")) || strstr(message, "unauthenticated"))
        return sm_fail(error, SM_ERR_IO,
                       "Redis at %s needs a password: put it in the URL or in "
                       "SITEMAPPER_REDIS_PASSWORD",
                       label);
    return sm_fail(error, SM_ERR_IO, "Redis at %s says: %s", label, message);
}

/* Sends the arguments of `head` and then those of `tail` as one command. */
static sm_status send_command(sm_redis *redis, const sm_redis_command *head,
                              const sm_redis_command *tail, sm_error *error)
{
    char count[24];
    snprintf(count, sizeof count, "*%zu\r\n", head->count + tail->count);
    sm_str parts[] = {sm_str_of(count), sm_buf_str(&head->arguments), sm_buf_str(&tail->arguments)};
    bool failed = head->arguments.failed || tail->arguments.failed;
    for (size_t i = 0; !failed && i < SM_COUNT(parts); i++)
        failed =
            redisAppendFormattedCommand(redis->context, parts[i].ptr, parts[i].len) != REDIS_OK;
    if (failed)
        return sm_fail_memory(error);

    freeReplyObject(redis->reply);
    redis->reply = NULL;
    if (redisGetReply(redis->context, (void **)&redis->reply) != REDIS_OK) {
        bool timed_out = redis->context->err == REDIS_ERR_IO && errno == EAGAIN;
        return fail_temporarily(redis, timed_out ? "it does not answer" : redis->context->errstr,
                                error);
    }
    return redis->reply->type == REDIS_REPLY_ERROR ? fail_by_reply(redis, error) : SM_OK;
}

/* Sends a command of up to three words; an empty `second` is left out. */
static sm_status send_words(sm_redis *redis, const char *verb, sm_str second, sm_str last,
                            sm_error *error)
{
    sm_redis_command command = {0};
    sm_redis_add_text(&command, verb);
    if (second.len)
        sm_redis_add(&command, second);
    sm_redis_add(&command, last);
    sm_status status = send_command(redis, &command, &(sm_redis_command){0}, error);
    sm_buf_deinit(&command.arguments);
    return status;
}

static sm_status log_in(sm_redis *redis, sm_error *error)
{
    const sm_redis_address *address = &redis->address;
    sm_status status = send_words(redis, "AUTH", address->user, address->password, error);
    if (status != SM_ERR_IO || redis->is_unavailable)
        return status;
    /* The server's message may quote the command. */
    return sm_fail(error, status, "Redis at %s does not accept the password", address->label);
}

static sm_status connect_if_needed(sm_redis *redis, sm_error *error)
{
    const sm_redis_address *address = &redis->address;
    redis->is_unavailable = false;
    if (redis->context)
        return SM_OK;
    struct timeval timeout = {.tv_sec = TIMEOUT_S};
    redis->context = redisConnectWithTimeout(address->host, address->port, timeout);
    if (!redis->context)
        return sm_fail_memory(error);
    if (redis->context->err || redisSetTimeout(redis->context, timeout) != REDIS_OK)
        return fail_temporarily(redis, redis->context->errstr, error);
    fcntl(redis->context->fd, F_SETFD, FD_CLOEXEC);

    char database[24];
    snprintf(database, sizeof database, "%llu", (unsigned long long)address->database);
    sm_status status = address->password.len ? log_in(redis, error) : SM_OK;
    if (status == SM_OK && address->database)
        status = send_words(redis, "SELECT", SM_ABSENT, sm_str_of(database), error);
    if (status != SM_OK)
        disconnect(redis);
    return status;
}

sm_status sm_redis_call(sm_redis *redis, const sm_redis_command *command, sm_error *error)
{
    sm_status status = connect_if_needed(redis, error);
    return status == SM_OK ? send_command(redis, command, &(sm_redis_command){0}, error) : status;
}

static sm_status load(sm_redis *redis, const char *script, sm_error *error)
{
    sm_status status = send_words(redis, "SCRIPT", SM_STR("LOAD"), sm_str_of(script), error);
    if (status == SM_ERR_IO && redis->reply && redis->reply->str &&
        strstr(redis->reply->str, "compiling"))
        return sm_fail(error, status, "Redis at %s is too old: a shared crawl needs version 7",
                       redis->address.label);
    if (status != SM_OK)
        return status;
    snprintf(redis->script_digest, sizeof redis->script_digest, "%.*s",
             SM_STR_ARG(sm_str_of(redis->reply->str)));
    redis->loaded_script = script;
    return SM_OK;
}

sm_status sm_redis_run(sm_redis *redis, const char *script, const sm_redis_command *arguments,
                       sm_error *error)
{
    sm_status status = connect_if_needed(redis, error);
    if (status == SM_OK && redis->loaded_script != script)
        status = load(redis, script, error);
    if (status != SM_OK)
        return status;

    sm_redis_command head = {0};
    sm_redis_add_text(&head, "EVALSHA");
    sm_redis_add_text(&head, redis->script_digest);
    sm_redis_add_number(&head, 1);
    sm_redis_add_key(&head, redis, "");
    status = send_command(redis, &head, arguments, error);
    sm_buf_deinit(&head.arguments);
    return status;
}

const redisReply *sm_redis_item(const redisReply *array, size_t index)
{
    static const redisReply nothing = {.type = REDIS_REPLY_NIL};
    return index < array->elements ? array->element[index] : &nothing;
}

sm_str sm_redis_text(const redisReply *array, size_t index)
{
    const redisReply *item = sm_redis_item(array, index);
    return item->type == REDIS_REPLY_STRING ? (sm_str){item->str, item->len} : SM_ABSENT;
}

int64_t sm_redis_number(const redisReply *array, size_t index)
{
    const redisReply *item = sm_redis_item(array, index);
    return item->type == REDIS_REPLY_INTEGER ? item->integer : 0;
}
