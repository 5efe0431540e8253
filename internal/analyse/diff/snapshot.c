#include "analyse/diff/snapshot.h"

#include <stdlib.h>

#include "analyse/graph/targets.h"
#include "base/error.h"
#include "page/verdicts.h"
#include "sitemapper/store.h"

#define UNRECORDED                                                                                 \
    {                                                                                              \
        .redirect = SM_NO_URL, .canonical = SM_NO_URL, .title = SM_NOT_INTERNED,                   \
        .error_kind = SM_NOT_INTERNED                                                              \
    }

/* A page with links. */
typedef struct source {
    uint32_t url;
    uint32_t target_count;
    size_t target_offset;
} source;

/* Which links are broken shows only at the end, so until then all are kept. */
typedef struct loader {
    sm_snapshot *snapshot;
    sm_buf sources;   /* source */
    sm_buf targets;   /* packed */
    sm_buf link_urls; /* sm_str: the targets of the page being added */
    sm_buf link_ids;  /* uint32_t: the same, numbered */
} loader;

sm_url_table sm_snapshot_table(void)
{
    static const sm_snapshot_page blank_row[SM_DIFF_SIDE_COUNT] = {UNRECORDED, UNRECORDED};
    return SM_URL_TABLE(blank_row);
}

void sm_snapshot_deinit(sm_snapshot *snapshot)
{
    sm_buf_deinit(&snapshot->broken);
}

sm_snapshot_page *sm_snapshot_find(const sm_snapshot *snapshot, uint32_t url)
{
    return (sm_snapshot_page *)sm_url_table_row(snapshot->urls, url) + snapshot->side;
}

const sm_snapshot_page *sm_snapshot_follow(const sm_snapshot *snapshot, uint32_t url)
{
    const sm_snapshot_page *page = sm_snapshot_find(snapshot, url);
    for (int hops = 0; hops <= SM_MAX_REDIRECT_HOPS; hops++) {
        if (page->redirect == SM_NO_URL || sm_snapshot_page_failed(page))
            break;
        page = sm_snapshot_find(snapshot, page->redirect);
    }
    return page;
}

static void record(sm_snapshot *snapshot, uint32_t url, const sm_page *page)
{
    sm_snapshot_page kept = {
        .redirect = sm_url_table_add(snapshot->urls, page->redirect),
        .canonical = sm_url_table_add(snapshot->urls, page->canonical),
        .title = sm_interner_add(snapshot->texts, page->title),
        .error_kind = sm_interner_add(snapshot->texts, page->error_kind),
        .status = (uint16_t)page->status,
        .recorded = true,
    };
    *sm_snapshot_find(snapshot, url) = kept;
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

static sm_status add_page(void *context, void *local, const sm_page *page, sm_error *error)
{
    (void)local;
    loader *self = context;
    sm_snapshot *snapshot = self->snapshot;
    uint32_t url = sm_url_table_add(snapshot->urls, page->url);
    if (url != SM_NO_URL && !sm_snapshot_find(snapshot, url)->recorded) {
        record(snapshot, url, page);
        keep_links(self, url, page);
    }
    bool failed = sm_url_table_failed(snapshot->urls) || snapshot->texts->failed ||
                  self->sources.failed || self->targets.failed || self->link_urls.failed ||
                  self->link_ids.failed;
    return failed ? sm_fail_memory(error) : SM_OK;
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

sm_status sm_snapshot_load(sm_snapshot *snapshot, const char *crawl, sm_error *error)
{
    static const sm_writer_ops ops = {.page = add_page};
    loader self = {.snapshot = snapshot};
    sm_status status =
        sm_replay((sm_list){&crawl, 1}, (sm_writer){&ops, &self}, &snapshot->stats, error);
    if (status == SM_OK)
        status = pick_broken_links(&self, error);
    sm_buf_deinit(&self.sources);
    sm_buf_deinit(&self.link_urls);
    sm_buf_deinit(&self.link_ids);
    sm_buf_deinit(&self.targets);
    return status;
}
