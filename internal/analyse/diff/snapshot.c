#include "analyse/diff/snapshot.h"

#include <stdlib.h>

#include "analyse/diff/kinds.h"
#include "analyse/graph/targets.h"
#include "base/error.h"
#include "base/file.h"
#include "page/directives.h"
#include "page/predicates.h"
#include "parse/url/url.h"
#include "sitemapper/store.h"
#include "store/index/index.h"
#include "store/record/schema.h"

#define LISTED "listed"

/* A page with links. */
typedef struct source {
    uint32_t url;
    uint32_t target_count;
    size_t target_offset;
} source;

/* Which links are broken shows only at the end, so until then all are kept. */
typedef struct loader {
    sm_snapshot *snapshot;
    sm_url_filter *wants;
    void *context;
    sm_buf sources;                               /* source */
    sm_buf targets;                               /* packed */
    sm_buf link_urls;                             /* sm_str: the targets of the page being added */
    sm_buf link_ids;                              /* uint32_t: the same, numbered */
    sm_buf text;                                  /* the value being made */
    const sm_field *fields[SM_CHANGE_KIND_COUNT]; /* for values that the record has as they are */
} loader;

sm_snapshot_row sm_snapshot_blank_row(void)
{
    sm_snapshot_page page = {.error_kind = SM_NOT_INTERNED};
    for (size_t kind = 0; kind < SM_CHANGE_KIND_COUNT; kind++)
        page.values[kind] = SM_NOT_INTERNED;
    return (sm_snapshot_row){{page, page}};
}

void sm_snapshot_deinit(sm_snapshot *snapshot)
{
    sm_buf_deinit(&snapshot->broken);
    sm_buf_deinit(&snapshot->rules);
    sm_buf_deinit(&snapshot->origin);
}

sm_snapshot_page *sm_snapshot_find(const sm_snapshot *snapshot, uint32_t url)
{
    return &((sm_snapshot_row *)sm_url_table_row(snapshot->urls, url))->pages[snapshot->side];
}

const sm_snapshot_page *sm_snapshot_follow(const sm_snapshot *snapshot, uint32_t url)
{
    const sm_snapshot_page *page = sm_snapshot_find(snapshot, url);
    for (int hops = 0; hops <= SM_MAX_REDIRECT_HOPS; hops++) {
        if (page->values[SM_CHANGE_REDIRECT] == SM_NO_URL || sm_snapshot_page_failed(page))
            break;
        page = sm_snapshot_find(snapshot, page->values[SM_CHANGE_REDIRECT]);
    }
    return page;
}

/* Numbers the text that has been made, and starts another. */
static uint32_t take_text(loader *self)
{
    sm_str text = self->text.len ? sm_buf_str(&self->text) : SM_ABSENT;
    self->text.len = 0;
    return sm_interner_add(self->snapshot->texts, text);
}

static uint32_t state(sm_snapshot *snapshot, const char *words)
{
    return sm_interner_add(snapshot->texts, sm_str_of(words));
}

static uint32_t indexability(loader *self, const sm_page *page)
{
    const char *text = "noindex";
    if (page->indexable)
        text = SM_INDEXABLE;
    else if (page->status != 200 || !sm_page_is_readable(page))
        text = "no HTML page";
    else if (sm_page_is_noindex(page, NULL))
        text = "noindex";
    else if (page->canonical.len && !sm_str_equal(page->canonical, page->url))
        text = "another URL is canonical";
    else if (page->refresh.len && !sm_str_equal(page->refresh, page->url))
        text = "refreshes to another URL";
    return state(self->snapshot, text);
}

static uint32_t robots(loader *self, const sm_page *page)
{
    sm_buf_add(&self->text, page->meta_robots);
    if (page->meta_robots.len && page->x_robots_tag.len)
        sm_buf_add_text(&self->text, SM_DIRECTIVE_SEPARATOR);
    sm_buf_add(&self->text, page->x_robots_tag);
    return take_text(self);
}

/* Release 0.1 read neither refreshes nor the robots tags for a search engine. */
static sm_page as_older(const sm_page *page)
{
    sm_page older = *page;
    older.refresh = SM_ABSENT;
    sm_str tags = page->meta_robots;
    sm_str agent = SM_STR(SM_SEARCH_AGENT ":");
    const char *newer = tags.len ? memmem(tags.ptr, tags.len, agent.ptr, agent.len) : NULL;
    if (newer) {
        size_t len = (size_t)(newer - tags.ptr);
        older.meta_robots.len = len - SM_MIN(len, strlen(SM_DIRECTIVE_SEPARATOR));
    }
    older.indexable = page->indexable || sm_page_is_indexable(&older, NULL);
    return older;
}

static int compare_hreflangs(const void *first, const void *second)
{
    const sm_hreflang *a = first;
    const sm_hreflang *b = second;
    int order = sm_str_compare(a->lang, b->lang);
    return order ? order : sm_str_compare(a->url, b->url);
}

