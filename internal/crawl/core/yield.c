#include "crawl/core/yield.h"

void sm_yield_note_cookies(sm_crawl *crawl, const sm_response *response)
{
    sm_str head = response->sets_cookie ? response->head : SM_ABSENT;
    for (sm_str cookie; head.len && (cookie = sm_head_next(&head, SM_STR("set-cookie"))).ptr;)
        sm_sessions_note_cookie(sm_scope_sessions(crawl->scope), cookie);
}

bool sm_yield_allows(sm_job *job)
{
    sm_entry *entry = job->entry;
    sm_traps *traps = job->worker->crawl->traps;
    if (!traps || entry->depth == 0 || (entry->flags & (SM_ENTRY_ALLOWED | SM_ENTRY_AGAIN)))
        return true;
    sm_candidate candidate = {
        .url = job->url,
        .found_on = entry->found_on,
        .is_doubtful = entry->flags & SM_ENTRY_DOUBTFUL,
        .was_deferred = entry->flags & SM_ENTRY_DEFERRED,
    };
    bool allowed = sm_traps_allow(traps, &candidate);
    entry->flags |= allowed ? SM_ENTRY_ALLOWED : 0;
    return allowed;
}

static void add_text(const void *reader, sm_region region, sm_buf *out)
{
    sm_reader_add_text(reader, region, out);
}

static sm_observation observation_of(sm_job *job, const sm_page *page)
{
    return (sm_observation){
        .page = page,
        .text = {page->body.ptr ? add_text : NULL, job->worker->reader},
        .arena = &job->worker->arena,
        .is_nofollow = job->entry->flags & SM_ENTRY_NOFOLLOW,
    };
}

/* Requests the finding's made-up URL, and writes `seed` if it is not NULL. */
static sm_status act_on(sm_job *job, sm_finding finding, const sm_seed *seed, sm_error *error)
{
    sm_entry test = {.url = finding.test, .kind = SM_ENTRY_SERIES};
    sm_status status = test.url.ptr ? sm_job_add_local(job, test, error) : SM_OK;
    return status == SM_OK && seed ? sm_outlet_seed(&job->worker->outlet, seed, error) : status;
}

sm_status sm_yield_observe_test(sm_job *job, const sm_page *page, sm_error *error)
{
    sm_observation observation = observation_of(job, page);
    sm_finding finding = sm_traps_observe_test(job->worker->crawl->traps, &observation);
    sm_seed seed = {.kind = SM_SEED_GENERATED, .url = page->url};
    return act_on(job, finding, finding.is_new ? &seed : NULL, error);
}

static sm_finding observe(sm_crawl *crawl, const sm_observation *observation, sm_buf *news)
{
    sm_sessions_note_page(sm_scope_sessions(crawl->scope), observation->page);
    return crawl->traps ? sm_traps_observe(crawl->traps, observation, news)
                        : (sm_finding){.is_new = true};
}

sm_status sm_yield_observe(sm_job *job, const sm_page *page, bool *is_doubtful, sm_error *error)
{
    sm_worker *worker = job->worker;
    *is_doubtful = false;
    if (job->ops->only_verifies || job->ops->reads_folder)
        return SM_OK;
    sm_observation observation = observation_of(job, page);
    sm_finding finding = observe(worker->crawl, &observation, sm_worker_trap_news(worker));
    *is_doubtful = !finding.is_new;
    sm_seed seed = {.kind = SM_SEED_OLD_TEXT, .url = page->url};
    return act_on(job, finding, finding.has_old_text ? &seed : NULL, error);
}

bool sm_yield_observe_stored(sm_worker *worker, const sm_page *page)
{
    sm_url url;
    return sm_url_split(page->url, &url) && sm_scope_is_internal(worker->scope, &url) &&
           !sm_mounts_find(&worker->crawl->mounts, &url) &&
           !observe(worker->crawl, &(sm_observation){page, .is_stored = true}, NULL).is_new;
}
