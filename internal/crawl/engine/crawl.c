/* Making and unmaking a crawl. */
#include <stdlib.h>

#include "base/error.h"
#include "config/private.h"
#include "config/settings.h"
#include "crawl/core/admit.h"
#include "crawl/engine/seeding.h"
#include "crawl/kinds/sitemap_search.h"
#include "page/content.h"

static void warn(void *crawl, const char *message)
{
    sm_crawl_say(crawl, SM_LEVEL_WARNING, "%s", message);
}

static sm_status prepare(sm_crawl *crawl, sm_error *error)
{
    const sm_config *config = crawl->config;
    pthread_mutex_init(&crawl->lock, NULL);
    sem_init(&crawl->attention, 0, 0);
    sm_origins_init(&crawl->origins);
    bool allocated = sm_redirects_init(&crawl->redirects);
    sm_status status = sm_network_init(&crawl->network, config, error);
    crawl->network.warn = warn;
    crawl->network.warn_context = crawl;

    crawl->recent = sm_admit_recent_new();
    crawl->traps = config->no_trap_guard ? NULL : sm_traps_new(config);
    if (!allocated || !crawl->recent || (!crawl->traps && !config->no_trap_guard))
        return sm_fail_memory(error);
    crawl->info.dir = config->dir;
    crawl->info.extras = sm_private(config)->record_references ? SM_EXTRA_REFERENCES : 0;
    crawl->info.extras |= config->save ? SM_EXTRA_SAVED : 0;
    crawl->info.extras |= config->audit ? SM_EXTRA_AUDIT : 0;
    crawl->info.extras |= config->since.count ? SM_EXTRA_UNCHANGED : 0;

    if (status == SM_OK)
        status = sm_content_plan(config, &crawl->arena, &crawl->info, &crawl->blank_fields, error);
    if (status == SM_OK)
        status = sm_scope_new(config, &crawl->scope, error);
    if (status == SM_OK)
        status = sm_mounts_init(&crawl->mounts, sm_private(config)->mounts, &crawl->arena, error);
    if (status == SM_OK)
        status = sm_seeding_read_starts(crawl, error);
    if (status == SM_OK)
        status = sm_sitemaps_check(config, &crawl->arena, error);
    return status;
}

sm_status sm_crawl_new(const sm_config *config, sm_crawl **out, sm_error *error)
{
    *out = NULL;
    sm_status status = sm_settings_check(config, error);
    if (status != SM_OK)
        return status;
    sm_crawl *crawl = calloc(1, sizeof *crawl);
    if (!crawl)
        return sm_fail_memory(error);
    crawl->config = sm_settings_with_implied(config, &crawl->full_config);
    status = prepare(crawl, error);
    if (status == SM_OK)
        *out = crawl;
    else
        sm_crawl_free(crawl);
    return status;
}

void sm_crawl_free(sm_crawl *crawl)
{
    if (!crawl)
        return;
    sm_crawl_set_frontier(crawl, (sm_frontier){0});
    if (crawl->lines.ops)
        crawl->lines.ops->destroy(crawl->lines.self);
    sm_outputs_deinit(&crawl->outputs);
    sm_since_free(crawl->since);
    sm_folder_free(crawl->folder);
    sm_network_deinit(&crawl->network);
    sm_redirects_deinit(&crawl->redirects);
    sm_origins_deinit(&crawl->origins);
    sm_traps_free(crawl->traps);
    sm_scope_free(crawl->scope);
    sm_arena_deinit(&crawl->arena);
    free(crawl->recent);
    sem_destroy(&crawl->attention);
    pthread_mutex_destroy(&crawl->lock);
    free(crawl);
}

sm_status sm_crawl_add_writer(sm_crawl *crawl, sm_writer writer, sm_error *error)
{
    return sm_outputs_add(&crawl->outputs, writer, error);
}

void sm_crawl_set_frontier(sm_crawl *crawl, sm_frontier frontier)
{
    if (crawl->frontier.ops)
        crawl->frontier.ops->destroy(crawl->frontier.self);
    crawl->frontier = frontier;
}

void sm_crawl_observe(sm_crawl *crawl, sm_observer observer)
{
    crawl->observer = observer;
}

void sm_crawl_set_link_filter(sm_crawl *crawl, sm_link_filter link_filter)
{
    crawl->link_filter = link_filter;
}
