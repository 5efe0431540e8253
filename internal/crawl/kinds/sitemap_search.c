#include "crawl/kinds/sitemap_search.h"

#include "base/error.h"
#include "crawl/core/address_guard.h"
#include "crawl/core/admit.h"

#define FIRST_NAME "sitemap.xml"

/* Where to look when robots.txt names no sitemap, in this order. */
static const char *const names[] = {
    FIRST_NAME,          "sitemap_index.xml", /* Yoast, Rank Math */
    "sitemap-index.xml",                      /* Astro, Gatsby */
    "wp-sitemap.xml",    "sitemap.xml.gz",    "sitemap.txt",
};

enum {
    NAMES_IN_FOLDERS = 3 /* the others are tried only at the root */
};

static size_t index_of(const sm_url *url)
{
    sm_str name = SM_ABSENT;
    for (sm_str rest = sm_url_target(url); rest.ptr;)
        name = sm_str_cut(&rest, '/');
    size_t i = 0;
    while (i < SM_COUNT(names) && !sm_str_equal(name, sm_str_of(names[i])))
        i++;
    return i;
}

/* The name to try in the same folder when there is no sitemap at `url`; or NULL. */
static const char *name_after(const sm_url *url)
{
    bool is_in_folder = sm_str_contains(sm_str_drop(sm_url_path(url), 1), SM_STR("/"));
    size_t next = index_of(url) + 1;
    return next < (is_in_folder ? NAMES_IN_FOLDERS : SM_COUNT(names)) ? names[next] : NULL;
}

/* Whether the path suggests a sitemap, rather than a home, login or error page. */
static bool is_likely_name(const sm_url *url)
{
    sm_str path = sm_url_path(url);
    return sm_str_contains(path, SM_STR("sitemap")) || sm_str_contains(path, SM_STR(".xml"));
}

bool sm_sitemaps_want_own(const sm_config *config)
{
    for (size_t i = 0; i < config->sitemaps.count; i++) {
        if (config->sitemaps.items[i][0] == '\0')
            return true;
    }
    return false;
}

static bool is_full_url(const char *given)
{
    return given[0] != '\0' && given[0] != '/';
}

sm_status sm_sitemaps_check(const sm_config *config, sm_arena *arena, sm_error *error)
{
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < config->sitemaps.count; i++) {
        sm_resolved resolved;
        if (!is_full_url(config->sitemaps.items[i]))
            continue;
        status = sm_url_from_user(config->sitemaps.items[i], arena, &resolved, error);
        if (status == SM_OK && resolved.userinfo.ptr)
            status =
                sm_fail(error, SM_ERR_USAGE, "--sitemap takes no login in its URL: use --user");
    }
    return status;
}

sm_status sm_sitemaps_name_origins(sm_worker *worker, sm_error *error)
{
    sm_list given = worker->crawl->config->sitemaps;
    for (size_t i = 0; i < given.count; i++) {
        if (!is_full_url(given.items[i]))
            continue;
        sm_resolved resolved;
        sm_status status = sm_url_from_user(given.items[i], &worker->arena, &resolved, error);
        if (status == SM_OK)
            status = sm_address_guard_name(worker, &resolved.url, error);
        if (status != SM_OK)
            return status;
    }
    return SM_OK;
}

bool sm_sitemap_resolve(sm_job *job, sm_str location, const sm_url *base, sm_resolved *out)
{
    return sm_url_resolve(location, base, NULL, &job->worker->arena, out) == SM_URL_HTTP &&
           out->url.text.len <= SM_MAX_URL_BYTES;
}

sm_status sm_sitemap_admit(sm_job *job, sm_entry entry, sm_error *error)
{
    entry.kind = SM_ENTRY_SITEMAP;
    sm_admit(job->worker, &entry);
    sm_seed seed = {SM_SEED_SITEMAP, entry.url, entry.found_on};
    return sm_outlet_seed(&job->worker->outlet, &seed, error);
}

