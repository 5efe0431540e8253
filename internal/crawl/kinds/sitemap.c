/* A sitemap: turned into entries while it arrives. */
#include <stdlib.h>

#include "base/error.h"
#include "crawl/core/admit.h"
#include "crawl/kinds/kinds.h"
#include "crawl/kinds/recrawl.h"
#include "crawl/kinds/sitemap_search.h"
#include "crawl/policy/retry.h"
#include "parse/sitemap/sitemap.h"

/* A job's state, from the first byte of the body on. */
typedef struct reading {
    sm_sitemap *parser;
    bool is_damaged;
    bool may_be_page; /* a guess that was answered with the type of HTML */
    uint64_t listed_count;
    uint64_t unlisted_count;
    sm_old_record undated; /* of the page listed last, until its date comes */
} reading;

static sm_status list_sitemap(sm_job *job, const sm_url *url, sm_error *error)
{
    reading *state = job->state;
    const sm_entry *parent = job->entry;
    if (parent->depth + 1 >= SM_MAX_SITEMAP_NESTING) {
        state->unlisted_count++;
        return SM_OK;
    }
    state->listed_count++;
    sm_entry entry = {.url = url->text, .found_on = parent->url, .depth = parent->depth + 1};
    return sm_sitemap_admit(job, entry, error);
}

static sm_status list_page(sm_job *job, sm_resolved *page, sm_error *error)
{
    reading *state = job->state;
    sm_worker *worker = job->worker;
    sm_scope_rewrite(worker->scope, page, &worker->arena);
    if (!sm_admit_listed(worker, &page->url, job->entry->url)) {
        state->unlisted_count++;
        return SM_OK;
    }
    state->listed_count++;
    if (worker->crawl->config->trust_lastmod)
        state->undated = sm_since_find(worker->crawl->since, page->url.text);
    sm_seed seed = {SM_SEED_ENTRY, page->url.text, job->entry->url};
    return sm_outlet_seed(&worker->outlet, &seed, error);
}

/* The seeds are written first: a page must never be on disk without the reason for asking. */
static sm_status send_listed(sm_worker *worker, sm_error *error)
{
    if (worker->arena.failed)
        return sm_fail_memory(error);
    sm_status status = sm_worker_commit(worker, error);
    if (status == SM_OK)
        status = sm_admit_send(worker, error);
    sm_arena_reset(&worker->arena);
    return status;
}

static sm_status on_location(void *self, sm_str location, bool is_sitemap, sm_error *error)
{
    sm_job *job = self;
    reading *state = job->state;
    sm_worker *worker = job->worker;
    sm_resolved resolved;
    if (!sm_sitemap_resolve(job, sm_arena_copy(&worker->arena, location), &job->request.url,
                            &resolved)) {
        state->unlisted_count++;
        return SM_OK;
    }
    sm_status status =
        is_sitemap ? list_sitemap(job, &resolved.url, error) : list_page(job, &resolved, error);
    if (status == SM_OK && sm_outlet_is_full(&worker->outlet))
        status = send_listed(worker, error);
    return status;
}

static void on_date(void *job, sm_str lastmod)
{
    reading *state = ((sm_job *)job)->state;
    if (state->undated.crawl)
        sm_recrawl_note_lastmod(state->undated, lastmod);
    state->undated = (sm_old_record){0};
}

/* Many sites answer every unknown path with a page. Some sitemaps have the type of HTML too. */
static bool was_page(const reading *state)
{
    return state->may_be_page && state->listed_count + state->unlisted_count == 0;
}

/* Damage costs only the rest of this sitemap. Any other failure is the crawl's. */
static sm_status after_reading(sm_job *job, sm_status status, sm_error *error)
{
    reading *state = job->state;
    if (status == SM_ERR_FORMAT || status == SM_ERR_LIMIT) {
        sm_crawl_say(job->worker->crawl, was_page(state) ? SM_LEVEL_DETAIL : SM_LEVEL_WARNING,
                     "sitemap %.*s: %s; kept %llu entries", SM_STR_ARG(job->entry->url),
                     error->message, (unsigned long long)state->listed_count);
        state->is_damaged = true;
        status = SM_OK;
    }
    return status == SM_OK ? send_listed(job->worker, error) : status;
}

static void free_reading(void *self)
{
    reading *state = self;
    sm_sitemap_free(state->parser);
    free(state);
}

static sm_status on_bytes(void *owner, const sm_response *response, sm_str bytes, bool *wanted,
                          sm_error *error)
{
    sm_job *job = owner;
    reading *state = job->state = job->state ? job->state : calloc(1, sizeof *state);
    if (state && !state->parser)
        state->parser = sm_sitemap_new(response->codings, on_location, job);
    if (!state || !state->parser)
        return sm_fail_memory(error);
    if (job->worker->crawl->config->trust_lastmod)
        sm_sitemap_want_dates(state->parser, on_date);
    state->may_be_page = (job->entry->flags & SM_ENTRY_GUESSED) && sm_response_says_html(response);
    sm_status status = after_reading(job, sm_sitemap_feed(state->parser, bytes, error), error);
    *wanted = !state->is_damaged;
    return status;
}

