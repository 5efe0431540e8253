#include "scope/scope.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/hash.h"
#include "config/private.h"
#include "parse/url/made_up.h"
#include "scope/actions.h"
#include "scope/params.h"
#include "scope/patterns.h"
#include "scope/rewrite.h"
#include "scope/sites.h"

enum {
    CACHED_SITES = 64,
    CACHED_SITE_BYTES = 58,
};

/* Normalised paths without a final slash. */
typedef struct folders {
    sm_str *paths;
    size_t count;
} folders;

struct sm_scope {
    sm_config config;
    sm_arena arena;
    sm_patterns include;
    sm_patterns exclude;
    sm_patterns hosts;
    folders under;
    folders not_under;
    sm_rewrites rewrites;
    bool skips_actions;
    sm_sites sites;
    sm_sessions sessions;
};

/* A site never stops being internal, so only a cached "external" can go out of date. */
typedef struct cached_site {
    unsigned version;
    bool internal;
    unsigned char len;
    char site[CACHED_SITE_BYTES];
} cached_site;

struct sm_scope_view {
    sm_scope *scope;
    pcre2_match_data *match;
    cached_site last_internal;
    cached_site recent[CACHED_SITES];
};

/* "docs", "/docs/" and "https://example.com/docs" all mean "/docs". */
static sm_status parse_folder(const char *typed, const char *option, sm_arena *arena, sm_str *out,
                              sm_error *error)
{
    sm_url root;
    sm_url_split(SM_STR("http://site/"), &root);
    sm_resolved folder;
    sm_url_kind kind = sm_url_resolve(sm_str_of(typed), &root, NULL, arena, &folder);
    if (arena->failed)
        return sm_fail_memory(error);
    if (kind != SM_URL_HTTP || sm_url_query(&folder.url).len || folder.fragment.ptr)
        return sm_fail(error, SM_ERR_USAGE, "%s takes a path such as /docs, with no '?' or '#'",
                       option);
    *out = sm_url_path(&folder.url);
    *out = sm_without_final_slash(*out);
    return SM_OK;
}

static sm_status parse_folders(folders *out, sm_list typed, const char *option, sm_arena *arena,
                               sm_error *error)
{
    *out = (folders){sm_arena_alloc(arena, typed.count, sizeof *out->paths), typed.count};
    sm_status status = out->paths ? SM_OK : sm_fail_memory(error);
    for (size_t i = 0; i < typed.count && status == SM_OK; i++)
        status = parse_folder(typed.items[i], option, arena, &out->paths[i], error);
    return status;
}

static sm_status compile_rules(sm_scope *scope, sm_error *error)
{
    const sm_config *config = &scope->config;
    sm_arena *arena = &scope->arena;
    uint32_t whole_host = PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_CASELESS;

    sm_status status =
        sm_patterns_init(&scope->include, config->include, 0, "--include", arena, error);
    if (status == SM_OK)
        status = sm_patterns_init(&scope->exclude, config->exclude, 0, "--exclude", arena, error);
    if (status == SM_OK)
        status =
            sm_patterns_init(&scope->hosts, config->hosts, whole_host, "--hosts", arena, error);
    if (status == SM_OK)
        status = parse_folders(&scope->under, config->under, "--under", arena, error);
    if (status == SM_OK)
        status = parse_folders(&scope->not_under, config->not_under, "--not-under", arena, error);
    if (status == SM_OK)
        status = sm_rewrites_init(&scope->rewrites, config->rewrites, arena, error);
    return status;
}

sm_status sm_scope_new(const sm_config *config, sm_scope **out, sm_error *error)
{
    *out = NULL;
    sm_scope *scope = calloc(1, sizeof *scope);
    if (!scope)
        return sm_fail_memory(error);
    scope->config = *config;
    scope->skips_actions = !config->follow_actions && sm_actions_logged_in(config);
    sm_sites_init(&scope->sites, config->subdomains);

    sm_status status = compile_rules(scope, error);
    if (status == SM_OK)
        *out = scope;
    else
        sm_scope_free(scope);
    return status;
}

void sm_scope_free(sm_scope *scope)
{
    if (!scope)
        return;
    sm_patterns_deinit(&scope->include);
    sm_patterns_deinit(&scope->exclude);
    sm_patterns_deinit(&scope->hosts);
    sm_rewrites_deinit(&scope->rewrites);
    sm_sites_deinit(&scope->sites);
    sm_arena_deinit(&scope->arena);
    free(scope);
}

sm_status sm_scope_add_site(sm_scope *scope, const sm_url *url, bool named, bool *added,
                            sm_error *error)
{
    bool is_new;
    if (!sm_sites_add(&scope->sites, url, named, &is_new))
        return sm_fail_memory(error);
    if (added)
        *added = is_new;
    return SM_OK;
}

sm_sessions *sm_scope_sessions(sm_scope *scope)
{
    return &scope->sessions;
}

