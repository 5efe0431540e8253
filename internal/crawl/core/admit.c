#include "crawl/core/admit.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/error.h"
#include "base/id.h"
#include "config/private.h"
#include "crawl/core/peers.h"
#include "page/link_list.h"
#include "page/related.h"

/*
 * Most links lead to URLs met a moment ago. A direct-mapped table of their hashes, shared by all
 * threads with no lock, spares those the MD5 and the frontier. It may forget, which costs time; it
 * errs only if two URLs agree in all 64 bits.
 */
enum {
    RECENT_SLOTS = 1 << 18
};

/* It is one huge page, where the system grants that: every link reads it at random. */
_Atomic uint64_t *sm_admit_recent_new(void)
{
    size_t size = RECENT_SLOTS * sizeof(_Atomic uint64_t);
    void *table = aligned_alloc(size, size);
    if (!table)
        return NULL;
    madvise(table, size, MADV_HUGEPAGE);
    return memset(table, 0, size);
}

static bool was_met(const sm_crawl *crawl, uint64_t hash)
{
    return atomic_load_explicit(&crawl->recent[hash % RECENT_SLOTS], memory_order_relaxed) == hash;
}

static void set_met(sm_crawl *crawl, uint64_t hash)
{
    atomic_store_explicit(&crawl->recent[hash % RECENT_SLOTS], hash, memory_order_relaxed);
}

sm_id sm_admit_id(sm_str url, sm_entry_kind kind)
{
    sm_id id = sm_id_of(url);
    for (size_t i = 0; kind == SM_ENTRY_SITEMAP && i < sizeof id.bytes; i++)
        id.bytes[i] ^= 0xFF;
    return id;
}

/* What a folder leaves of its site is treated as another site. */
static void apply_mounts(const sm_crawl *crawl, sm_entry *entry)
{
    sm_url url;
    if (entry->kind == SM_ENTRY_SITEMAP || !sm_url_split(entry->url, &url))
        return;
    if (sm_mounts_find(&crawl->mounts, &url)) {
        entry->kind = SM_ENTRY_MOUNTED;
    } else if (sm_mounts_leave_out(&crawl->mounts, &url)) {
        entry->kind = SM_ENTRY_FOREIGN;
        entry->skip = sm_private(crawl->config)->request_external ? entry->skip : SM_SKIP_FILTER;
    }
}

bool sm_admit_apply_filter(const sm_crawl *crawl, const sm_page *from, sm_entry *entry)
{
    if (crawl->link_filter.adjust_entry)
        crawl->link_filter.adjust_entry(crawl->link_filter.self, from, entry);
    return entry->kind != SM_ENTRY_FOREIGN || sm_private(crawl->config)->request_external;
}

void sm_admit(sm_worker *worker, const sm_entry *entry)
{
    sm_entry *admitted = sm_buf_push(&worker->admitted, sizeof *admitted);
    if (!admitted)
        return;
    *admitted = *entry;
    if (worker->crawl->mounts.count)
        apply_mounts(worker->crawl, admitted);
    admitted->id = sm_admit_id(entry->url, entry->kind);
}

static bool kind_for(const sm_crawl *crawl, sm_link_type type, uint8_t *kind)
{
    bool external = type == SM_LINK_EXTERNAL || type == SM_LINK_EXTERNAL_FILE;
    if (type == SM_LINK_INTERNAL)
        *kind = SM_ENTRY_PAGE;
    else if (type == SM_LINK_INTERNAL_FILE)
        *kind = SM_ENTRY_FILE;
    else if (external &&
             (sm_private(crawl->config)->request_external || crawl->link_filter.adjust_entry))
        *kind = SM_ENTRY_FOREIGN;
    else
        return false;
    return true;
}

/*
 * A URL that is passed over counts as met apart, since another page may still lead there. So does a
 * doubtful one, in the same slot, since a new page may still end the doubt.
 */