static sm_status finish_reading(sm_job *job, sm_error *error)
{
    reading *state = job->state;
    sm_crawl *crawl = job->worker->crawl;
    sm_str url = job->entry->url;
    if (!state) {
        sm_crawl_say(crawl,
                     job->entry->flags & SM_ENTRY_GUESSED ? SM_LEVEL_DETAIL : SM_LEVEL_WARNING,
                     "sitemap %.*s: it is empty", SM_STR_ARG(url));
        return SM_OK;
    }
    sm_status status = SM_OK;
    if (!state->is_damaged)
        status = after_reading(job, sm_sitemap_finish(state->parser, error), error);
    sm_crawl_say(crawl, SM_LEVEL_DETAIL, "sitemap %.*s: %llu entries", SM_STR_ARG(url),
                 (unsigned long long)state->listed_count);
    if (state->unlisted_count)
        sm_crawl_say(crawl, SM_LEVEL_WARNING,
                     "sitemap %.*s: left out %llu entries that are on other sites, are not URLs "
                     "or nest too deeply",
                     SM_STR_ARG(url), (unsigned long long)state->unlisted_count);
    return status;
}

static bool plan_redirect(sm_job *job, const sm_response *response, sm_entry *moved)
{
    const sm_entry *entry = job->entry;
    sm_resolved target;
    if (!sm_response_is_redirect(response) || entry->hops == SM_MAX_REDIRECT_HOPS ||
        sm_job_locate(job, response, &job->worker->arena, &target) != SM_URL_HTTP)
        return false;
    sm_page hop = {.url = entry->url, .found_on = entry->found_on, .redirect = target.url.text};
    sm_redirect_loop loop =
        sm_redirects_note(&job->worker->crawl->redirects, &hop, response->sets_cookie);
    bool is_second_try = loop == SM_REDIRECT_LOOP_WITH_COOKIE && !(entry->flags & SM_ENTRY_AGAIN);
    if (loop != SM_REDIRECT_LOOP_NONE && !is_second_try)
        return false;
    *moved = (sm_entry){
        .url = target.url.text,
        .found_on = entry->url,
        .depth = entry->depth,
        .flags = (entry->flags & SM_ENTRY_GUESSED) | (is_second_try ? SM_ENTRY_AGAIN : 0),
        .hops = entry->hops + 1,
    };
    return true;
}

/* Storage services answer 403 for a file that does not exist. */
static bool says_missing(const sm_response *response)
{
    return response->status / 100 == 4 && !response->is_challenge && !sm_retry_may_help(response);
}

static sm_status finish(sm_job *job, const sm_response *response, sm_error *error)
{
    const sm_entry *entry = job->entry;
    sm_str url = entry->url;
    sm_entry moved;
    sm_status status = SM_OK;
    if (sm_response_is_success(response) && !response->fault && !response->is_challenge) {
        status = finish_reading(job, error);
        if (status == SM_OK && (!job->state || was_page(job->state)))
            status = sm_sitemap_guess_again(job, error);
    } else if (plan_redirect(job, response, &moved)) {
        status = sm_sitemap_follow_redirect(job, moved, error);
    } else if ((entry->flags & SM_ENTRY_GUESSED) && says_missing(response)) {
        status = sm_sitemap_guess_again(job, error);
    } else {
        /* It is not done, so resuming asks for it again. */
        sm_str cause = sm_response_is_redirect(response)
                           ? SM_STR("its redirects lead nowhere, or in a circle")
                           : sm_job_describe(job, response);
        sm_crawl_say(job->worker->crawl, SM_LEVEL_WARNING, "sitemap %.*s: %.*s", SM_STR_ARG(url),
                     SM_STR_ARG(cause));
        return sm_job_complete(job, error);
    }
    sm_seed seed = {SM_SEED_SITEMAP_DONE, url, entry->found_on};
    if (status == SM_OK)
        status = sm_outlet_seed(&job->worker->outlet, &seed, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

/* Filters choose among pages, not among the sitemaps that list them. */
static sm_skip_reason screen(const sm_job *job)
{
    sm_skip_reason reason = sm_scope_judge(job->worker->scope, &job->url);
    return reason == SM_SKIP_FILTER ? SM_SKIP_NONE : reason;
}

/* A sitemap named by the user or by robots.txt itself is meant to be read. */
static sm_robots_use robots_use(const sm_job *job)
{
    bool is_named = job->entry->depth == 0 && !(job->entry->flags & SM_ENTRY_GUESSED);
    return is_named ? SM_ROBOTS_UNUSED : sm_job_obey_robots(job);
}

static sm_status skip(sm_job *job, sm_skip_reason reason, sm_error *error)
{
    if (reason == SM_SKIP_ROBOTS)
        sm_crawl_say(job->worker->crawl, SM_LEVEL_WARNING, "sitemap %.*s: robots.txt forbids it",
                     SM_STR_ARG(job->url.text));
    return sm_job_complete(job, error);
}

static sm_status start(sm_job *job, sm_error *error)
{
    return sm_job_send(job, (sm_request){.url = job->url, .sink.stream = on_bytes}, error);
}

/* Sitemaps are often static files, which are served while pages are not. */
static sm_status examine(sm_job *job, const sm_response *response, sm_error *error)
{
    (void)response, (void)error;
    if (job->evidence.type != SM_TYPE_FAILURE)
        job->evidence.type = SM_TYPE_NONE;
    return SM_OK;
}

const sm_job_ops sm_sitemap_ops = {
    .screen = screen,
    .robots_use = robots_use,
    .skip = skip,
    .start = start,
    .examine = examine,
    .finish = finish,
    .free_state = free_reading,
    .may_be_private = true,
};
