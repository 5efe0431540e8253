#include "crawl/core/since.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "config/settings.h"
#include "crawl/traps/families.h"
#include "page/verdicts.h"
#include "parse/sitemap/date.h"
#include "store/index/lookup.h"
#include "store/input.h"
#include "store/record/encode.h"
#include "store/renew.h"

typedef enum change {
    UNCHANGED,
    CHANGED,
    ADDED,
    DELETED,
    CHANGE_COUNT
} change;

struct sm_since {
    uint64_t random; /* so that each run samples other pages */
    _Atomic uint64_t counts[CHANGE_COUNT];
    _Atomic uint64_t met; /* of the old records */
    _Atomic uint64_t bytes_saved;
    _Atomic uint64_t requests_saved;

    sm_buf trap_patterns; /* of const char * */
    pthread_mutex_t lock; /* guards `families` */
    sm_families families;

    size_t count;
    sm_old_crawl crawls[];
};

static const struct {
    sm_seed_kind seed;
    const char *fault;
    const char *remedy;
} claims[SM_CLAIM_COUNT] = {
    [SM_CLAIM_NOT_MODIFIED] = {SM_SEED_FALSE_304, "the server answered 304 Not Modified",
                               "fetching the site's other pages whole"},
    [SM_CLAIM_LASTMOD] = {SM_SEED_FALSE_LASTMOD, "its lastmod in the sitemap is older",
                          "no longer trusting the site's dates"},
};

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
    const sm_manifest *manifest = sm_lookup_manifest(old->lookup);
    if (!manifest->is_of_this_version || !manifest->settings) {
        sm_crawl_say(crawl, SM_LEVEL_NOTICE, "%s %s, so every page is fetched whole", name,
                     manifest->settings ? "was stored by another version of sitemapper"
                                        : "has no crawl.json with its settings");
        return SM_OK;
    }
    const char *other;
    sm_status status =
        sm_settings_find_other_facts(crawl->config, manifest->settings, &other, error);
    old->is_comparable = status == SM_OK && !other;
    if (status == SM_OK && other)
        sm_crawl_say(crawl, SM_LEVEL_NOTICE,
                     "%s was crawled with another setting of --%s, so every page is fetched whole",
                     name, other);
    return status;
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

static sm_status open_one(sm_crawl *crawl, const char *name, sm_error *error)
{
    sm_since *since = crawl->since;
    sm_old_crawl *old = &since->crawls[since->count++];
    old->dir_fd = -1;
    sm_status status = sm_lookup_open(name, crawl->frontier_host.scratch_dir, &old->lookup, error);
    if (status != SM_OK)
        return status;
    const sm_manifest *manifest = sm_lookup_manifest(old->lookup);
    old->started_at = (uint32_t)sm_date_latest(sm_str_of(manifest->started_at));
    note_traps(since, &manifest->stats);

    size_t count = (size_t)sm_lookup_count(old->lookup) + 1;
    bool has_dates = crawl->config->trust_lastmod;
    old->marks = calloc(count, sizeof *old->marks);
    old->listed_at = has_dates ? calloc(count, sizeof *old->listed_at) : NULL;
    if (!old->marks || (has_dates && !old->listed_at) || since->trap_patterns.failed)
        return sm_fail_memory(error);
    status = check_settings(crawl, old, name, error);
    return status == SM_OK && old->is_comparable ? read_seeds(crawl, old, name, error) : status;
}

/* The crawl's own folder is empty in the first week, and holds this very crawl once it is replaced.
 */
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
        sm_lookup_free(old->lookup);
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
        uint32_t number = sm_lookup_find(since->crawls[i].lookup, url);
        if (number != SM_NO_RECORD)
            return (sm_old_record){(sm_old_crawl *)&since->crawls[i], number};
    }
    return (sm_old_record){0};
}