static void admit_unmet(sm_worker *worker, const sm_entry *entry, uint64_t hash)
{
    uint64_t doubtful = hash ^ UINT64_C(1) << 63;
    uint64_t key = entry->skip != SM_SKIP_NONE        ? ~hash
                   : entry->flags & SM_ENTRY_DOUBTFUL ? doubtful
                                                      : hash;
    if (was_met(worker->crawl, key) || was_met(worker->crawl, hash))
        return;
    if (key == hash && was_met(worker->crawl, doubtful))
        sm_traps_end_doubt(worker->crawl->traps, entry->url);
    set_met(worker->crawl, key);
    sm_admit(worker, entry);
}

static void admit_link(sm_worker *worker, const sm_page *page, const sm_link *link, uint64_t hash,
                       bool is_doubtful)
{
    const sm_config *config = worker->crawl->config;
    sm_entry entry = {.url = link->url, .found_on = page->url, .depth = page->depth + 1};
    if (!kind_for(worker->crawl, link->type, &entry.kind))
        return;
    bool too_deep = config->depth != SM_UNLIMITED && entry.depth > config->depth;
    if (!link->follow)
        entry.skip = SM_SKIP_FILTER;
    else if (too_deep && entry.kind != SM_ENTRY_FOREIGN)
        entry.skip = SM_SKIP_DEPTH;
    entry.flags |= is_doubtful ? SM_ENTRY_DOUBTFUL : 0;
    entry.flags |= sm_rel_is_nofollow(link->rel) ? SM_ENTRY_NOFOLLOW : 0;
    if (sm_admit_apply_filter(worker->crawl, page, &entry))
        admit_unmet(worker, &entry, hash);
}

static void admit_asset(sm_worker *worker, const sm_page *page, sm_str asset, sm_resource expects)
{
    uint64_t hash = sm_hash(asset);
    sm_url url;
    if (was_met(worker->crawl, hash) || !sm_url_split(asset, &url))
        return;
    sm_entry entry = {
        .url = asset, .found_on = page->url, .depth = page->depth + 1, .expects = expects};
    entry.kind = sm_scope_is_internal(worker->scope, &url) ? SM_ENTRY_FILE : SM_ENTRY_FOREIGN;
    /* An audit records no kinds of asset, but a page in place of any must not count as a page. */
    if (worker->crawl->config->audit && !expects && entry.kind == SM_ENTRY_FILE)
        entry.expects = SM_RESOURCE_MEDIA;
    if (entry.kind == SM_ENTRY_FILE || sm_private(worker->crawl->config)->request_external)
        admit_unmet(worker, &entry, hash);
}

/* The assets are in the order of their references, where the page has those. */
static void admit_assets(sm_worker *worker, const sm_page *page)
{
    for (size_t i = 0, place = 0; i < page->asset_count; i++) {
        while (place < page->reference_count &&
               !sm_str_equal(page->references[place].url, page->assets[i]))
            place++;
        admit_asset(worker, page, page->assets[i],
                    place < page->reference_count ? page->references[place].expects
                                                  : SM_RESOURCE_ANY);
    }
}

static const uint64_t *hash_links(sm_worker *worker, const sm_page *page)
{
    uint64_t *hashes =
        (uint64_t *)sm_buf_reserve(&worker->link_hashes, page->link_count * sizeof *hashes);
    worker->admitted.failed |= !hashes;
    for (size_t i = 0; hashes && i < page->link_count; i++)
        hashes[i] = sm_hash(page->links[i].url);
    return hashes;
}

