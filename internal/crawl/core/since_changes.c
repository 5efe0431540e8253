/* Comparing new records with old ones, which gives the counts and tests the site's claims. */
#include "base/error.h"
#include "crawl/core/since.h"
#include "page/predicates.h"
#include "store/folder/renew.h"
#include "store/index/page_lookup.h"
#include "store/record/encode.h"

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

/* Leaves out how the page was reached and fetched. Only a file is known by its size and dates. */
static void add_facts(sm_buf *out, const sm_page *page, unsigned extras)
{
    sm_page facts = *page;
    facts.extras = extras & ~(unsigned)(SM_EXTRA_SAVED | SM_EXTRA_UNCHANGED);
    facts.depth = facts.ms = facts.checked_at = facts.header_hash = 0;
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
    SM_SCOPED(sm_buf) texts = {0};
    add_facts(&texts, old, worker->crawl->info.extras);
    size_t length = texts.len;
    add_facts(&texts, page, worker->crawl->info.extras);
    sm_str both = sm_buf_str(&texts);
    worker->arena.failed |= texts.failed;
    return sm_str_equal(sm_str_take(both, length), sm_str_drop(both, length));
}

static bool says_gone(const sm_page *page)
{
    return page->status == 404 || page->status == 410;
}

bool sm_since_believes(const sm_since *since, sm_origin *origin, sm_old_record record,
                       sm_claim claim)
{
    uint8_t sample = (uint8_t)(SM_SINCE_SPOT_CHECK << claim);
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
    if (marks < SM_SINCE_SPOT_CHECK || (page->error_kind.ptr && !says_gone(page)) ||
        !sm_url_split(page->url, &url))
        return SM_OK;
    sm_origin *origin = sm_worker_origin(worker, &url);
    sm_status status = origin ? SM_OK : sm_fail_memory(error);
    for (sm_claim claim = 0; status == SM_OK && claim < SM_CLAIM_COUNT; claim++) {
        if (marks & SM_SINCE_SPOT_CHECK << claim)
            status = refute(worker, &origin->trust[claim], claim, page->url, error);
    }
    return status;
}

static sm_difference difference_of(sm_worker *worker, const sm_old_crawl *crawl, const sm_page *old,
                                   const sm_page *page)
{
    bool is_exact = crawl->is_comparable && !old->is_older;
    if (is_exact ? is_the_same(worker, old, page) : looks_the_same(old, page))
        return SM_DIFFERENCE_NONE;
    return says_gone(page) && !says_gone(old) ? SM_DIFFERENCE_DELETED : SM_DIFFERENCE_EDITED;
}

static sm_status find_change(sm_worker *worker, sm_old_record record, const sm_page *page,
                             sm_difference *out, sm_error *error)
{
    *out = SM_DIFFERENCE_NONE;
    if (page->unchanged)
        return SM_OK;
    SM_SCOPED(sm_arena) arena = {0};
    sm_page old;
    sm_status status = sm_since_read(worker, record, &arena, &old, error);
    if (status == SM_OK)
        *out = difference_of(worker, record.crawl, &old, page);
    return worker->arena.failed ? sm_fail_memory(error) : status;
}

sm_status sm_since_confirm_claims(sm_worker *worker, sm_origin *origin, const sm_page *page,
                                  sm_error *error)
{
    sm_old_record record = sm_since_find(worker->crawl->since, page->url);
    unsigned marks = record.crawl ? *sm_old_marks(record) : 0;
    sm_difference found = SM_DIFFERENCE_EDITED;
    sm_status status = marks < SM_SINCE_304_LACKED_HEADERS
                           ? SM_OK
                           : find_change(worker, record, page, &found, error);
    if (status != SM_OK || found != SM_DIFFERENCE_NONE)
        return status;
    if ((marks & SM_SINCE_304_LACKED_HEADERS) && (page->header_hash || page->x_robots_tag.len))
        origin->has_bare_304 = true;
    for (sm_claim claim = 0; claim < SM_CLAIM_COUNT; claim++) {
        if (marks & SM_SINCE_SPOT_CHECK << claim)
            sm_trust_confirm(&origin->trust[claim]);
    }
    return SM_OK;
}

sm_status sm_since_compare(sm_worker *worker, sm_page *page, sm_error *error)
{
    sm_since *since = worker->crawl->since;
    sm_old_record record = sm_since_find(since, page->url);
    sm_difference found = SM_DIFFERENCE_ADDED;
    sm_status status = record.crawl ? find_change(worker, record, page, &found, error) : SM_OK;
    since->counts[found]++;
    if (status != SM_OK || !record.crawl)
        return status;
    unsigned marks = atomic_fetch_or(sm_old_marks(record), SM_SINCE_HAS_NEW_RECORD);
    since->met += !(marks & SM_SINCE_HAS_NEW_RECORD);
    if (found != SM_DIFFERENCE_NONE)
        return refute_claims(worker, marks, page, error);
    since->bytes_saved += page->unchanged ? page->bytes : 0;
    since->requests_saved += page->checked_at != 0;
    /* Which pages are sampled or fetched again is chance, and must not show in the records. */
    page->unchanged |= marks >= SM_SINCE_SPOT_CHECK || (marks & SM_SINCE_WAS_CARRIED);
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

/* A URL that is in several old folders counts in the first. */
static uint64_t count_known(const sm_since *since)
{
    uint64_t known = 0;
    for (const sm_old_crawl *old = since->crawls; old < since->crawls + since->count; old++) {
        for (uint32_t number = sm_page_lookup_count(old->lookup); number--;) {
            const sm_old_crawl *first = since->crawls;
            while (first < old && !sm_page_lookup_shares(old->lookup, number, first->lookup))
                first++;
            known += first == old;
        }
    }
    return known;
}

void sm_since_read_stats(const sm_crawl *crawl, sm_stats *stats)
{
    const sm_since *since = crawl->since;
    bool met_all = sm_ending_is_whole(stats->ending) && stats->crawled >= stats->shared_pages;
    stats->since = (sm_changes){
        .unchanged = since->counts[SM_DIFFERENCE_NONE],
        .changed = since->counts[SM_DIFFERENCE_EDITED],
        .added = since->counts[SM_DIFFERENCE_ADDED],
        .gone =
            since->counts[SM_DIFFERENCE_DELETED] + (met_all ? count_known(since) - since->met : 0),
        .bytes_saved = since->bytes_saved,
        .requests_saved = since->requests_saved,
        .met_all = met_all,
        .is_known = since->count,
        .is_in_place = sm_folder_is_renewing(crawl->folder),
    };
}