sm_scope_view *sm_scope_view_new(sm_scope *scope)
{
    sm_scope_view *view = calloc(1, sizeof *view);
    if (!view)
        return NULL;
    view->scope = scope;
    view->match = pcre2_match_data_create(scope->rewrites.most_groups + 1, NULL);
    if (view->match)
        return view;
    free(view);
    return NULL;
}

void sm_scope_view_free(sm_scope_view *view)
{
    if (!view)
        return;
    pcre2_match_data_free(view->match);
    free(view);
}

void sm_scope_rewrite(sm_scope_view *view, sm_resolved *resolved, sm_arena *arena)
{
    const sm_scope *scope = view->scope;
    if (scope->rewrites.count)
        sm_rewrites_apply(&scope->rewrites, resolved, view->match, arena);

    /* Other sites' URLs keep all their parameters. */
    sm_url *url = &resolved->url;
    sm_str path = sm_url_path(url);
    bool has_parameters = sm_url_query(url).len || memchr(path.ptr, ';', path.len);
    if (has_parameters && sm_scope_is_internal(view, url))
        sm_params_drop(&scope->config, &scope->sessions, url, arena);
}

static bool is_for_site(const cached_site *cached, sm_str site)
{
    return sm_str_equal((sm_str){cached->site, cached->len}, site);
}

static bool look_up_site(sm_scope_view *view, const sm_url *url)
{
    sm_scope *scope = view->scope;
    return sm_sites_contain(&scope->sites, url) ||
           sm_patterns_match_any(&scope->hosts, sm_url_host(url), view->match) ||
           sm_patterns_match_any(&scope->hosts, sm_url_site(url), view->match);
}

static bool is_another_internal_site(sm_scope_view *view, const sm_url *url)
{
    sm_str site = sm_url_site(url);
    if (site.len > CACHED_SITE_BYTES)
        return look_up_site(view, url);

    unsigned version = view->scope->sites.version;
    cached_site *cached = &view->recent[sm_hash(site) % CACHED_SITES];
    if (!is_for_site(cached, site) || (!cached->internal && cached->version != version)) {
        *cached = (cached_site){version, look_up_site(view, url), (unsigned char)site.len, {0}};
        memcpy(cached->site, site.ptr, site.len);
    }
    if (cached->internal)
        view->last_internal = *cached;
    return cached->internal;
}

bool sm_scope_is_internal(sm_scope_view *view, const sm_url *url)
{
    return is_for_site(&view->last_internal, sm_url_site(url)) ||
           is_another_internal_site(view, url);
}

sm_link_type sm_scope_link_type(sm_scope_view *view, const sm_url *url)
{
    bool is_file = sm_url_names_file(url);
    if (sm_scope_is_internal(view, url))
        return is_file ? SM_LINK_INTERNAL_FILE : SM_LINK_INTERNAL;
    return is_file ? SM_LINK_EXTERNAL_FILE : SM_LINK_EXTERNAL;
}

bool sm_scope_may_authenticate(sm_scope_view *view, const sm_url *url)
{
    return sm_sites_trust(&view->scope->sites, url);
}

static bool is_in_any(const folders *list, sm_str path)
{
    for (size_t i = 0; i < list->count; i++) {
        sm_str folder = list->paths[i];
        if (sm_str_starts_with(path, folder) &&
            (path.len == folder.len || path.ptr[folder.len] == '/'))
            return true;
    }
    return false;
}

static bool matches(sm_scope_view *view, const sm_patterns *patterns, const sm_url *url)
{
    sm_str text = sm_private(&view->scope->config)->mounts.count
                      ? sm_url_without_made_up_origin(url->text)
                      : url->text;
    return sm_patterns_match_any(patterns, text, view->match);
}

static bool is_wanted(sm_scope_view *view, const sm_url *url)
{
    const sm_scope *scope = view->scope;
    sm_str path = sm_url_path(url);
    if (is_in_any(&scope->not_under, path) ||
        (scope->under.count && !is_in_any(&scope->under, path)))
        return false;
    if (sm_private(&scope->config)->include_all_folders && sm_str_ends_with(path, SM_STR("/")))
        return true;
    return !scope->include.count || matches(view, &scope->include, url);
}

sm_skip_reason sm_scope_forbids(sm_scope_view *view, const sm_url *url)
{
    if (matches(view, &view->scope->exclude, url))
        return SM_SKIP_FILTER;
    if (view->scope->skips_actions && sm_actions_named_by(url) &&
        (sm_scope_is_internal(view, url) || sm_scope_may_authenticate(view, url)))
        return SM_SKIP_ACTION;
    return SM_SKIP_NONE;
}

sm_skip_reason sm_scope_judge(sm_scope_view *view, const sm_url *url)
{
    if (sm_scope_is_internal(view, url) && !is_wanted(view, url))
        return SM_SKIP_FILTER;
    return sm_scope_forbids(view, url);
}