static void admit_links(sm_worker *worker, const sm_page *page, const uint64_t *hashes,
                        bool is_doubtful)
{
    const sm_crawl *crawl = worker->crawl;
    if (sm_private(crawl->config)->starts_only) {
        if (page->refresh.ptr) /* which counts as a redirect */
            admit_asset(worker, page, page->refresh, SM_RESOURCE_ANY);
        return;
    }
    if (!hashes && !(hashes = hash_links(worker, page)))
        return;
    for (size_t i = 0; i < page->link_count; i++)
        __builtin_prefetch(&crawl->recent[hashes[i] % RECENT_SLOTS]);
    for (size_t i = 0; i < page->link_count; i++) {
        if (!was_met(crawl, hashes[i]))
            admit_link(worker, page, &page->links[i], hashes[i], is_doubtful);
    }
    sm_link link;
    for (size_t i = 0; sm_page_next_related(page, crawl->config, worker->scope, &i, &link);)
        admit_link(worker, page, &link, sm_hash(link.url), is_doubtful);
    if (sm_private(crawl->config)->request_assets)
        admit_assets(worker, page);
}

sm_status sm_admit_visit(sm_worker *worker, const sm_link_source *visit, bool is_doubtful,
                         sm_error *error)
{
    const sm_link_filter *filter = &worker->crawl->link_filter;
    if (!filter->visit)
        return SM_OK;
    SM_SCOPED(sm_buf) follow = {0};
    sm_status status = filter->visit(filter->self, visit, &follow, error);
    if (status == SM_OK && follow.failed)
        status = sm_fail_memory(error);
    const sm_page *pages = (const sm_page *)(const void *)follow.data;
    for (size_t i = 0; status == SM_OK && i < follow.len / sizeof *pages; i++)
        admit_links(worker, &pages[i], NULL, is_doubtful);
    return status;
}

sm_status sm_admit_page(sm_worker *worker, const sm_link_source *source, const uint64_t *hashes,
                        bool is_doubtful, sm_error *error)
{
    if (!worker->crawl->link_filter.visit)
        admit_links(worker, source->page, hashes, is_doubtful);
    return sm_admit_visit(worker, source, is_doubtful, error);
}

bool sm_admit_listed(sm_worker *worker, const sm_url *url, sm_str sitemap)
{
    sm_entry entry = {.url = url->text, .found_on = sitemap, .flags = SM_ENTRY_SHORTCUT};
    sm_link_type type = sm_scope_link_type(worker->scope, url);
    if (!kind_for(worker->crawl, type, &entry.kind) || entry.kind == SM_ENTRY_FOREIGN)
        return false;
    sm_admit_apply_filter(worker->crawl, NULL, &entry);
    sm_admit(worker, &entry);
    if (worker->crawl->traps)
        sm_traps_note_listed(worker->crawl->traps, url, sm_worker_trap_news(worker));
    return true;
}

bool sm_admit_plan_redirect(sm_worker *worker, const sm_page *page, bool from_start,
                            sm_entry *entry)
{
    sm_url url;
    if (page->error_kind.ptr || !page->redirect.ptr || !sm_url_split(page->redirect, &url))
        return false;
    *entry = (sm_entry){
        .url = page->redirect,
        .found_on = page->url,
        .depth = page->depth,
        .flags = SM_ENTRY_SHORTCUT | (from_start ? SM_ENTRY_START : 0),
    };
    if (!from_start &&
        !kind_for(worker->crawl, sm_scope_link_type(worker->scope, &url), &entry->kind))
        return false;
    return sm_admit_apply_filter(worker->crawl, NULL, entry);
}

sm_status sm_admit_send(sm_worker *worker, sm_error *error)
{
    sm_frontier frontier = worker->crawl->frontier;
    const sm_entry *entries = (const sm_entry *)(const void *)worker->admitted.data;
    size_t count = worker->admitted.len / sizeof *entries;
    if (worker->admitted.failed || worker->trap_news.failed)
        return sm_fail_memory(error);
    sm_str news = sm_buf_str(&worker->trap_news);
    sm_status status = news.len ? sm_peers_tell(worker->crawl, SM_NEWS_YIELD, news, error) : SM_OK;
    sm_buf_reset(&worker->trap_news);
    sm_buf_reset(&worker->admitted);
    return count && status == SM_OK ? frontier.ops->add(frontier.self, entries, count, error)
                                    : status;
}
