#include "crawl/engine/resume.h"

#include "base/error.h"
#include "base/interner.h"
#include "config/private.h"
#include "crawl/core/address_guard.h"
#include "crawl/core/admit.h"
#include "crawl/core/lines.h"
#include "crawl/core/peers.h"
#include "crawl/core/yield.h"
#include "crawl/kinds/sitemap_search.h"
#include "page/predicates.h"

typedef struct resumption {
    sm_worker *worker;
    sm_interner starts; /* the start URLs, and those that their redirects lead through */
} resumption;

static sm_status add_start(resumption *self, sm_str url, sm_error *error)
{
    sm_interner_add(&self->starts, url);
    return self->starts.failed ? sm_fail_memory(error) : SM_OK;
}

static bool is_start(const resumption *self, const sm_page *page)
{
    return page->depth == 0 && sm_interner_find(&self->starts, page->url) != SM_NOT_INTERNED;
}

static sm_status fail_if_stopping(const sm_crawl *crawl, sm_error *error)
{
    return crawl->stopping ? sm_fail(error, SM_ERR_CLOSED, "interrupted") : SM_OK;
}

static sm_status pass_on(sm_worker *worker, sm_error *error)
{
    sm_status status = fail_if_stopping(worker->crawl, error);
    if (status == SM_OK)
        status = sm_admit_send(worker, error);
    if (status == SM_OK && sm_outlet_is_full(&worker->outlet))
        status = sm_worker_commit(worker, error);
    return status;
}

static sm_status restore_sitemap(sm_worker *worker, sm_str url, sm_error *error)
{
    sm_frontier frontier = worker->crawl->frontier;
    if (worker->crawl->config->trust_lastmod)
        return SM_OK; /* it is read again, for its dates */
    sm_id id = sm_admit_id(url, SM_ENTRY_SITEMAP);
    return frontier.ops->restore(frontier.self, &id, false, error);
}

static sm_status restore_host(sm_worker *worker, const sm_url *url, sm_error *error)
{
    sm_status status = sm_scope_add_site(worker->crawl->scope, url, false, NULL, error);
    return status == SM_OK ? sm_peers_tell(worker->crawl, SM_NEWS_HOME, url->text, error) : status;
}

static sm_status restore_cookie_source(sm_worker *worker, const sm_url *url, sm_error *error)
{
    sm_origin *origin = sm_worker_origin(worker, url);
    if (!origin || !sm_origin_recall_cookie_source(origin, url->text))
        return sm_fail_memory(error);
    return sm_peers_tell(worker->crawl, SM_NEWS_COOKIE_SOURCE, url->text, error);
}

static sm_status on_seed(void *context, void *local, const sm_seed *seed, sm_error *error)
{
    (void)local;
    sm_worker *worker = ((resumption *)context)->worker;
    sm_url url;
    if (seed->kind == SM_SEED_START || !sm_url_split(seed->url, &url))
        return SM_OK;

    sm_status status = SM_OK;
    if (seed->kind == SM_SEED_HOST)
        status = restore_host(worker, &url, error);
    else if (seed->kind == SM_SEED_PRIVATE || seed->kind == SM_SEED_PUBLIC)
        sm_address_guard_restore(worker->crawl, seed);
    else if (seed->kind == SM_SEED_COOKIE_WALL)
        status = restore_cookie_source(worker, &url, error);
    else if (seed->kind == SM_SEED_ENTRY)
        sm_admit_listed(worker, &url, seed->found_on);
    else if (seed->kind == SM_SEED_SITEMAP_DONE)
        status = restore_sitemap(worker, seed->url, error);
    else if (seed->kind == SM_SEED_FALSE_304 || seed->kind == SM_SEED_FALSE_LASTMOD)
        status = sm_since_restore_distrust(worker, seed, &url, error);
    else if (seed->kind != SM_SEED_OLD_TEXT && seed->kind != SM_SEED_GENERATED)
        sm_sitemaps_restore(worker, seed);
    else if (worker->crawl->traps && seed->kind == SM_SEED_GENERATED)
        sm_traps_restore_generated(worker->crawl->traps, &url);
    else if (worker->crawl->traps)
        sm_traps_restore_old_text(worker->crawl->traps, seed->url);
    if (status == SM_OK)
        status = sm_outlet_seed(&worker->outlet, seed, error);
    return status == SM_OK ? pass_on(worker, error) : status;
}

static sm_status follow_redirect(resumption *self, const sm_page *page, sm_error *error)
{
    sm_worker *worker = self->worker;
    bool from_start = is_start(self, page);
    sm_redirects_note(&worker->crawl->redirects, page, false);
    sm_entry entry;
    if (!sm_admit_plan_redirect(worker, page, from_start, &entry))
        return SM_OK;
    entry.hops = sm_redirects_in_a_row(&worker->crawl->redirects, page->url);
    sm_admit(worker, &entry);
    return from_start ? add_start(self, page->redirect, error) : SM_OK;
}