static sm_status seed_one(sm_job *job, const char *location, sm_entry entry, sm_error *error)
{
    sm_resolved resolved;
    if (sm_sitemap_resolve(job, sm_str_of(location), &job->url, &resolved)) {
        entry.url = resolved.url.text;
        return sm_sitemap_admit(job, entry, error);
    }
    if (sm_job_lacked_memory(job))
        return sm_fail_memory(error);
    sm_crawl_say(job->worker->crawl, SM_LEVEL_WARNING, "sitemap %s: not a valid URL", location);
    return SM_OK;
}

/* At the root, and in the folder of the start page. */
static sm_status seed_guesses(sm_job *job, sm_error *error)
{
    sm_entry guess = {.found_on = job->url.text, .flags = SM_ENTRY_GUESSED};
    sm_status status = seed_one(job, "/" FIRST_NAME, guess, error);
    if (status == SM_OK && sm_str_contains(sm_str_drop(sm_url_path(&job->url), 1), SM_STR("/")))
        status = seed_one(job, FIRST_NAME, guess, error);
    return status;
}

static sm_status seed_own(sm_job *job, sm_error *error)
{
    const sm_robots *robots = sm_origin_robots(job->origin);
    if (!robots && !job->worker->crawl->config->ignore_robots)
        return SM_OK;
    sm_list named = robots ? sm_robots_sitemaps(robots) : (sm_list){0};
    if (named.count == 0)
        return seed_guesses(job, error);
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < named.count; i++)
        status = seed_one(job, named.items[i], (sm_entry){0}, error);
    return status;
}

static sm_status seed_given(sm_job *job, const char *given, sm_error *error)
{
    sm_resolved resolved;
    sm_status status = sm_url_from_user(given, &job->worker->arena, &resolved, error);
    if (status != SM_OK)
        return status;
    return sm_sitemap_admit(job, (sm_entry){.url = resolved.url.text}, error);
}

sm_status sm_sitemaps_seed(sm_job *job, sm_error *error)
{
    sm_list given = job->worker->crawl->config->sitemaps;
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < given.count; i++) {
        if (is_full_url(given.items[i]))
            status = seed_given(job, given.items[i], error);
        else
            status = given.items[i][0] ? seed_one(job, given.items[i], (sm_entry){0}, error)
                                       : seed_own(job, error);
    }
    return status;
}

/* A guess was found on the start page, and any other sitemap on an index or nowhere. */
static bool was_guessed(const sm_seed *seed)
{
    sm_url url;
    sm_url finder;
    return sm_url_split(seed->url, &url) && index_of(&url) < SM_COUNT(names) &&
           sm_url_split(seed->found_on, &finder) && !is_likely_name(&finder);
}

void sm_sitemaps_restore(sm_worker *worker, const sm_seed *seed)
{
    sm_entry entry = {
        .url = seed->url,
        .found_on = seed->found_on,
        .depth = seed->found_on.ptr != NULL,
        .flags = was_guessed(seed) ? SM_ENTRY_GUESSED : 0,
        .kind = SM_ENTRY_SITEMAP,
    };
    sm_admit(worker, &entry);
}

sm_status sm_sitemap_guess_again(sm_job *job, sm_error *error)
{
    const sm_entry *entry = job->entry;
    if (!(entry->flags & SM_ENTRY_GUESSED))
        return SM_OK;
    const char *name = name_after(&job->url);
    sm_entry guess = {.found_on = entry->found_on, .flags = SM_ENTRY_GUESSED};
    if (name)
        return seed_one(job, name, guess, error);
    const char *last_slash = memrchr(entry->url.ptr, '/', entry->url.len);
    if (is_likely_name(&job->url))
        sm_crawl_say(job->worker->crawl, SM_LEVEL_NOTICE,
                     "there is no sitemap at %.*s" FIRST_NAME ", or by another usual name",
                     (int)(last_slash + 1 - entry->url.ptr), entry->url.ptr);
    return SM_OK;
}

sm_status sm_sitemap_follow_redirect(sm_job *job, sm_entry moved, sm_error *error)
{
    sm_url target;
    sm_url_split(moved.url, &target);
    sm_status status = sm_sitemap_admit(job, moved, error);
    return status == SM_OK && !is_likely_name(&target) ? sm_sitemap_guess_again(job, error)
                                                       : status;
}
