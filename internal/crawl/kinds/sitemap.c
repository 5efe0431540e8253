#include "crawl/kinds/sitemap.h"

#include <stdlib.h>

#include "base/error.h"
#include "crawl/core/address_guard.h"
#include "crawl/core/admit.h"
#include "crawl/kinds/kinds.h"
#include "crawl/kinds/recrawl.h"
#include "crawl/kinds/sitemap_names.h"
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

bool sm_sitemaps_want_own(const sm_config *config)
{
    for (size_t i = 0; i < config->sitemaps.count; i++) {
        if (config->sitemaps.items[i][0] == '\0')
            return true;
    }
    return false;
}

static bool is_full_url(const char *given)
{
    return given[0] != '\0' && given[0] != '/';
}

sm_status sm_sitemaps_check(const sm_config *config, sm_arena *arena, sm_error *error)
{
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < config->sitemaps.count; i++) {
        sm_resolved resolved;
        if (!is_full_url(config->sitemaps.items[i]))
            continue;
        status = sm_url_from_user(config->sitemaps.items[i], arena, &resolved, error);
        if (status == SM_OK && resolved.userinfo.ptr)
            status =
                sm_fail(error, SM_ERR_USAGE, "--sitemap takes no login in its URL: use --user");
    }
    return status;
}

sm_status sm_sitemaps_name_origins(sm_worker *worker, sm_error *error)
{
    sm_list given = worker->crawl->config->sitemaps;
    for (size_t i = 0; i < given.count; i++) {
        if (!is_full_url(given.items[i]))
            continue;
        sm_resolved resolved;
        sm_status status = sm_url_from_user(given.items[i], &worker->arena, &resolved, error);
        if (status == SM_OK)
            status = sm_address_guard_name(worker, &resolved.url, error);
        if (status != SM_OK)
            return status;
    }
    return SM_OK;
}

static bool resolve(sm_job *job, sm_str location, const sm_url *base, sm_resolved *out)
{
    return sm_url_resolve(location, base, NULL, &job->worker->arena, out) == SM_URL_HTTP &&
           out->url.text.len <= SM_MAX_URL_BYTES;
}

static sm_status admit_sitemap(sm_job *job, sm_entry entry, sm_error *error)
{
    entry.kind = SM_ENTRY_SITEMAP;
    sm_admit(job->worker, &entry);
    sm_seed seed = {SM_SEED_SITEMAP, entry.url, entry.found_on};
    return sm_outlet_seed(&job->worker->outlet, &seed, error);
}

static sm_status seed_one(sm_job *job, const char *location, sm_entry entry, sm_error *error)
{
    sm_resolved resolved;
    if (resolve(job, sm_str_of(location), &job->url, &resolved)) {
        entry.url = resolved.url.text;
        return admit_sitemap(job, entry, error);
    }
    if (sm_job_lacked_memory(job))
        return sm_fail_memory(error);
    sm_crawl_say(job->worker->crawl, SM_LEVEL_WARNING, "sitemap %s: not a valid URL", location);
    return SM_OK;
}

/* At the root, and in the folder of the start page. */
static sm_status seed_guesses(sm_job *job, sm_error *error)
{
    sm_entry guess = {.found_on = job->url.text, .flags = SM_ENTRY_GUESSED};
    sm_status status = seed_one(job, "/" SM_FIRST_SITEMAP_NAME, guess, error);
    if (status == SM_OK && sm_str_contains(sm_str_drop(sm_url_path(&job->url), 1), SM_STR("/")))
        status = seed_one(job, SM_FIRST_SITEMAP_NAME, guess, error);
    return status;
}

static sm_status seed_own(sm_job *job, sm_error *error)
{
    const sm_robots *robots = sm_origin_robots(job->origin);
    if (!robots && !job->worker->crawl->config->ignore_robots)
        return SM_OK;
    sm_list named = robots ? sm_robots_sitemaps(robots) : (sm_list){0};
    if (named.count == 0)
        return seed_guesses(job, error);
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < named.count; i++)
        status = seed_one(job, named.items[i], (sm_entry){0}, error);
    return status;
}

static sm_status seed_given(sm_job *job, const char *given, sm_error *error)
{
    sm_resolved resolved;
    sm_status status = sm_url_from_user(given, &job->worker->arena, &resolved, error);
    if (status != SM_OK)
        return status;
    return admit_sitemap(job, (sm_entry){.url = resolved.url.text}, error);
}

sm_status sm_sitemaps_seed(sm_job *job, sm_error *error)
{
    sm_list given = job->worker->crawl->config->sitemaps;
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < given.count; i++) {
        if (is_full_url(given.items[i]))
            status = seed_given(job, given.items[i], error);
        else
            status = given.items[i][0] ? seed_one(job, given.items[i], (sm_entry){0}, error)
                                       : seed_own(job, error);
    }
    return status;
}

/* A guess was found on the start page, and any other sitemap on an index or nowhere. */
static bool was_guessed(const sm_seed *seed)
{
    sm_url url;
    sm_url finder;
    return sm_url_split(seed->url, &url) && sm_sitemap_name_is_usual(&url) &&
           sm_url_split(seed->found_on, &finder) && !sm_sitemap_name_is_likely(&finder);
}

void sm_sitemaps_restore(sm_worker *worker, const sm_seed *seed)
{
    sm_entry entry = {
        .url = seed->url,
        .found_on = seed->found_on,
        .depth = seed->found_on.ptr != NULL,
        .flags = was_guessed(seed) ? SM_ENTRY_GUESSED : 0,
        .kind = SM_ENTRY_SITEMAP,
    };
    sm_admit(worker, &entry);
}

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
    return admit_sitemap(job, entry, error);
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
    if (!resolve(job, sm_arena_copy(&worker->arena, location), &job->request.url, &resolved)) {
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
    sm_loop loop = sm_redirects_note(&job->worker->crawl->redirects, &hop, response->sets_cookie);
    bool is_second_try = loop == SM_LOOP_WITH_COOKIE && !(entry->flags & SM_ENTRY_AGAIN);
    if (loop != SM_LOOP_NONE && !is_second_try)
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

/* If the job was a guess, tries the next name. */
static sm_status guess_again(sm_job *job, sm_error *error)
{
    const sm_entry *entry = job->entry;
    if (!(entry->flags & SM_ENTRY_GUESSED))
        return SM_OK;
    const char *name = sm_sitemap_name_after(&job->url);
    sm_entry guess = {.found_on = entry->found_on, .flags = SM_ENTRY_GUESSED};
    if (name)
        return seed_one(job, name, guess, error);
    const char *last_slash = memrchr(entry->url.ptr, '/', entry->url.len);
    if (sm_sitemap_name_is_likely(&job->url))
        sm_crawl_say(job->worker->crawl, SM_LEVEL_NOTICE,
                     "there is no sitemap at %.*s" SM_FIRST_SITEMAP_NAME
                     ", or by another usual name",
                     (int)(last_slash + 1 - entry->url.ptr), entry->url.ptr);
    return SM_OK;
}

static sm_status follow_redirect(sm_job *job, sm_entry moved, sm_error *error)
{
    sm_url target;
    sm_url_split(moved.url, &target);
    sm_status status = admit_sitemap(job, moved, error);
    return status == SM_OK && !sm_sitemap_name_is_likely(&target) ? guess_again(job, error)
                                                                  : status;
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
            status = guess_again(job, error);
    } else if (plan_redirect(job, response, &moved)) {
        status = follow_redirect(job, moved, error);
    } else if ((entry->flags & SM_ENTRY_GUESSED) && says_missing(response)) {
        status = guess_again(job, error);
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
