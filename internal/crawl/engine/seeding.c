#include "crawl/engine/seeding.h"

#include <time.h>

#include "base/error.h"
#include "config/netrc.h"
#include "config/private.h"
#include "crawl/core/address_guard.h"
#include "crawl/core/admit.h"
#include "crawl/kinds/sitemap_search.h"
#include "parse/url/route.h"

/* From the URL itself, else from netrc unless --user has a password. NULL leaves it to --user. */
static const char *login_of(sm_crawl *crawl, const sm_resolved *start, sm_str netrc)
{
    sm_str user = sm_str_of(crawl->config->user);
    SM_SCOPED(sm_buf) login = {0};
    bool found = start->userinfo.ptr;
    if (found)
        sm_url_percent_decode(start->userinfo, &login);
    else if (!sm_str_contains(user, SM_STR(":")))
        found = sm_netrc_find(netrc, sm_url_host(&start->url), user, &login);
    crawl->arena.failed |= login.failed;
    return found ? sm_arena_copy(&crawl->arena, sm_buf_str(&login)).ptr : NULL;
}

/* There may be millions, and most are typed in the form that they keep, so they share that text. */
static sm_status read_start(sm_crawl *crawl, sm_scope_view *view, const char *typed, sm_str netrc,
                            sm_start *start, sm_error *error)
{
    SM_SCOPED(sm_arena) scratch = {0};
    sm_resolved resolved;
    sm_status status = sm_url_from_user(typed, &scratch, &resolved, error);
    if (status == SM_OK)
        status = sm_scope_add_site(crawl->scope, &resolved.url, true, NULL, error);
    if (status != SM_OK)
        return status;
    sm_arena *arena = &crawl->arena;
    sm_str given =
        sm_arena_copy_unless_same(arena, sm_url_with_route(resolved, &scratch), sm_str_of(typed));
    start->given = given.ptr;
    start->login = login_of(crawl, &resolved, netrc);
    crawl->has_logins |= start->login != NULL;
    sm_scope_rewrite(view, &resolved, &scratch);
    start->page = sm_arena_copy_unless_same(arena, sm_url_with_route(resolved, &scratch), given);
    start->url = resolved.url;
    start->url.text = sm_arena_copy_unless_same(arena, resolved.url.text, start->page);
    arena->failed |= scratch.failed;
    if (start->url.text.len > SM_MAX_URL_BYTES)
        return sm_fail(error, SM_ERR_USAGE, "a start URL is longer than %d bytes",
                       SM_MAX_URL_BYTES);
    return SM_OK;
}

sm_status sm_seeding_read_starts(sm_crawl *crawl, sm_error *error)
{
    sm_list typed = crawl->config->start_urls;
    if (typed.count == 0)
        return sm_fail(error, SM_ERR_USAGE, "no start URL was given");
    crawl->starts = sm_arena_alloc(&crawl->arena, typed.count, sizeof *crawl->starts);
    const char **given = sm_arena_alloc(&crawl->arena, typed.count, sizeof *given);
    sm_scope_view *view = sm_scope_view_new(crawl->scope);

    SM_SCOPED(sm_buf) netrc = {0};
    sm_status status = crawl->starts && given && view ? sm_netrc_read(crawl->config, &netrc, error)
                                                      : sm_fail_memory(error);
    for (size_t i = 0; status == SM_OK && i < typed.count; i++) {
        status =
            read_start(crawl, view, typed.items[i], sm_buf_str(&netrc), &crawl->starts[i], error);
        given[i] = crawl->starts[i].given;
    }
    sm_scope_view_free(view);
    crawl->start_count = typed.count;
    crawl->info.start_urls = (sm_list){given, typed.count};
    return status == SM_OK && crawl->arena.failed ? sm_fail_memory(error) : status;
}

static sm_status admit_mounted_page(void *worker, sm_str url, sm_error *error)
{
    sm_admit(worker, &(sm_entry){.url = url});
    return sm_admit_send(worker, error);
}

static sm_status admit_start(sm_worker *worker, const sm_start *start, sm_error *error)
{
    const sm_url *url = &start->url;
    const sm_mount *mount = sm_mounts_find(&worker->crawl->mounts, url);
    if (mount && sm_private(worker->crawl->config)->starts_only)
        return admit_mounted_page(worker, url->text, error);
    if (mount)
        return sm_mount_list_pages(mount, admit_mounted_page, worker, error);
    sm_status status = sm_address_guard_name(worker, url, error);
    if (status != SM_OK)
        return status;
    sm_entry entry = {.url = start->page, .flags = SM_ENTRY_START};
    sm_admit_apply_filter(worker->crawl, NULL, &entry);
    sm_admit(worker, &entry);
    return sm_admit_send(worker, error);
}

/* The crawl would go on logged out, and look like any other. */
static void warn_of_unused_cookies(sm_crawl *crawl)
{
    for (size_t i = 0; i < crawl->start_count; i++) {
        if (sm_cookie_pool_serves(&crawl->network.cookies, sm_url_host(&crawl->starts[i].url),
                                  (uint64_t)time(NULL)))
            return;
    }
    sm_crawl_say(crawl, SM_LEVEL_WARNING, "%s has no cookie for %.*s, or only expired ones",
                 crawl->config->cookie_file, SM_STR_ARG(sm_url_host(&crawl->starts[0].url)));
}

sm_status sm_seeding_admit_starts(sm_worker *worker, sm_error *error)
{
    const sm_crawl *crawl = worker->crawl;
    sm_address_guard_init(worker->crawl);
    if (crawl->config->cookie_file)
        warn_of_unused_cookies(worker->crawl);
    sm_status status = sm_sitemaps_name_origins(worker, error);
    for (size_t i = 0; status == SM_OK && i < crawl->start_count; i++)
        status = admit_start(worker, &crawl->starts[i], error);
    return status;
}

sm_status sm_seeding_write_starts(sm_worker *worker, sm_error *error)
{
    const sm_crawl *crawl = worker->crawl;
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < crawl->start_count; i++) {
        sm_seed seed = {.kind = SM_SEED_START, .url = crawl->starts[i].page};
        status = sm_outlet_seed(&worker->outlet, &seed, error);
        if (status == SM_OK && sm_outlet_is_full(&worker->outlet))
            status = sm_worker_commit(worker, error);
    }
    return status == SM_OK ? sm_worker_commit(worker, error) : status;
}
