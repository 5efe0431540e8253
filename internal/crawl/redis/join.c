/* Joins a shared crawl: see lua/join.lua. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "config/settings.h"
#include "crawl/redis/member.h"
#include "crawl/redis/scripts.h"

enum {
    STARTUP_WAIT_S = 10, /* short, as nothing can interrupt it */
    STARTUP_PAUSE_MS = 100,
};

static sm_status choose_name(sm_member *member, sm_error *error)
{
    unsigned long long bits[2];
    if (getrandom(bits, sizeof bits, 0) != sizeof bits)
        return sm_fail_errno(error, "get", "random bytes");
    snprintf(member->name, sizeof member->name, "%016llx%016llx", bits[0], bits[1]);
    return SM_OK;
}

static void add_and_reset(sm_redis_command *command, sm_buf *text)
{
    sm_redis_add(command, sm_buf_str(text));
    command->arguments.failed |= text->failed;
    sm_buf_reset(text);
}

static void add_limits_json(const sm_config *config, sm_buf *out)
{
    sm_buf_add_char(out, '{');
    if (config->max_pages != SM_UNLIMITED)
        sm_buf_printf(out, "\"max-pages\":%lld,", (long long)config->max_pages);
    /* In millionths, as a locale may have a decimal comma. */
    sm_buf_printf(out, "\"rate\":%.0fe-6,\"delay\":%.0fe-6}", config->rate * 1e6,
                  config->delay_s * 1e6);
}

/* Says where the folder is, and returns what this run is about to do to it. */
static const char *describe_folder(const sm_config *config, sm_buf *place)
{
    char machine[HOST_NAME_MAX + 1] = "";
    char path[PATH_MAX];
    if (!config->dir || !realpath(config->dir, path))
        return "none";
    gethostname(machine, sizeof machine - 1);
    sm_buf_printf(place, "%s:%s/crawl.json", machine, path);
    if (config->resume)
        return "resume";
    bool holds_crawl =
        !place->failed && access(sm_buf_text(place) + strlen(machine) + 1, F_OK) == 0;
    return holds_crawl ? "overwrite" : "new";
}

static void write_request(const sm_member *member, sm_redis_command *request)
{
    const sm_config *config = member->host->config;
    SM_SCOPED(sm_buf) text = {0};
    sm_redis_add_text(request, member->name);
    sm_settings_add_scope_json(config, &text);
    add_and_reset(request, &text);
    add_limits_json(config, &text);
    add_and_reset(request, &text);
    sm_redis_add_number(request, (int64_t)sm_redis_digest_urls(member->host->start_urls));
    sm_redis_add_number(request, config->max_pages);
    sm_redis_add_number(request, member->lease_us);
    const char *intent = describe_folder(config, &text);
    add_and_reset(request, &text);
    sm_redis_add_text(request, intent);
}

static void announce(sm_member *member)
{
    sm_redis *redis = &member->update.redis;
    const char *name = sm_buf_text(&redis->name);
    sm_str phase = sm_redis_text(redis->reply, 0);
    if (sm_str_equal(phase, SM_STR("new")))
        sm_member_notify(member, "started the shared crawl %s at %s", name, redis->address.label);
    else if (sm_str_equal(phase, SM_STR("finished")))
        sm_member_notify(
            member,
            "the shared crawl %s at %s has already finished: to crawl again, remove it "
            "with `sitemapper shared delete` or give another --redis-name",
            name, redis->address.label);
    else
        sm_member_notify(member, "joined the shared crawl %s at %s; other processes running: %lld",
                         name, redis->address.label, (long long)sm_redis_number(redis->reply, 1));
    if (!sm_redis_number(redis->reply, 2))
        sm_member_notify(member,
                         "warning: Redis at %s refuses INFO, so its maxmemory-policy is unknown; "
                         "under an allkeys policy it could lose the crawl's keys unnoticed",
                         redis->address.label);
}

/* A server that cannot be reached is likelier a wrong address than an outage, and fails at once. */
static sm_status send_request(sm_update_state *update, sm_error *error)
{
    int64_t until_us = sm_now_us() + STARTUP_WAIT_S * SM_US_PER_S;
    for (;;) {
        sm_status status =
            sm_redis_run(&update->redis, sm_redis_join_script, &update->request, error);
        if (!update->redis.is_unavailable || !update->redis.reply || sm_now_us() > until_us)
            return status;
        usleep(STARTUP_PAUSE_MS * SM_US_PER_MS);
    }
}

sm_status sm_member_join(sm_member *member, sm_error *error)
{
    const sm_config *config = member->host->config;
    sm_update_state *update = &member->update;
    member->lease_us = (int64_t)(config->redis_lease_s * SM_US_PER_S);
    sm_status status = sm_redis_init(&update->redis, config->redis, error);
    if (status == SM_OK)
        status = sm_redis_add_name(config->redis_name, member->host->start_urls,
                                   &update->redis.name, error);
    if (status == SM_OK)
        status = choose_name(member, error);
    if (status != SM_OK)
        return status;

    write_request(member, &update->request);
    status = send_request(update, error);
    if (status == SM_OK)
        announce(member);
    return status;
}
