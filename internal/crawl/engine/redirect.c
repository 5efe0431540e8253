/* A page that redirects: its chain goes on, ends, loops, or has come back with a cookie. */
#include "base/error.h"
#include "crawl/engine/admit.h"
#include "crawl/engine/job.h"
#include "crawl/engine/peers.h"

/* The chain so far, the present hop included, as it bears on one target. */
typedef struct survey {
    bool set_cookie;
    bool comes_back;
    sm_hop visited; /* the hop that it comes back to */
} survey;

static void survey_hop(survey *found, const sm_hop *hop, sm_str target)
{
    found->set_cookie |= hop->set_cookie;
    if (sm_str_equal(hop->page.url, target)) {
        found->comes_back = true;
        found->visited = *hop;
    }
}

static survey survey_chain(const sm_job *job, const sm_hop *last, sm_str target)
{
    survey found = {0};
    sm_str chain = job->entry->chain;
    for (sm_hop hop; sm_chain_next(&chain, &hop);)
        survey_hop(&found, &hop, target);
    survey_hop(&found, last, target);
    return found;
}

static bool deserves_second_try(const survey *found)
{
    return found->comes_back && found->set_cookie && !found->visited.is_second_try;
}

/* Writes every record of the chain, and ends the job. */
static sm_status end_chain(sm_job *job, const sm_hop *last, sm_error *error)
{
    sm_status status = sm_job_write_chain(job, error);
    if (status == SM_OK)
        status = sm_job_write_hop(job, last, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

static sm_status fail_chain(sm_job *job, sm_page *page, const char *kind, const char *message,
                            sm_error *error)
{
    page->error_kind = sm_str_of(kind);
    page->error_message = sm_str_of(message);
    return end_chain(job, &(sm_hop){.page = *page}, error);
}

/* Hands the chain to `next`, less any hop at that URL, whose record the new one replaces. */
static sm_status extend_chain(sm_job *job, const sm_hop *last, sm_entry next, sm_error *error)
{
    sm_buf chain = {0};
    sm_str rest = job->entry->chain;
    for (sm_hop hop; sm_chain_next(&rest, &hop);) {
        if (!sm_str_equal(hop.page.url, next.url))
            sm_chain_add(&chain, &hop);
    }
    if (!sm_str_equal(last->page.url, next.url))
        sm_chain_add(&chain, last);
    next.chain = sm_buf_str(&chain);
    next.hops = job->entry->hops + 1;
    sm_admit(job->worker, &next);
    sm_status status = chain.failed ? sm_fail_memory(error) : sm_job_complete(job, error);
    sm_buf_deinit(&chain);
    return status;
}

/* One for each origin is enough to get a resumed crawl, or another process, its cookies. */
sm_status sm_job_note_cookie_wall(sm_job *job, const sm_url *url, sm_error *error)
{
    sm_origin *origin = sm_worker_origin(job->worker, url);
    if (!origin)
        return sm_fail_memory(error);
    if (atomic_exchange(&origin->has_wall, true))
        return SM_OK;
    sm_seed seed = {.kind = SM_SEED_COOKIE_WALL, .url = url->text};
    sm_status status = sm_peers_tell(job->worker->crawl, SM_NEWS_COOKIE_WALL, url->text, error);
    return status == SM_OK ? sm_outlet_seed(&job->worker->outlet, &seed, error) : status;
}

static sm_status try_again(sm_job *job, const sm_hop *last, const sm_page *first_try,
                           sm_error *error)
{
    sm_entry entry = {
        .url = first_try->url,
        .found_on = first_try->found_on,
        .depth = first_try->depth,
        .flags = SM_ENTRY_AGAIN | (job->entry->flags & SM_ENTRY_START),
    };
    sm_url url;
    sm_url_split(entry.url, &url);
    sm_status status = SM_OK;
    if ((entry.flags & SM_ENTRY_START) || sm_scope_is_internal(job->worker->scope, &url))
        status = sm_job_note_cookie_wall(job, &url, error);
    else
        entry.kind = SM_ENTRY_FOREIGN;
    return status == SM_OK ? extend_chain(job, last, entry, error) : status;
}

static sm_status go_on(sm_job *job, const sm_hop *hop, sm_error *error)
{
    sm_entry entry;
    bool from_start = job->entry->flags & SM_ENTRY_START;
    bool followed = sm_admit_plan_redirect(job->worker, &hop->page, from_start, &entry);
    if (followed && entry.skip == SM_SKIP_NONE)
        return extend_chain(job, hop, entry, error);
    if (followed)
        sm_admit(job->worker, &entry);
    return end_chain(job, hop, error);
}

/* A site may insist on what a rewrite removes. It then gets its way, rather than a false loop. */
static sm_str choose_target(sm_job *job, const sm_hop *hop, sm_resolved target)
{
    sm_str as_sent = target.url.text;
    sm_scope_rewrite(job->worker->scope, &target, &job->worker->arena);
    survey found = survey_chain(job, hop, target.url.text);
    sm_redirects *recent = &job->worker->crawl->redirects;
    bool loops = found.comes_back ? !deserves_second_try(&found)
                                  : sm_redirects_lead_to(recent, target.url.text, hop->page.url);
    return loops ? as_sent : target.url.text;
}

sm_status sm_job_redirect(sm_job *job, const sm_response *response, sm_page *page, sm_error *error)
{
    sm_resolved target;
    sm_url_kind kind = sm_job_locate(job, response, &job->worker->arena, &target);
    if (kind == SM_URL_INVALID)
        return fail_chain(job, page, "bad_redirect", "the Location is not a valid URL", error);

    sm_hop hop = {*page, target.fragment, response->sets_cookie,
                  job->entry->flags & SM_ENTRY_AGAIN};
    page = &hop.page;
    page->redirect = kind == SM_URL_HTTP ? choose_target(job, &hop, target) : target.url.text;

    sm_redirects *recent = &job->worker->crawl->redirects;
    sm_loop loop = sm_redirects_note(recent, page, hop.set_cookie);
    survey found = survey_chain(job, &hop, page->redirect);
    bool too_long = job->entry->hops >= SM_MAX_REDIRECT_HOPS;
    if (deserves_second_try(&found) && !too_long)
        return try_again(job, &hop, &found.visited.page, error);
    if (!found.comes_back && loop == SM_LOOP_WITH_COOKIE && !hop.is_second_try)
        return try_again(job, &hop, page, error);
    if (found.comes_back || loop != SM_LOOP_NONE)
        return fail_chain(job, page, "redirect_loop", "the redirects go round in a circle", error);
    if (too_long)
        return fail_chain(job, page, "redirect_limit", "too many redirects in a row", error);
    return go_on(job, &hop, error);
}
