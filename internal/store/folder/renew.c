#include "store/folder/renew.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "config/private.h"
#include "config/settings.h"
#include "parse/url/url.h"
#include "sitemapper/store.h"
#include "store/folder/state.h"

enum {
    MOST_SHRINKAGE = 10
};

struct sm_renewal {
    const sm_config *config; /* as the user gave it */
    sm_folder *old;          /* holds the lock */
    sm_config old_config;
    sm_config next_config;
    char next_dir[PATH_MAX];
};

bool sm_names_own_folder(const sm_config *config, const char *crawl)
{
    struct stat own;
    struct stat named;
    char room[PATH_MAX];
    if (!config->dir || stat(config->dir, &own) != 0 || stat(crawl, &named) != 0)
        return false;
    if (S_ISDIR(named.st_mode))
        return sm_file_is_same(&own, &named);
    const char *name = sm_path_name(crawl);
    return sm_path_is_file(sm_path_folder(crawl, room), &own) &&
           (!strcmp(name, sm_stored_name(SM_FILE_PAGES)) ||
            !strcmp(name, sm_stored_name(SM_FILE_COMPRESSED_PAGES)));
}

static bool has_metadata(const char *dir, const char *subfolder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s/%s", dir, subfolder, sm_stored_name(SM_FILE_METADATA));
    return *dir && access(path, F_OK) == 0;
}

/* Writes the path of the recrawl's subfolder to `next`, whether or not it exists. */
static bool has_unfinished_recrawl(const char *dir, char next[PATH_MAX])
{
    snprintf(next, PATH_MAX, "%s/" SM_NEXT_FOLDER, dir);
    return *dir && access(next, F_OK) == 0;
}

sm_status sm_config_resume(sm_config *config, sm_error *error)
{
    if (!config->dir)
        return sm_fail(error, SM_ERR_USAGE, "resuming needs a crawl folder: name it with --dir");
    char next[PATH_MAX];
    bool is_recrawl = has_unfinished_recrawl(config->dir, next);
    if (is_recrawl && !has_metadata(next, "."))
        return sm_fail(error, SM_ERR_USAGE,
                       "the recrawl stopped before it stored anything: run its command again, or "
                       "delete %s to resume the earlier crawl",
                       next);
    SM_SCOPED(sm_stored) stored;
    sm_status status = sm_stored_init(&stored, sm_str_of(is_recrawl ? next : config->dir), error);
    if (status == SM_OK)
        status = sm_stored_load_to_resume(&stored, error);
    if (status == SM_OK)
        status = sm_settings_merge(config, stored.metadata.info.start_urls,
                                   stored.metadata.settings, error);
    if (status == SM_OK && stored.metadata.stats.ending == SM_END_MAX_PAGES && !config->redis)
        sm_settings_lift_page_limit(config);
    return status;
}

static bool is_wanted(const sm_config *config)
{
    char next[PATH_MAX];
    if (config->resume)
        return has_unfinished_recrawl(config->dir, next);
    for (size_t i = 0; i < config->since.count; i++) {
        if (sm_names_own_folder(config, config->since.items[i]))
            return has_metadata(config->dir, ".") || has_metadata(config->dir, SM_INCOMING_FOLDER);
    }
    return false;
}

static sm_str site_of(const char *typed, sm_arena *arena)
{
    sm_resolved resolved;
    bool is_url = sm_url_from_user(typed, arena, &resolved, NULL) == SM_OK;
    return is_url ? sm_url_site_without_www(&resolved.url) : SM_ABSENT;
}

static bool has_site_of_first(sm_list urls, sm_list others, sm_arena *arena)
{
    sm_str site = site_of(others.items[0], arena);
    for (size_t i = 0; i < urls.count; i++) {
        if (sm_str_equal(site_of(urls.items[i], arena), site))
            return true;
    }
    return false;
}

static sm_status check_same_job(const sm_renewal *self, sm_error *error)
{
    const sm_metadata *old = &self->old->stored.metadata;
    sm_list before = old->info.start_urls;
    sm_list now = self->config->start_urls;
    if (self->config->overwrite || !self->old->has_old_pages || !before.count || !now.count)
        return SM_OK;
    bool was_check = old->info.extras & SM_EXTRA_REFERENCES;
    if (was_check != sm_private(self->config)->record_references)
        return sm_fail(
            error, SM_ERR_USAGE,
            "%s was stored by another command: replace it with --overwrite, or name another --dir",
            self->config->dir);
    SM_SCOPED(sm_arena) arena = {0};
    bool is_same = has_site_of_first(before, now, &arena) || has_site_of_first(now, before, &arena);
    if (arena.failed || is_same)
        return arena.failed ? sm_fail_memory(error) : SM_OK;
    return sm_fail(error, SM_ERR_USAGE,
                   "%s holds a crawl of another site (%.200s): replace it with --overwrite, or "
                   "name another --dir",
                   self->config->dir, before.items[0]);
}

