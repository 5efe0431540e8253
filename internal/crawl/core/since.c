#include "crawl/core/since.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "config/access_id.h"
#include "config/settings.h"
#include "parse/sitemap/date.h"
#include "store/folder/renew.h"
#include "store/index/page_lookup.h"
#include "store/read/input.h"

/* Opening */

typedef struct seed_reading {
    sm_old_crawl *old;
    sm_traps *traps;
} seed_reading;

/* A page that is carried over has no text, so the trap guard goes by what it found last time. */
static sm_status take_seed(void *context, sm_record *record, sm_error *error)
{
    (void)error;
    seed_reading *self = context;
    self->old->seed_kinds |= 1U << record->seed.kind;
    if (record->seed.kind == SM_SEED_OLD_TEXT && self->traps)
        sm_traps_restore_old_text(self->traps, record->seed.url);
    return SM_OK;
}

static sm_status read_seeds(sm_crawl *crawl, sm_old_crawl *old, const char *name, sm_error *error)
{
    sm_input input;
    sm_status status = sm_input_open(&input, name, error);
    if (status == SM_OK)
        status = sm_input_read(&input, SM_RECORD_SEED, take_seed,
                               &(seed_reading){old, crawl->traps}, &(sm_journal_end){0}, error);
    if (status == SM_OK && input.is_folder)
        old->dir_fd = open(input.stored.dir, O_PATH | O_DIRECTORY | O_CLOEXEC);
    sm_input_close(&input);
    return status;
}

static sm_status check_settings(sm_crawl *crawl, sm_old_crawl *old, const char *name,
                                sm_error *error)
{
    const sm_metadata *metadata = sm_page_lookup_metadata(old->lookup);
    if (!metadata->is_of_this_version || !metadata->settings) {
        sm_crawl_say(crawl, SM_LEVEL_NOTICE, "%s %s, so every page is fetched whole", name,
                     metadata->settings ? "was stored by another version of sitemapper"
                                        : "has no crawl.json with its settings");
        return SM_OK;
    }
    const char *other;
    sm_status status =
        sm_settings_find_other_facts(crawl->config, metadata->settings, &other, error);
    sm_access_id access;
    if (status == SM_OK)
        status = sm_access_id_of(crawl->config, &access, error);
    if (status != SM_OK)
        return status;
    old->is_comparable =
        !other && sm_access_id_matches(crawl->config, &access, metadata->access_id);
    /* No user types this setting. */
    if (other && !strcmp(other, "request-assets"))
        sm_crawl_say(crawl, SM_LEVEL_NOTICE,
                     "%s was stored by another command, so every page is fetched whole", name);
    else if (other)
        sm_crawl_say(crawl, SM_LEVEL_NOTICE,
                     "%s was crawled with another setting of --%s, so every page is fetched whole",
                     name, other);
    else if (!old->is_comparable)
        sm_crawl_say(crawl, SM_LEVEL_NOTICE,
                     "%s may have been crawled with other headers, cookies, logins or proxies, so "
                     "every page is fetched whole (if they were only renewed, see --same-login)",
                     name);
    return SM_OK;
}

/* A family that is mostly content may have lost a few URLs too. */
static void note_traps(sm_since *since, const sm_stats *stats)
{
    for (size_t i = 0; i < stats->family_count; i++) {
        const sm_family *family = &stats->families[i];
        if (family->skipped && family->new_pages < family->requests / 2)
            sm_buf_append(&since->trap_patterns, &family->pattern, sizeof family->pattern);
    }
}

/* Damaged records must not stop every later run. Other faults may mean a wrong name. */
static sm_status pass_over_damage(sm_crawl *crawl, const char *name, const sm_error *cause,
                                  sm_error *error)
{
    if (cause->status != SM_ERR_FORMAT)
        return sm_fail_again(cause, error);
    SM_SCOPED(sm_stored) stored;
    if (sm_stored_init(&stored, sm_str_of(name), NULL) != SM_OK ||
        sm_stored_load(&stored, NULL) != SM_OK || !stored.metadata.tree)
        return sm_fail_again(cause, error);
    sm_crawl_say(crawl, SM_LEVEL_WARNING, "%s; every page is fetched whole", cause->message);
    return SM_OK;
}