sm_status sm_since_read(sm_worker *worker, sm_old_record record, sm_old_use use, bool with_links,
                        sm_page *out, sm_error *error)
{
    const sm_since *since = worker->crawl->since;
    if (!worker->old_readers)
        worker->old_readers = calloc(since->count * SM_OLD_USE_COUNT, sizeof(sm_lookup_reader *));
    if (!worker->old_readers)
        return sm_fail_memory(error);
    sm_lookup_reader **reader =
        &worker->old_readers[(record.crawl - since->crawls) * SM_OLD_USE_COUNT + use];
    sm_status status = *reader ? SM_OK : sm_lookup_reader_new(record.crawl->lookup, reader, error);
    return status == SM_OK ? sm_lookup_read(*reader, record.number, with_links, out, error)
                           : status;
}

void sm_since_free_readers(sm_worker *worker)
{
    for (size_t i = 0; worker->old_readers && i < worker->crawl->since->count * SM_OLD_USE_COUNT;
         i++)
        sm_lookup_reader_free(worker->old_readers[i]);
    free(worker->old_readers);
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

/* Comparing */

/* Leaves out how the page was reached and fetched. Only a file is known by its size and dates. */
static void add_facts(sm_buf *out, const sm_page *page, unsigned extras)
{
    sm_page facts = *page;
    facts.extras = extras & ~(unsigned)(SM_EXTRA_SAVED | SM_EXTRA_UNCHANGED);
    facts.depth = facts.ms = facts.checked_at = 0;
    facts.found_on = facts.error_message = SM_ABSENT;
    if (!sm_page_works(page) || page->content_hash.ptr || page->modified_now) {
        facts.bytes = 0;
        facts.etag = facts.last_modified = SM_ABSENT;
    }
    facts.modified_now = facts.indexable = false;
    sm_record_add(out, &facts);
}

/* By what no setting bears on. */
static bool looks_the_same(const sm_page *old, const sm_page *page)
{
    return old->status == page->status && sm_str_equal(old->title, page->title) &&
           (old->is_older ? old->bytes == page->bytes
                          : sm_str_equal(old->content_hash, page->content_hash));
}

static bool is_the_same(sm_worker *worker, const sm_page *old, const sm_page *page)
{
    sm_buf texts = {0};
    add_facts(&texts, old, worker->crawl->info.extras);
    size_t length = texts.len;
    add_facts(&texts, page, worker->crawl->info.extras);
    sm_str both = sm_buf_str(&texts);
    bool is_same = sm_str_equal(sm_str_take(both, length), sm_str_drop(both, length));
    worker->arena.failed |= texts.failed;
    sm_buf_deinit(&texts);
    return is_same;
}

static bool says_gone(const sm_page *page)
{
    return page->status == 404 || page->status == 410;
}

bool sm_since_believes(const sm_since *since, sm_origin *origin, sm_old_record record,
                       sm_claim claim)
{
    uint8_t sample = (uint8_t)(SM_OLD_FIRST_SAMPLE << claim);
    uint64_t random = sm_hash_pair(since->random + claim, record.number);
    if (!(*sm_old_marks(record) & sample) && sm_trust_believes(&origin->trust[claim], random))
        return true;
    *sm_old_marks(record) |= sample;
    return false;
}

static sm_status refute(sm_worker *worker, sm_trust *trust, sm_claim claim, sm_str url,
                        sm_error *error)
{
    sm_crawl *crawl = worker->crawl;
    if (!sm_trust_refute(trust))
        return SM_OK;
    sm_crawl_say(crawl, SM_LEVEL_WARNING, "%.*s has changed, although %s: %s", SM_STR_ARG(url),
                 claims[claim].fault, claims[claim].remedy);
    if (!trust->believed && !crawl->counters.resumed)
        return SM_OK;
    crawl->left_stale = true;
    sm_seed seed = {.kind = claims[claim].seed, .url = url};
    return sm_outlet_seed(&worker->outlet, &seed, error);
}

/* A failure that may pass says nothing about a claim. */
static sm_status refute_claims(sm_worker *worker, unsigned marks, const sm_page *page,
                               sm_error *error)
{
    sm_url url;
    if (marks < SM_OLD_FIRST_SAMPLE || (page->error_kind.ptr && !says_gone(page)) ||
        !sm_url_split(page->url, &url))
        return SM_OK;
    sm_origin *origin = sm_worker_origin(worker, &url);
    sm_status status = origin ? SM_OK : sm_fail_memory(error);
    for (sm_claim claim = 0; status == SM_OK && claim < SM_CLAIM_COUNT; claim++) {
        if (marks & SM_OLD_FIRST_SAMPLE << claim)
            status = refute(worker, &origin->trust[claim], claim, page->url, error);
    }
    return status;
}

static sm_status find_change(sm_worker *worker, sm_old_record record, const sm_page *page,
                             change *out, sm_error *error)
{
    *out = UNCHANGED;
    if (page->unchanged)
        return SM_OK;
    sm_page old;
    sm_status status = sm_since_read(worker, record, SM_OLD_TO_COMPARE, true, &old, error);
    if (status != SM_OK)
        return status;
    bool is_exact = record.crawl->is_comparable && !old.is_older;
    if (is_exact ? !is_the_same(worker, &old, page) : !looks_the_same(&old, page))
        *out = says_gone(page) && !says_gone(&old) ? DELETED : CHANGED;
    return worker->arena.failed ? sm_fail_memory(error) : SM_OK;
}

sm_status sm_since_examine(sm_worker *worker, sm_origin *origin, const sm_page *page,
                           sm_error *error)
{
    sm_old_record record = sm_since_find(worker->crawl->since, page->url);
    unsigned marks = record.crawl ? *sm_old_marks(record) : 0;
    change found = CHANGED;
    sm_status status =
        marks < SM_OLD_LACKED_HEADER ? SM_OK : find_change(worker, record, page, &found, error);
    if (status != SM_OK || found != UNCHANGED)
        return status;
    if (marks & SM_OLD_LACKED_HEADER)
        origin->has_bare_304 = true;
    for (sm_claim claim = 0; claim < SM_CLAIM_COUNT; claim++) {
        if (marks & SM_OLD_FIRST_SAMPLE << claim)
            sm_trust_confirm(&origin->trust[claim]);
    }
    return SM_OK;
}

sm_status sm_since_compare(sm_worker *worker, sm_page *page, sm_error *error)
{
    sm_since *since = worker->crawl->since;
    sm_old_record record = sm_since_find(since, page->url);
    change found = ADDED;
    sm_status status = record.crawl ? find_change(worker, record, page, &found, error) : SM_OK;
    since->counts[found]++;
    if (status != SM_OK || !record.crawl)
        return status;
    unsigned marks = atomic_fetch_or(sm_old_marks(record), SM_OLD_MET);
    since->met += !(marks & SM_OLD_MET);
    if (found != UNCHANGED)
        return refute_claims(worker, marks, page, error);
    since->bytes_saved += page->unchanged ? page->bytes : 0;
    since->requests_saved += page->checked_at != 0;
    /* Which pages are samples is chance, and must not show in the records. */
    page->unchanged |= marks >= SM_OLD_FIRST_SAMPLE;
    return SM_OK;
}

sm_status sm_since_restore_distrust(sm_worker *worker, const sm_seed *seed, const sm_url *url,
                                    sm_error *error)
{
    sm_origin *origin = sm_worker_origin(worker, url);
    if (!origin)
        return sm_fail_memory(error);
    bool is_304 = seed->kind == SM_SEED_FALSE_304;
    sm_trust_refute(&origin->trust[is_304 ? SM_CLAIM_NOT_MODIFIED : SM_CLAIM_LASTMOD]);
    /* Any other crawl has dropped the records in doubt. */
    if (sm_crawl_is_shared(worker->crawl))
        worker->crawl->left_stale = true;
    return SM_OK;
}

void sm_since_read_stats(const sm_crawl *crawl, sm_stats *stats)
{
    const sm_since *since = crawl->since;
    uint64_t known = 0;
    for (size_t i = 0; i < since->count; i++)
        known += sm_lookup_count(since->crawls[i].lookup);
    bool met_all = sm_ending_is_whole(stats->ending) && !sm_crawl_is_shared(crawl);
    stats->since = (sm_changes){
        .unchanged = since->counts[UNCHANGED],
        .changed = since->counts[CHANGED],
        .added = since->counts[ADDED],
        .gone = since->counts[DELETED] + (met_all ? known - since->met : 0),
        .bytes_saved = since->bytes_saved,
        .requests_saved = since->requests_saved,
        .is_known = since->count,
        .is_in_place = sm_folder_is_renewing(crawl->folder),
    };
}