static void free_renewal(sm_renewal *renewal)
{
    if (renewal)
        sm_folder_close(renewal->old);
    free(renewal);
}

static sm_status open_renewal(const sm_config *config, sm_folder **out, sm_error *error)
{
    sm_renewal *self = malloc(sizeof *self);
    if (!self)
        return sm_fail_memory(error);
    *self = (sm_renewal){.config = config, .old_config = *config, .next_config = *config};
    snprintf(self->next_dir, sizeof self->next_dir, "%s/" SM_NEXT_FOLDER, config->dir);
    self->old_config.overwrite = true;
    self->old_config.resume = false;
    self->next_config.overwrite = !config->resume;
    self->next_config.dir = self->next_dir;

    sm_status status = sm_folder_open_directly(&self->old_config, &self->old, error);
    if (status == SM_OK && !config->resume)
        status = check_same_job(self, error);
    if (status == SM_OK)
        status = sm_folder_open_directly(&self->next_config, out, error);
    if (status == SM_OK)
        (*out)->renewal = self;
    else
        free_renewal(self);
    return status;
}

sm_status sm_folder_open(const sm_config *config, sm_folder **out, sm_error *error)
{
    return is_wanted(config) ? open_renewal(config, out, error)
                             : sm_folder_open_directly(config, out, error);
}

void sm_folder_free(sm_folder *folder)
{
    sm_renewal *renewal = folder ? folder->renewal : NULL;
    sm_folder_close(folder);
    free_renewal(renewal);
}

bool sm_folder_is_renewing(const sm_folder *folder)
{
    return folder && folder->renewal;
}

typedef struct tally {
    uint64_t working;
    uint64_t errors;
} tally;

static tally tally_of(const sm_stats *stats)
{
    uint64_t pages = stats->shared_pages ? stats->shared_pages : stats->crawled;
    uint64_t errors = stats->shared_pages ? stats->shared_errors : stats->errors;
    return (tally){pages - SM_MIN(errors, pages), errors};
}

static sm_status count_record(void *context, sm_record *record, sm_error *error)
{
    (void)error;
    tally *counts = context;
    if (record->page.error_kind.ptr)
        counts->errors++;
    else
        counts->working++;
    return SM_OK;
}

/* A crawl that was killed has no counters, so its records are counted, up to any damage. */
static sm_status tally_stored(const sm_stored *stored, tally *out, sm_error *error)
{
    *out = tally_of(&stored->metadata.stats);
    if (stored->metadata.stats.ending != SM_END_RUNNING)
        return SM_OK;
    sm_error cause;
    sm_status status =
        sm_stored_read(stored, sm_stored_pages_file(stored), count_record, out, NULL, &cause);
    return status == SM_OK || status == SM_ERR_FORMAT ? SM_OK : sm_fail_again(&cause, error);
}

/*
 * These runs end well and yet lose most of the site: a notice in place of the start page, a server
 * that fails for most pages, and a trial with a low --max-pages.
 */
static bool loses_too_much(tally old, tally now, sm_ending ending)
{
    return now.working * MOST_SHRINKAGE < old.working ||
           (now.working * 2 < old.working &&
            (now.errors > old.errors + old.working / 2 || ending == SM_END_MAX_PAGES));
}

sm_status sm_folder_check_renewal(const sm_folder *folder, const sm_stats *stats, sm_error *error)
{
    if (!sm_folder_is_renewing(folder) || folder->renewal->config->overwrite)
        return SM_OK;
    tally old;
    tally now = tally_of(stats);
    sm_status status = tally_stored(&folder->renewal->old->stored, &old, error);
    if (status != SM_OK || !loses_too_much(old, now, stats->ending))
        return status;
    return sm_fail(error, SM_ERR_NO_SITE,
                   "only %" PRIu64 " of the pages work, and %" PRIu64 " did before: if that is "
                   "right, run again with --overwrite",
                   now.working, old.working);
}

sm_status sm_renewal_finish(sm_folder *folder, const sm_stats *stats, sm_error *error)
{
    sm_folder *old = folder->renewal->old;
    if (stats->ending == SM_END_NO_START_PAGE)
        return sm_folder_discard_next(old, error);
    if (!sm_stats_succeeded(stats))
        return SM_OK;
    /* Saved bodies are not synced one by one, and the old ones are about to go. */
    if (folder->config->save && syncfs(folder->dir_fd) != 0)
        return sm_fail_errno(error, "write", folder->config->dir);
    return sm_folder_promote(old, SM_NEXT_FOLDER, error);
}