/* In a shared crawl, the seed that adopted a page's site may be in another process's folder. */
static sm_status readopt(sm_worker *worker, const sm_page *page, sm_error *error)
{
    const sm_config *config = worker->crawl->config;
    sm_url url;
    bool was_adopted = sm_crawl_is_shared(worker->crawl) && !sm_private(config)->request_external &&
                       page->status / 100 == 2 && sm_url_split(page->url, &url) &&
                       !sm_scope_is_internal(worker->scope, &url);
    return was_adopted ? restore_host(worker, &url, error) : SM_OK;
}

/* What the first run had learnt from this page about its site. */
static sm_status relearn(resumption *self, const sm_page *page, sm_error *error)
{
    sm_crawl *crawl = self->worker->crawl;
    sm_url url;
    if (!sm_url_split(page->url, &url) || !sm_scope_is_internal(self->worker->scope, &url) ||
        sm_mounts_find(&crawl->mounts, &url))
        return SM_OK;
    sm_origin *origin = sm_worker_origin(self->worker, &url);
    if (!origin)
        return sm_fail_memory(error);
    sm_evidence evidence = {0};
    sm_evidence_add_page(&evidence, page);
    if (sm_page_is_readable(page) && !sm_origin_recall_good_page(origin, page->url, &evidence))
        return sm_fail_memory(error);
    if (!page->redirect.ptr && is_start(self, page))
        origin->is_home = origin->has_landed = true;
    return SM_OK;
}

static sm_status on_page(void *context, void *local, const sm_page *page, sm_error *error)
{
    (void)local;
    resumption *self = context;
    sm_worker *worker = self->worker;
    sm_crawl *crawl = worker->crawl;
    sm_lines_count_page(worker, page);
    crawl->counters.resumed++;
    bool is_doubtful = sm_yield_observe_stored(worker, page);
    sm_link_source source = {page, NULL, is_start(self, page)};
    sm_status status = sm_admit_page(worker, &source, NULL, is_doubtful, error);
    if (status == SM_OK)
        status = crawl->frontier.ops->restore(crawl->frontier.self, &page->id, true, error);
    if (status == SM_OK)
        status = sm_peers_claim_line(crawl, page->id, SM_LINE_PAGE, &(bool){0}, error);
    if (status == SM_OK && crawl->since)
        status = sm_since_compare(worker, (sm_page[]){*page}, error);
    if (status == SM_OK)
        status = readopt(worker, page, error);
    if (status == SM_OK)
        status = relearn(self, page, error);
    if (status == SM_OK && page->redirect.ptr)
        status = follow_redirect(self, page, error);
    if (status == SM_OK)
        status = sm_outlet_page(&worker->outlet, page, error);
    return status == SM_OK ? pass_on(worker, error) : status;
}

static sm_status on_skip(void *context, void *local, const sm_skip *skip, sm_error *error)
{
    (void)local;
    sm_worker *worker = ((resumption *)context)->worker;
    worker->crawl->counters.skipped[skip->reason]++;
    if (skip->reason == SM_SKIP_TRAP && worker->crawl->traps)
        sm_traps_note_skipped(worker->crawl->traps, skip->url);
    sm_id id = sm_admit_id(skip->url, SM_ENTRY_PAGE);
    sm_status status = sm_peers_claim_line(worker->crawl, id, SM_LINE_SKIP, &(bool){0}, error);
    if (status == SM_OK)
        status = sm_outlet_skip(&worker->outlet, skip, error);
    return status == SM_OK ? pass_on(worker, error) : status;
}

static sm_status on_checked_page(void *crawl, void *local, const sm_page *page, sm_error *error)
{
    (void)local, (void)page;
    return fail_if_stopping(crawl, error);
}

sm_status sm_resume_check(sm_crawl *crawl, sm_error *error)
{
    static const sm_writer_ops ops = {.page = on_checked_page};
    if (!crawl->outputs.count)
        return SM_OK; /* nothing is at stake, so one reading will do */
    return sm_folder_preview_recovery(crawl->folder, (sm_writer){&ops, crawl}, error);
}

sm_status sm_resume(sm_worker *worker, sm_error *error)
{
    static const sm_writer_ops ops = {.seed = on_seed, .page = on_page, .skip = on_skip};
    sm_crawl *crawl = worker->crawl;
    resumption self = {.worker = worker};
    bool was_complete = sm_folder_was_complete(crawl->folder);
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < crawl->start_count; i++)
        status = add_start(&self, crawl->starts[i].page, error);
    if (status == SM_OK)
        status = sm_folder_recover(crawl->folder, (sm_writer){&ops, &self}, error);
    sm_address_guard_trust_stored(crawl);
    if (was_complete && crawl->traps)
        sm_traps_restore_cuts(crawl->traps);
    sm_interner_deinit(&self.starts);
    return status == SM_OK ? sm_worker_commit(worker, error) : status;
}