static sm_status open_one(sm_crawl *crawl, const char *name, sm_error *error)
{
    sm_since *since = crawl->since;
    sm_old_crawl *old = &since->crawls[since->count];
    sm_error cause;
    if (sm_page_lookup_open(name, crawl->frontier_host.scratch_dir, &old->lookup, &cause) != SM_OK)
        return pass_over_damage(crawl, name, &cause, error);
    since->count++;
    old->dir_fd = -1;
    const sm_metadata *metadata = sm_page_lookup_metadata(old->lookup);
    old->started_at = (uint32_t)sm_date_latest(sm_str_of(metadata->started_at));
    note_traps(since, &metadata->stats);

    size_t count = (size_t)sm_page_lookup_count(old->lookup) + 1;
    bool has_dates = crawl->config->trust_lastmod;
    old->marks = calloc(count, sizeof *old->marks);
    old->listed_at = has_dates ? calloc(count, sizeof *old->listed_at) : NULL;
    if (!old->marks || (has_dates && !old->listed_at) || since->trap_patterns.failed)
        return sm_fail_memory(error);
    sm_status status = check_settings(crawl, old, name, error);
    if (status != SM_OK || !old->is_comparable || read_seeds(crawl, old, name, &cause) == SM_OK)
        return status;
    old->is_comparable = false;
    return pass_over_damage(crawl, name, &cause, error);
}

/* The crawl's own folder is empty on the first run, and holds this crawl once it is replaced. */
static bool is_to_be_read(sm_crawl *crawl, const char *name)
{
    const sm_config *config = crawl->config;
    if (sm_names_own_folder(config, name))
        return sm_folder_is_renewing(crawl->folder);
    if (!config->resume || access(name, F_OK) == 0 || errno != ENOENT)
        return true;
    sm_crawl_say(crawl, SM_LEVEL_NOTICE, "%s is gone, so its pages are fetched whole", name);
    return false;
}

sm_status sm_since_open(sm_crawl *crawl, sm_error *error)
{
    sm_list names = crawl->config->since;
    if (!names.count)
        return SM_OK;
    sm_since *since = crawl->since = calloc(1, sizeof *since + names.count * sizeof(sm_old_crawl));
    if (!since)
        return sm_fail_memory(error);
    pthread_mutex_init(&since->lock, NULL);
    since->random = (uint64_t)sm_now_us();
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < names.count; i++) {
        if (is_to_be_read(crawl, names.items[i]))
            status = open_one(crawl, names.items[i], error);
    }
    return status;
}

void sm_since_free(sm_since *since)
{
    if (!since)
        return;
    for (sm_old_crawl *old = since->crawls; old < since->crawls + since->count; old++) {
        sm_page_lookup_free(old->lookup);
        if (old->dir_fd >= 0)
            close(old->dir_fd);
        free(old->marks);
        free(old->listed_at);
    }
    sm_buf_deinit(&since->trap_patterns);
    sm_families_deinit(&since->families);
    pthread_mutex_destroy(&since->lock);
    free(since);
}

/* Reading */

sm_old_record sm_since_find(const sm_since *since, sm_str url)
{
    for (size_t i = 0; i < since->count; i++) {
        uint32_t number = sm_page_lookup_find(since->crawls[i].lookup, url);
        if (number != SM_NO_RECORD)
            return (sm_old_record){(sm_old_crawl *)&since->crawls[i], number};
    }
    return (sm_old_record){0};
}

sm_status sm_since_read(sm_worker *worker, sm_old_record record, sm_arena *arena, sm_page *out,
                        sm_error *error)
{
    sm_status status =
        worker->old_reader ? SM_OK : sm_page_lookup_reader_new(&worker->old_reader, error);
    if (status != SM_OK)
        return status;
    sm_error cause;
    status = sm_page_lookup_read(record.crawl->lookup, worker->old_reader, record.number, arena,
                                 out, &cause);
    if (status != SM_ERR_FORMAT)
        return status == SM_OK ? SM_OK : sm_fail(error, status, "%s", cause.message);
    if (!atomic_exchange(&record.crawl->has_damage, true))
        sm_crawl_say(worker->crawl, SM_LEVEL_WARNING, "%s: such pages are fetched whole",
                     cause.message);
    sm_page_lookup_reader_free(worker->old_reader);
    worker->old_reader = NULL;
    *out = (sm_page){0};
    return SM_OK;
}

bool sm_since_was_trap(sm_since *since, const sm_url *url)
{
    const char *const *patterns = (const char *const *)(const void *)since->trap_patterns.data;
    if (!patterns)
        return false;
    pthread_mutex_lock(&since->lock);
    sm_str pattern = sm_families_find(&since->families, url)->pattern;
    pthread_mutex_unlock(&since->lock);
    for (size_t i = 0; i < since->trap_patterns.len / sizeof *patterns; i++) {
        if (sm_str_equal(pattern, sm_str_of(patterns[i])))
            return true;
    }
    return false;
}
