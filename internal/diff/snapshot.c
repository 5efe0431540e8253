#include "diff/snapshot.h"

#include <stdlib.h>

#include "base/error.h"
#include "sitemapper/store.h"

static const sm_snapshot_page unrecorded = {
    .redirect = SM_NOT_INTERNED,
    .canonical = SM_NOT_INTERNED,
    .title = SM_NOT_INTERNED,
    .error_kind = SM_NOT_INTERNED,
};

/* Which links are broken shows only at the end, so until then all are kept, in four bytes each. */
typedef struct loader {
    sm_snapshot *snapshot;
    sm_buf links;   /* uint32_t: for each page its URL, its number of links, and their targets */
    sm_buf targets; /* sm_str: those of the page being added */
} loader;

void sm_snapshot_deinit(sm_snapshot *snapshot)
{
    sm_buf_deinit(&snapshot->pages);
    sm_buf_deinit(&snapshot->broken);
}

const sm_snapshot_page *sm_snapshot_find(const sm_snapshot *snapshot, uint32_t url)
{
    if (url >= snapshot->pages.len / sizeof unrecorded)
        return &unrecorded;
    return (const sm_snapshot_page *)snapshot->pages.data + url;
}

const sm_snapshot_page *sm_snapshot_follow(const sm_snapshot *snapshot, uint32_t url)
{
    const sm_snapshot_page *page = sm_snapshot_find(snapshot, url);
    for (int hops = 0; hops <= SM_MAX_REDIRECT_HOPS; hops++) {
        if (page->redirect == SM_NOT_INTERNED || sm_snapshot_page_failed(page))
            break;
        page = sm_snapshot_find(snapshot, page->redirect);
    }
    return page;
}

static void record(sm_snapshot *snapshot, uint32_t url, const sm_page *page)
{
    sm_buf *pages = &snapshot->pages;
    while (!pages->failed && pages->len / sizeof unrecorded <= url)
        sm_buf_append(pages, &unrecorded, sizeof unrecorded);
    if (pages->failed)
        return;
    ((sm_snapshot_page *)pages->data)[url] = (sm_snapshot_page){
        .redirect = sm_interner_add(snapshot->urls, page->redirect),
        .canonical = sm_interner_add(snapshot->urls, page->canonical),
        .title = sm_interner_add(snapshot->texts, page->title),
        .error_kind = sm_interner_add(snapshot->texts, page->error_kind),
        .status = (uint16_t)page->status,
        .recorded = true,
    };
}

static void keep_links(loader *self, uint32_t url, const sm_page *page)
{
    /* Only a link check requests other sites, so elsewhere their URLs would just take memory. */
    bool external = page->extras & SM_EXTRA_REFERENCES;
    self->targets.len = 0;
    for (size_t i = 0; i < page->link_count; i++) {
        sm_link_type type = page->links[i].type;
        if (type == SM_LINK_INTERNAL || type == SM_LINK_INTERNAL_FILE ||
            (external && (type == SM_LINK_EXTERNAL || type == SM_LINK_EXTERNAL_FILE)))
            sm_buf_append(&self->targets, &page->links[i].url, sizeof(sm_str));
    }
    size_t count = self->targets.len / sizeof(sm_str);
    uint32_t *run = count ? sm_buf_push(&self->links, (2 + count) * sizeof *run) : NULL;
    if (!run)
        return;
    run[0] = url;
    run[1] = (uint32_t)count;
    sm_interner_add_all(self->snapshot->urls, (const sm_str *)self->targets.data, count, run + 2);
}

static sm_status add_page(void *context, void *local, const sm_page *page, sm_error *error)
{
    (void)local;
    loader *self = context;
    sm_snapshot *snapshot = self->snapshot;
    uint32_t url = sm_interner_add(snapshot->urls, page->url);
    if (url != SM_NOT_INTERNED) {
        record(snapshot, url, page);
        keep_links(self, url, page);
    }
    bool failed = snapshot->urls->failed || snapshot->texts->failed || snapshot->pages.failed ||
                  self->links.failed || self->targets.failed;
    return failed ? sm_fail_memory(error) : SM_OK;
}

static sm_status pick_broken_links(sm_snapshot *snapshot, const sm_buf *links, sm_error *error)
{
    uint32_t url_count = snapshot->urls->count;
    bool *is_broken = malloc((size_t)url_count + 1);
    if (!is_broken)
        return sm_fail_memory(error);
    for (uint32_t url = 0; url < url_count; url++)
        is_broken[url] = sm_snapshot_page_failed(sm_snapshot_follow(snapshot, url));

    const uint32_t *words = (const uint32_t *)links->data;
    for (size_t at = 0; at < links->len / sizeof *words; at += 2 + (size_t)words[at + 1]) {
        for (uint32_t i = 0; i < words[at + 1]; i++) {
            sm_snapshot_link link = {.to = words[at + 2 + i], .from = words[at]};
            if (link.to < url_count && is_broken[link.to])
                sm_buf_append(&snapshot->broken, &link, sizeof link);
        }
    }
    free(is_broken);
    return snapshot->broken.failed ? sm_fail_memory(error) : SM_OK;
}

sm_status sm_snapshot_load(sm_snapshot *snapshot, const char *crawl, sm_error *error)
{
    static const sm_writer_ops ops = {.page = add_page, .ignores_link_text = true};
    loader self = {.snapshot = snapshot};
    sm_status status =
        sm_replay((sm_list){&crawl, 1}, (sm_writer){&ops, &self}, &snapshot->stats, error);
    if (status == SM_OK)
        status = pick_broken_links(snapshot, &self.links, error);
    sm_buf_deinit(&self.links);
    sm_buf_deinit(&self.targets);
    return status;
}
