/* Inspects and deletes shared crawls without joining them. */
#include "base/error.h"
#include "base/interner.h"
#include "crawl/redis/client.h"
#include "crawl/redis/scripts.h"
#include "parse/url/route.h"
#include "sitemapper/shared.h"

enum {
    SCAN_BATCH = 2000
};

static sm_status choose_crawl(sm_redis *redis, const sm_config *config, sm_error *error)
{
    sm_list typed = config->start_urls;
    const char **urls = sm_arena_alloc(&redis->arena, typed.count + 1, sizeof *urls);
    for (size_t i = 0; urls && i < typed.count; i++) {
        sm_resolved resolved;
        sm_status status = sm_url_from_user(typed.items[i], &redis->arena, &resolved, error);
        if (status != SM_OK)
            return status;
        urls[i] = sm_url_with_route(resolved, &redis->arena).ptr;
    }
    if (redis->arena.failed)
        return sm_fail_memory(error);
    return sm_redis_add_name(config->redis_name, (sm_list){urls, typed.count}, &redis->name, error);
}

typedef sm_status keys_handler(sm_redis *redis, const redisReply *keys, void *context,
                               sm_error *error);

/* Calls `handler` with each batch of the crawl's keys whose ending matches the pattern `suffix`. */
static sm_status scan(sm_redis *redis, const char *suffix, keys_handler *handler, void *context,
                      sm_error *error)
{
    uint64_t cursor = 0;
    sm_status status = SM_OK;
    do {
        sm_redis_command command = {0};
        sm_redis_add_text(&command, "SCAN");
        sm_redis_add_number(&command, (int64_t)cursor);
        sm_redis_add_text(&command, "COUNT");
        sm_redis_add_number(&command, SCAN_BATCH);
        sm_redis_add_text(&command, "MATCH");
        sm_redis_add_key(&command, redis, suffix);
        status = sm_redis_call(redis, &command, error);
        sm_buf_deinit(&command.arguments);
        if (status != SM_OK || !sm_str_to_u64(sm_redis_text(redis->reply, 0), &cursor))
            break;
        status = handler(redis, sm_redis_item(redis->reply, 1), context, error);
    } while (status == SM_OK && cursor);
    return status;
}

static sm_status report_one(sm_redis *redis, sm_shared_visitor *visitor, void *context, bool *found,
                            sm_error *error)
{
    sm_status status = sm_redis_run(redis, sm_redis_progress_script, &(sm_redis_command){0}, error);
    *found = status == SM_OK && redis->reply->elements;
    if (!*found)
        return status;
    sm_shared_progress progress = {
        .name = sm_buf_text(&redis->name),
        .finished = sm_redis_number(redis->reply, 0),
        .processes = (uint64_t)sm_redis_number(redis->reply, 1),
        .discovered = (uint64_t)sm_redis_number(redis->reply, 2),
        .crawled = (uint64_t)sm_redis_number(redis->reply, 3),
        .queued = (uint64_t)sm_redis_number(redis->reply, 4),
        .leased = (uint64_t)sm_redis_number(redis->reply, 5),
        .elapsed_ms = (uint64_t)sm_redis_number(redis->reply, 6),
    };
    visitor(context, &progress);
    return SM_OK;
}

/* A scan may give a key twice. */
static sm_status collect_names(sm_redis *redis, const redisReply *keys, void *names,
                               sm_error *error)
{
    (void)redis;
    for (size_t i = 0; i < keys->elements; i++) {
        sm_str rest = sm_str_drop(sm_redis_text(keys, i), strlen(SM_REDIS_KEY_START));
        sm_interner_add(names, sm_str_cut(&rest, SM_REDIS_KEY_END[0]));
    }
    return ((sm_interner *)names)->failed ? sm_fail_memory(error) : SM_OK;
}

static sm_status report_all(sm_redis *redis, sm_shared_visitor *visitor, void *context,
                            sm_error *error)
{
    SM_SCOPED(sm_interner) names = {0};
    sm_buf_add_char(&redis->name, '*');
    sm_status status = scan(redis, "", collect_names, &names, error);
    for (uint32_t i = 0; status == SM_OK && i < names.count; i++) {
        sm_buf_reset(&redis->name);
        sm_buf_add(&redis->name, sm_interner_text(&names, i));
        bool found;
        if (sm_redis_is_name(sm_buf_str(&redis->name)))
            status = report_one(redis, visitor, context, &found, error);
    }
    return status;
}

static sm_status report_named(sm_redis *redis, const sm_config *config, sm_shared_visitor *visitor,
                              void *context, sm_error *error)
{
    bool found = false;
    sm_status status = choose_crawl(redis, config, error);
    if (status == SM_OK)
        status = report_one(redis, visitor, context, &found, error);
    if (status != SM_OK || found)
        return status;
    return sm_fail(error, SM_ERR_USAGE, "the shared crawl %s at %s does not exist",
                   sm_buf_text(&redis->name), redis->address.label);
}

sm_status sm_shared_inspect(const sm_config *config, sm_shared_visitor *visitor, void *context,
                            sm_error *error)
{
    SM_SCOPED(sm_redis) redis;
    sm_status status = sm_redis_init(&redis, config->redis, error);
    if (status == SM_OK && (config->redis_name || config->start_urls.count))
        status = report_named(&redis, config, visitor, context, error);
    else if (status == SM_OK)
        status = report_all(&redis, visitor, context, error);
    return status;
}

static sm_status unlink_keys(sm_redis *redis, const redisReply *keys, void *context,
                             sm_error *error)
{
    (void)context;
    sm_redis_command command = {0};
    sm_redis_add_text(&command, "UNLINK");
    for (size_t i = 0; i < keys->elements; i++)
        sm_redis_add(&command, sm_redis_text(keys, i));
    sm_status status = keys->elements ? sm_redis_call(redis, &command, error) : SM_OK;
    sm_buf_deinit(&command.arguments);
    return status;
}

/* The state key is deleted last, as it keeps a new crawl from starting on leftover keys. */
sm_status sm_shared_delete(const sm_config *config, bool force, sm_error *error)
{
    SM_SCOPED(sm_redis) redis;
    sm_redis_command arguments = {0};
    sm_redis_add_number(&arguments, force);
    sm_status status = sm_redis_init(&redis, config->redis, error);
    if (status == SM_OK)
        status = choose_crawl(&redis, config, error);
    if (status == SM_OK)
        status = sm_redis_run(&redis, sm_redis_delete_script, &arguments, error);
    if (status == SM_OK)
        status = scan(&redis, ":*", unlink_keys, NULL, error);
    if (status == SM_OK)
        status = scan(&redis, "", unlink_keys, NULL, error);
    sm_buf_deinit(&arguments.arguments);
    return status;
}