/* Sorted, as their order in the page means nothing. */
static uint32_t hreflangs(loader *self, const sm_page *page)
{
    SM_SCOPED(sm_buf) copy = {0};
    sm_buf_append(&copy, page->hreflangs, page->hreflang_count * sizeof *page->hreflangs);
    sm_hreflang *sorted = (sm_hreflang *)(void *)copy.data;
    if (copy.len)
        qsort(sorted, page->hreflang_count, sizeof *sorted, compare_hreflangs);
    for (size_t i = 0; i < copy.len / sizeof *sorted; i++) {
        sm_buf_add(&self->text, sorted[i].lang);
        sm_buf_add_char(&self->text, ' ');
        sm_buf_add(&self->text, sorted[i].url);
        sm_buf_add_char(&self->text, '\0');
    }
    self->text.failed |= copy.failed;
    return take_text(self);
}

static void keep_rules(loader *self, const sm_page *page)
{
    for (size_t i = 0; i < page->extracted_count; i++) {
        const sm_extracted *found = &page->extracted[i];
        for (size_t j = 0; j < found->value_count; j++) {
            sm_buf_add(&self->text, found->values[j]);
            sm_buf_add_char(&self->text, '\0');
        }
        sm_snapshot_rule rule = {sm_interner_add(self->snapshot->texts, found->name),
                                 take_text(self)};
        sm_buf_append(&self->snapshot->rules, &rule, sizeof rule);
    }
}

static void record(loader *self, uint32_t url, const sm_page *page)
{
    sm_snapshot *snapshot = self->snapshot;
    sm_page older = as_older(page);
    sm_snapshot_page kept = {
        .older_indexability = indexability(self, &older),
        .older_robots = robots(self, &older),
        .error_kind = sm_interner_add(snapshot->texts, page->error_kind),
        .words = page->words,
        .first_rule = (uint32_t)(snapshot->rules.len / sizeof(sm_snapshot_rule)),
        .rule_count = (uint32_t)page->extracted_count,
        .status = (uint16_t)page->status,
        .recorded = true,
        .is_older = page->is_older,
    };
    for (size_t kind = 0; kind < SM_CHANGE_KIND_COUNT; kind++) {
        const sm_field *field = self->fields[kind];
        sm_str text = field ? sm_field_scalar(field, page).text : SM_ABSENT;
        kept.values[kind] = sm_change_kinds[kind].value == SM_DIFF_URL
                                ? sm_url_table_add(snapshot->urls, text)
                                : sm_interner_add(snapshot->texts, text);
    }
    kept.values[SM_CHANGE_INDEXABLE] = indexability(self, page);
    kept.values[SM_CHANGE_ROBOTS] = robots(self, page);
    kept.values[SM_CHANGE_HREFLANG] = hreflangs(self, page);
    bool is_listed = sm_snapshot_find(snapshot, url)->values[SM_CHANGE_SITEMAP] != SM_NOT_INTERNED;
    kept.values[SM_CHANGE_SITEMAP] = state(snapshot, is_listed ? LISTED : "not listed");
    kept.values[SM_CHANGE_JSON_LD] =
        state(snapshot, page->bad_json_ld ? "does not parse" : "parses");
    snapshot->is_audit |= (page->extras & SM_EXTRA_AUDIT) != 0;
    keep_rules(self, page);
    *sm_snapshot_find(snapshot, url) = kept;
}

/* The pages of other sites, which an audit records, are no start and have no links. */
static void note_origin(sm_snapshot *snapshot, const sm_page *page)
{
    sm_url url;
    if (page->redirect.ptr || (page->depth && !page->link_count) || !sm_url_split(page->url, &url))
        return;
    if (!snapshot->origin.len)
        sm_buf_add(&snapshot->origin, sm_url_origin(&url));
    snapshot->has_more_origins |= !sm_str_equal(sm_url_origin(&url), sm_buf_str(&snapshot->origin));
}

static void keep_links(loader *self, uint32_t url, const sm_page *page)
{
    /* Only a link check requests other sites, so elsewhere their URLs would just take memory. */
    bool external = page->extras & SM_EXTRA_REFERENCES;
    self->link_urls.len = 0;
    for (size_t i = 0; i < page->link_count; i++) {
        const sm_link *link = &page->links[i];
        if (external ? sm_link_is_http(link) : sm_link_is_internal(link))
            sm_buf_append(&self->link_urls, &link->url, sizeof link->url);
    }
    size_t count = self->link_urls.len / sizeof(sm_str);
    uint32_t *ids = (uint32_t *)sm_buf_reserve(&self->link_ids, count * sizeof *ids);
    if (!count || !ids)
        return;
    sm_url_table_add_all(self->snapshot->urls, (const sm_str *)self->link_urls.data, count, ids);
    source added = {url, (uint32_t)count, self->targets.len};
    sm_buf_append(&self->sources, &added, sizeof added);
    sm_targets_pack(&self->targets, ids, count);
}

static bool is_wanted(void *context, sm_str url)
{
    const loader *self = context;
    return !self->wants || self->wants(self->context, url);
}

