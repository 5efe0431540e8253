/* A program may set a config's fields directly, so all that parsing checks is checked again. */
#include <unistd.h>

#include "base/error.h"
#include "config/groups.h"
#include "config/number.h"
#include "config/private.h"
#include "config/settings.h"
#include "config/value.h"

static sm_status check_option(const sm_option *option, const sm_config *config, sm_error *error)
{
    if (option->kind == SM_OPTION_LINES || sm_value_is_default(option, config))
        return SM_OK;
    const void *field = sm_value_field(option, config);
    if (sm_option_is_integer(option) || sm_option_is_real(option))
        return sm_number_check(option, field, error);

    sm_list texts = sm_value_texts(option, field);
    sm_status status = SM_OK;
    for (size_t i = 0; i < texts.count && status == SM_OK; i++)
        status = sm_value_check_text(option, sm_str_of(texts.items[i]), error);
    return status;
}

static const char *contradiction(const sm_config *config)
{
    if (config->resume && config->overwrite)
        return "--resume and --overwrite exclude each other";
    if (config->retry_failed && !config->resume)
        return "--retry-failed needs --resume";
    if (config->resume && !config->dir)
        return "--resume needs --dir, the folder that holds the crawl";
    if (config->compress && !config->dir)
        return "--compress applies to a crawl folder; name one with --dir";
    if (config->save && !config->dir)
        return "--save needs a crawl folder; name one with --dir";
    if (config->trust_lastmod && !config->since.count)
        return "--trust-lastmod needs --since, the crawl to compare the dates with";
    if ((config->key || config->key_password) && !config->cert)
        return "--key and --key-password need --cert";
    /* RFC 9309 allows no digits, yet crawlers have such names. */
    if (config->robots_agent && !sm_str_is_word(sm_str_of(config->robots_agent), "-_"))
        return "--robots-agent takes a crawler's name alone, such as googlebot";
    if (config->redis_name && !config->redis)
        return "--redis-name needs --redis";
    if (config->redis && config->retry_failed)
        return "--retry-failed does not work on a shared crawl, which hands out each URL once";
    if (config->redis && sm_private(config)->mounts.count)
        return "a local folder cannot be part of a shared crawl";
    if (config->redis_lease_s < 1)
        return "--redis-lease must be at least a second";
    return NULL;
}

static sm_status check_resolve(const char *rule, sm_error *error)
{
    sm_str address = sm_str_of(rule);
    sm_str host = sm_str_cut(&address, ':');
    uint64_t port = 0;
    if (host.len && sm_str_to_u64(sm_str_cut(&address, ':'), &port) && port <= UINT16_MAX &&
        address.len)
        return SM_OK;
    return sm_fail(error, SM_ERR_USAGE, "--resolve needs HOST:PORT:ADDRESS, not '%s'", rule);
}

static sm_status check_inputs(const sm_config *config, sm_error *error)
{
    const char *browser = config->browser && strchr(config->browser, '/') ? config->browser : NULL;
    const char *paths[] = {browser,      config->netrc_file, config->cookie_file,
                           config->cert, config->key,        config->cacert};
    for (size_t i = 0; i < SM_COUNT(paths); i++) {
        if (paths[i] && access(paths[i], R_OK) != 0) {
            sm_error cause;
            sm_fail_errno(&cause, "read", paths[i]);
            return sm_fail(error, SM_ERR_USAGE, "%s", cause.message);
        }
    }
    return SM_OK;
}

sm_status sm_settings_check(const sm_config *config, sm_error *error)
{
    const char *problem = contradiction(config);
    if (problem)
        return sm_fail(error, SM_ERR_USAGE, "%s", problem);

    sm_status status = SM_OK;
    const sm_option *option = NULL;
    for (size_t i = 0; status == SM_OK && (option = sm_config_option_at(i)); i++)
        status = check_option(option, config, error);
    for (size_t i = 0; status == SM_OK && i < config->resolve.count; i++)
        status = check_resolve(config->resolve.items[i], error);
    return status == SM_OK ? check_inputs(config, error) : status;
}

const sm_config *sm_settings_with_implied(const sm_config *config, sm_config *copy)
{
    static const char *const own_sitemaps[] = {""};
    bool needs_sitemaps = config->audit || config->trust_lastmod;
    bool starts_only = sm_private(config)->redirect_rows.count;
    if (!needs_sitemaps && !starts_only)
        return config;
    *copy = *config;
    sm_private_edit(copy)->starts_only = starts_only;
    if (config->audit) {
        sm_private_edit(copy)->request_assets = true;
        sm_private_edit(copy)->request_external = !config->offline;
    }
    if (needs_sitemaps && !config->sitemaps.count)
        copy->sitemaps = (sm_list){own_sitemaps, 1};
    return copy;
}
