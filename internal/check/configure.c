/* What a check asks of the engine: folders become mounts, and maps become rewrite rules. */
#include <stdlib.h>
#include <sys/stat.h>

#include "base/error.h"
#include "check/redirect_table.h"
#include "config/private.h"
#include "config/storage.h"
#include "net/mount/mount.h"
#include "sitemapper/check.h"
#include "sitemapper/options.h"

typedef struct setup {
    sm_config *config;
    const sm_check_options *options;
    size_t folder_count;
    sm_arena arena;
} setup;

/* A URL that others lie under, given without its final slash. */
static sm_status read_prefix(setup *self, sm_str typed, const char *option, sm_str *out,
                             sm_error *error)
{
    sm_resolved prefix;
    sm_str copy = sm_arena_copy(&self->arena, typed);
    if (!copy.ptr)
        return sm_fail_memory(error);
    sm_status status = sm_url_from_user(copy.ptr, &self->arena, &prefix, error);
    if (status != SM_OK)
        return status;
    if (sm_url_query(&prefix.url).len || prefix.fragment.ptr || prefix.userinfo.ptr)
        return sm_fail(error, SM_ERR_USAGE, "%s takes no credentials, '?' or '#'", option);
    *out = sm_without_final_slash(prefix.url.text);
    return SM_OK;
}

/* A name with no dot or port is more likely a folder, perhaps mistyped, than a host. */
static bool looks_like_path(const char *typed)
{
    sm_str first = {typed, strcspn(typed, "/")};
    if (sm_str_equal(first, SM_STR("localhost")))
        return false;
    return typed[0] == '.' || strcspn(typed, ".:") >= first.len;
}

/* A path is placed on a host that is made up for its folder. */
static sm_str choose_base(setup *self)
{
    sm_list given = self->options->base_urls;
    size_t index = self->folder_count++;
    const char *typed = index < given.count ? given.items[index] : "/";
    if (!looks_like_path(typed))
        return sm_str_of(typed);
    typed += typed[0] == '/';
    return index ? sm_arena_printf(&self->arena, "http://%zu." SM_MADE_UP_HOST "/%s", index + 1,
                                   typed)
                 : sm_arena_printf(&self->arena, "http://" SM_MADE_UP_HOST "/%s", typed);
}

static sm_status mount_folder(setup *self, const char *path, sm_list *starts, sm_error *error)
{
    sm_str base = SM_ABSENT;
    sm_status status = read_prefix(self, choose_base(self), "--base-url", &base, error);
    if (status != SM_OK)
        return status;
    char *root = realpath(path, NULL);
    if (!root)
        return sm_fail_errno(error, "read", path);
    sm_str mount = sm_arena_printf(&self->arena, "%.*s/ %s", SM_STR_ARG(base), root);
    free(root);
    status =
        mount.ptr ? sm_config_set(self->config, "mount", mount.ptr, error) : sm_fail_memory(error);
    sm_str start = sm_str_take(mount, base.len + 1);
    return status == SM_OK ? sm_storage_append(self->config, starts, start, error) : status;
}

static sm_status add_start(setup *self, const char *operand, sm_list *starts, sm_error *error)
{
    struct stat facts;
    bool exists = stat(operand, &facts) == 0;
    if (exists && S_ISDIR(facts.st_mode))
        return mount_folder(self, operand, starts, error);
    if (exists && (looks_like_path(operand) || sm_mount_type_of(sm_str_of(operand)).ptr))
        return sm_fail(error, SM_ERR_USAGE, "%s is a file; name the folder of the site", operand);
    if (looks_like_path(operand))
        return sm_fail(error, SM_ERR_USAGE,
                       "there is no folder %s; for a host of that name, give a whole URL", operand);
    return sm_storage_append(self->config, starts, sm_str_of(operand), error);
}

static sm_status mount_folders(setup *self, sm_error *error)
{
    sm_config *config = self->config;
    sm_list operands = config->start_urls;
    config->start_urls = (sm_list){0};
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < operands.count; i++)
        status = add_start(self, operands.items[i], &config->start_urls, error);
    if (status != SM_OK)
        return status;

    size_t base_count = self->options->base_urls.count;
    if (base_count && !self->folder_count)
        return sm_fail(error, SM_ERR_USAGE,
                       "--base-url places a folder; for a preview on a server, use --map");
    if (base_count && base_count != self->folder_count)
        return sm_fail(error, SM_ERR_USAGE, "give --base-url once for each folder, or not at all");
    if (config->sitemaps.count && self->folder_count && self->folder_count == operands.count)
        return sm_fail(error, SM_ERR_USAGE, "a folder needs no --sitemap: all its pages are read");
    return SM_OK;
}

/* Matches a prefix in whole segments, and http as well as https. */
static void add_prefix_pattern(sm_buf *out, sm_str prefix)
{
    sm_str_cut(&prefix, ':');
    sm_buf_printf(out, "https?:\\Q%.*s\\E(?=[/?#]|$)", SM_STR_ARG(prefix));
}

static void add_rule(sm_buf *out, sm_str from, sm_str to)
{
    sm_buf_add_char(out, '^');
    /* A preview may lie under the site itself, and its own links must not move again. */
    if (to.len > from.len) {
        sm_buf_add_text(out, "(?!");
        add_prefix_pattern(out, to);
        sm_buf_add_char(out, ')');
    }
    add_prefix_pattern(out, from);
    sm_buf_add_char(out, ' ');
    for (size_t i = 0; i < to.len; i++)
        sm_buf_add(out, to.ptr[i] == '$' ? SM_STR("$$") : (sm_str){to.ptr + i, 1});
}

static sm_status add_map(setup *self, const char *map, sm_error *error)
{
    sm_str to = sm_str_of(map);
    sm_str from = sm_str_cut(&to, '=');
    if (!from.len || !to.len)
        return sm_fail(error, SM_ERR_USAGE,
                       "--map needs FROM=TO, as in https://example.com=http://localhost:4000");
    if (looks_like_path(to.ptr))
        return sm_fail(error, SM_ERR_USAGE,
                       "--map needs a whole URL, not '%s'; to place a folder, use --base-url",
                       to.ptr);
    sm_status status = read_prefix(self, from, "--map", &from, error);
    if (status == SM_OK)
        status = read_prefix(self, to, "--map", &to, error);
    if (status != SM_OK)
        return status;
    sm_buf rule = {0};
    add_rule(&rule, from, to);
    return sm_storage_append(self->config, &self->config->rewrites,
                             sm_arena_adopt(&self->arena, &rule), error);
}

sm_status sm_check_configure(sm_config *config, const sm_check_options *options, sm_error *error)
{
    sm_private_edit(config)->request_assets = true;
    sm_private_edit(config)->record_references = true;
    /* A check that began offline goes on so. */
    sm_private_edit(config)->request_external = !config->resume && !config->retry_failed;
    sm_status status =
        options->offline ? sm_config_set(config, "request-external", "false", error) : SM_OK;

    setup self = {.config = config, .options = options};
    if (status == SM_OK)
        status = mount_folders(&self, error);
    if (status == SM_OK && options->redirects)
        status = sm_redirect_table_read(config, options->redirects, error);
    for (size_t i = 0; status == SM_OK && i < options->maps.count; i++)
        status = add_map(&self, options->maps.items[i], error);
    sm_arena_deinit(&self.arena);
    return status;
}
