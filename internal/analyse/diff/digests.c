#include "analyse/diff/digests.h"

#include "analyse/diff/kinds.h"
#include "base/error.h"
#include "base/hash.h"

/* Raise it with any change to what a snapshot holds, or to how that is found. */
enum {
    FORMAT = 1
};

/* The lowest bits of a digest. */
enum {
    IS_RECORDED = 1,
    IS_OLDER = 2,      /* and works */
    DECIDES_LINKS = 4, /* it fails, redirects or is a redirect's target */
    FLAG_BITS = 3,
};

/* Of a hash table. URLs whose hashes collide share one, and a change to either shows in it. */
typedef struct slot {
    uint64_t url; /* 0 if empty */
    uint64_t digest;
} slot;

typedef struct totals {
    sm_stats stats;
    uint32_t url_count;
    bool has_more_origins;
    bool has_read_sitemaps;
    bool is_audit;
} totals;

static const totals *totals_of(const sm_digests *self)
{
    return (const totals *)(const void *)self->totals.data;
}

static uint64_t hash_url(sm_str url)
{
    return sm_hash(url) | 1;
}

/* The slot that has the URL, or the empty one where it belongs. */
static slot *probe(const sm_digests *self, uint64_t url)
{
    slot *slots = (slot *)(void *)self->slots.data;
    size_t count = self->slots.len / sizeof *slots;
    size_t at = (url >> 1) % count;
    while (slots[at].url && slots[at].url != url)
        at = at + 1 < count ? at + 1 : 0;
    return &slots[at];
}

static uint64_t add_text(uint64_t digest, const sm_interner *texts, uint32_t id)
{
    return sm_hash_pair(digest, id == SM_NOT_INTERNED ? 0 : sm_hash(sm_interner_text(texts, id)));
}

static uint64_t digest_of(const sm_snapshot *snapshot, const sm_snapshot_page *page)
{
    const sm_interner *texts = snapshot->texts;
    const uint16_t facts[] = {page->status, page->is_older, page->is_forbidden, page->is_in_trap};
    uint64_t digest = sm_hash((sm_str){(const char *)facts, sizeof facts});
    digest = add_text(digest, texts, page->error_kind);
    for (size_t kind = 0; kind < SM_CHANGE_KIND_COUNT; kind++) {
        bool is_url = sm_change_kinds[kind].value == SM_DIFF_URL;
        digest = add_text(digest, is_url ? &snapshot->urls->urls : texts, page->values[kind]);
    }
    for (size_t i = 0; i < page->rule_count; i++) {
        sm_snapshot_rule rule = sm_snapshot_rules(snapshot, page)[i];
        digest = add_text(add_text(digest, texts, rule.name), texts, rule.values);
    }
    return digest;
}

/* Sums do not depend on the order of their terms. */
static void add(sm_digests *self, uint32_t url, uint64_t term, unsigned flags)
{
    uint64_t hash = hash_url(sm_url_table_url(self->snapshot->urls, url));
    slot *found = probe(self, hash);
    *found = (slot){hash, (found->digest + (term << FLAG_BITS)) | flags};
}

static void add_page(sm_digests *self, uint32_t url, const sm_snapshot_page *page)
{
    uint32_t target = page->values[SM_CHANGE_REDIRECT];
    unsigned flags = (page->recorded ? IS_RECORDED : 0) |
                     (page->is_older && sm_snapshot_page_works(page) ? IS_OLDER : 0) |
                     (target != SM_NO_URL || sm_snapshot_page_failed(page) ? DECIDES_LINKS : 0);
    add(self, url, digest_of(self->snapshot, page), flags);
    if (target != SM_NO_URL && sm_snapshot_find(self->snapshot, target)->recorded)
        add(self, target, 0, DECIDES_LINKS);
}