static sm_status add_page(void *context, void *local, const sm_page *page, sm_error *error)
{
    (void)local;
    loader *self = context;
    sm_snapshot *snapshot = self->snapshot;
    if (!is_wanted(self, page->url))
        return SM_OK;
    uint32_t url = sm_url_table_add(snapshot->urls, page->url);
    if (url != SM_NO_URL && !sm_snapshot_find(snapshot, url)->recorded) {
        record(self, url, page);
        note_origin(snapshot, page);
        keep_links(self, url, page);
    }
    bool failed = sm_url_table_failed(snapshot->urls) || snapshot->texts->failed ||
                  self->sources.failed || self->targets.failed || self->link_urls.failed ||
                  self->link_ids.failed || self->text.failed || snapshot->rules.failed ||
                  snapshot->origin.failed;
    return failed ? sm_fail_memory(error) : SM_OK;
}

static sm_status add_skip(void *context, void *local, const sm_skip *skip, sm_error *error)
{
    (void)local;
    sm_snapshot *snapshot = ((loader *)context)->snapshot;
    if (skip->reason != SM_SKIP_ROBOTS && skip->reason != SM_SKIP_TRAP)
        return SM_OK;
    uint32_t url = sm_url_table_add(snapshot->urls, skip->url);
    uint32_t text = state(snapshot, "forbidden by robots.txt");
    if (url == SM_NO_URL || text == SM_NOT_INTERNED)
        return sm_fail_memory(error);
    sm_snapshot_page *page = sm_snapshot_find(snapshot, url);
    if (!page->recorded && skip->reason == SM_SKIP_TRAP) {
        page->is_in_trap = true;
    } else if (!page->recorded) {
        page->is_forbidden = true;
        page->values[SM_CHANGE_INDEXABLE] = page->older_indexability = text;
    }
    return SM_OK;
}

static sm_status add_seed(void *context, void *local, const sm_seed *seed, sm_error *error)
{
    (void)local;
    sm_snapshot *snapshot = ((loader *)context)->snapshot;
    snapshot->has_read_sitemaps |= seed->kind == SM_SEED_SITEMAP || seed->kind == SM_SEED_ENTRY;
    if (seed->kind != SM_SEED_ENTRY)
        return SM_OK;
    uint32_t url = sm_url_table_add(snapshot->urls, seed->url);
    uint32_t text = state(snapshot, LISTED);
    if (url == SM_NO_URL || text == SM_NOT_INTERNED)
        return sm_fail_memory(error);
    sm_snapshot_find(snapshot, url)->values[SM_CHANGE_SITEMAP] = text;
    return SM_OK;
}

static sm_status keep_stats(void *context, const sm_stats *stats, sm_error *error)
{
    (void)error;
    sm_stats *kept = &((loader *)context)->snapshot->stats;
    *kept = *stats;
    kept->families = NULL;
    kept->family_count = 0;
    return SM_OK;
}

static sm_status pick_broken_links(const loader *self, sm_error *error)
{
    sm_snapshot *snapshot = self->snapshot;
    uint32_t url_count = sm_url_table_count(snapshot->urls);
    bool *is_broken = malloc((size_t)url_count + 1);
    if (!is_broken)
        return sm_fail_memory(error);
    for (uint32_t url = 0; url < url_count; url++)
        is_broken[url] = sm_snapshot_page_failed(sm_snapshot_follow(snapshot, url));

    const source *sources = (const source *)self->sources.data;
    for (size_t i = 0; i < self->sources.len / sizeof *sources; i++) {
        sm_targets targets =
            sm_targets_at(&self->targets, sources[i].target_offset, sources[i].target_count);
        for (uint32_t to; sm_targets_next(&targets, &to);) {
            if (is_broken[to])
                sm_buf_append(&snapshot->broken, &(sm_snapshot_link){to, sources[i].url},
                              sizeof(sm_snapshot_link));
        }
    }
    free(is_broken);
    return snapshot->broken.failed ? sm_fail_memory(error) : SM_OK;
}

sm_status sm_snapshot_load(sm_snapshot *snapshot, sm_replayer *crawl, sm_url_filter *wants,
                           void *context, sm_error *error)
{
    static const sm_writer_ops ops = {
        .page = add_page, .skip = add_skip, .seed = add_seed, .finish = keep_stats};
    loader self = {.snapshot = snapshot, .wants = wants, .context = context};
    sm_index_use_scratch(&self.sources, sm_file_temp_dir());
    sm_index_use_scratch(&self.targets, sm_file_temp_dir());
    for (size_t kind = 0; kind < SM_CHANGE_KIND_COUNT; kind++) {
        const char *key = sm_change_kinds[kind].field;
        self.fields[kind] = key ? sm_schema_member(sm_page_schema, sm_str_of(key)) : NULL;
    }
    sm_status status =
        sm_replayer_play(crawl, wants ? is_wanted : NULL, (sm_writer){&ops, &self}, error);
    if (status == SM_OK)
        status = pick_broken_links(&self, error);
    sm_buf_deinit(&self.sources);
    sm_buf_deinit(&self.link_urls);
    sm_buf_deinit(&self.link_ids);
    sm_buf_deinit(&self.targets);
    sm_buf_deinit(&self.text);
    return status;
}