static sm_status build(void *context, const char *scratch_dir, sm_error *error)
{
    (void)scratch_dir;
    sm_digests *self = context;
    sm_snapshot *snapshot = self->snapshot;
    sm_status status = sm_snapshot_load(snapshot, self->replayer, NULL, NULL, error);
    if (status != SM_OK)
        return status;
    self->is_loaded = true;
    totals saved = {snapshot->stats, 0, snapshot->has_more_origins, snapshot->has_read_sitemaps,
                    snapshot->is_audit};
    uint32_t count = sm_url_table_count(snapshot->urls);
    for (uint32_t url = 0; url < count; url++)
        saved.url_count += sm_snapshot_page_is_known(sm_snapshot_find(snapshot, url));
    sm_buf_append(&self->totals, &saved, sizeof saved);
    size_t slot_count = (size_t)saved.url_count * 4 / 3 + 1;
    if (self->totals.failed || !sm_buf_fill(&self->slots, 0, slot_count * sizeof(slot)))
        return sm_fail_memory(error);

    for (uint32_t url = 0; url < count; url++) {
        if (sm_snapshot_page_is_known(sm_snapshot_find(snapshot, url)))
            add_page(self, url, sm_snapshot_find(snapshot, url));
    }
    const sm_snapshot_link *links = (const sm_snapshot_link *)(const void *)snapshot->broken.data;
    for (size_t i = 0; i < snapshot->broken.len / sizeof *links; i++)
        add(self, links[i].from, sm_hash(sm_url_table_url(snapshot->urls, links[i].to)), 0);
    return SM_OK;
}

static sm_status open_crawl(void *context, sm_error *error)
{
    sm_digests *self = context;
    return sm_replayer_new(self->crawl, self->progress, &self->replayer, error);
}

sm_status sm_digests_open(sm_digests *digests, sm_error *error)
{
    sm_snapshot *snapshot = digests->snapshot;
    sm_index_part part = {
        .name = "digests",
        .format = sm_hash_pair(sm_hash_pair(FORMAT, sizeof(totals)), SM_CHANGE_KIND_COUNT),
        .arrays = {&digests->totals, &digests->slots, &snapshot->origin},
        .open = open_crawl,
        .build = build,
        .context = digests,
    };
    sm_status status = sm_index_open(&digests->index, digests->crawl, &part, error);
    if (status != SM_OK)
        return status;
    const totals *saved = totals_of(digests);
    snapshot->stats = saved->stats;
    snapshot->has_more_origins = saved->has_more_origins;
    snapshot->has_read_sitemaps = saved->has_read_sitemaps;
    snapshot->is_audit = saved->is_audit;
    return SM_OK;
}

void sm_digests_deinit(sm_digests *digests)
{
    sm_replayer_free(digests->replayer);
    sm_buf_deinit(&digests->totals);
    sm_buf_deinit(&digests->slots);
    sm_index_deinit(&digests->index);
}

static bool has(const sm_digests *self, const slot *wanted)
{
    return wanted->url && memcmp(probe(self, wanted->url), wanted, sizeof *wanted) == 0;
}

sm_overlap sm_digests_overlap(const sm_digests *a, const sm_digests *b)
{
    const slot *slots = (const slot *)(const void *)a->slots.data;
    uint64_t flags = 0;
    uint32_t count = 0;
    for (size_t i = 0; i < a->slots.len / sizeof *slots; i++) {
        if (has(b, &slots[i])) {
            flags |= slots[i].digest;
            count++;
        }
    }
    return (sm_overlap){
        .is_whole = count == totals_of(a)->url_count && count == totals_of(b)->url_count,
        .has_page = flags & IS_RECORDED,
        .has_older_page = flags & IS_OLDER,
    };
}

bool sm_digests_agree(const sm_digests *a, const sm_digests *b, sm_str url)
{
    return has(b, probe(a, hash_url(url)));
}

static bool is_wanted(void *context, sm_str url)
{
    const sm_digests *const *both = context;
    const slot *own = probe(both[0], hash_url(url));
    return (own->digest & DECIDES_LINKS) || !has(both[1], own);
}

sm_status sm_digests_load_pages(sm_digests *digests, const sm_digests *other, sm_error *error)
{
    const sm_digests *both[] = {digests, other};
    if (digests->is_loaded)
        return SM_OK;
    sm_status status = sm_snapshot_load(digests->snapshot, digests->replayer,
                                        other ? is_wanted : NULL, both, error);
    digests->snapshot->stats = totals_of(digests)->stats;
    return status;
}
