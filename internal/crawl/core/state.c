#include "crawl/core/state.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/utf8.h"

void sm_crawl_say(sm_crawl *crawl, sm_level level, const char *format, ...)
{
    if (!crawl->observer.message)
        return;
    char text[2048];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    sm_utf8_mask_controls(text, strlen(text));

    SM_LOCK_SCOPE(&crawl->lock);
    crawl->observer.message(crawl->observer.context, level, text);
}

void sm_crawl_stop(sm_crawl *crawl)
{
    crawl->stopping = true;
    sem_post(&crawl->attention);
}

void sm_crawl_fail(sm_crawl *crawl, sm_status status, const sm_error *error)
{
    pthread_mutex_lock(&crawl->lock);
    if (crawl->failure.status == SM_OK) {
        crawl->failure = *error;
        crawl->failure.status = status;
    }
    pthread_mutex_unlock(&crawl->lock);
    sm_crawl_stop(crawl);
}

void sm_crawl_note_start_trouble(sm_crawl *crawl, sm_str url, sm_str trouble)
{
    SM_LOCK_SCOPE(&crawl->lock);
    if (crawl->start_trouble.status == SM_OK)
        sm_fail(&crawl->start_trouble, SM_ERR_NO_SITE, "%.*s gave no page: %.*s",
                SM_STR_ARG(sm_str_take(url, 400)), SM_STR_ARG(trouble));
}

/* A start URL's own login is for its site alone, and there it comes before --user. */
static const char *login_for(const sm_crawl *crawl, const sm_url *url)
{
    for (size_t i = 0; crawl->has_logins && i < crawl->start_count; i++) {
        const sm_start *start = &crawl->starts[i];
        if (start->login &&
            sm_str_equal(sm_url_site_without_www(&start->url), sm_url_site_without_www(url)))
            return start->login;
    }
    return crawl->config->user;
}

sm_origin *sm_crawl_origin(sm_crawl *crawl, sm_scope_view *scope, const sm_url *url)
{
    sm_origin *origin = sm_origins_find(&crawl->origins, url);
    if (origin)
        return origin;
    bool identify = sm_scope_may_authenticate(scope, url);
    return sm_origins_add(&crawl->origins, url, identify, identify ? login_for(crawl, url) : NULL);
}

void sm_crawl_read_stats(sm_crawl *crawl, sm_stats *stats)
{
    const sm_counters *counters = &crawl->counters;
    sm_frontier_stats frontier;
    crawl->frontier.ops->stats(crawl->frontier.self, &frontier);
    *stats = (sm_stats){
        .crawled = counters->crawled,
        .errors = counters->errors,
        .resumed = counters->resumed,
        .queued = frontier.queued + frontier.unsettled,
        .shared_pages = frontier.shared_pages,
        .shared_errors = frontier.shared_errors,
        .queue_peak = frontier.queue_peak,
        .in_flight_peak = counters->in_flight_peak,
        .bytes_received = counters->bytes_received,
        .bytes_stored = crawl->folder ? sm_folder_bytes(crawl->folder) : 0,
        .elapsed_ms = (uint64_t)((sm_now_us() - crawl->started_us) / SM_US_PER_MS),
    };
    stats->discovered = stats->crawled + stats->queued;
    for (int reason = 0; reason < SM_SKIP_REASON_COUNT; reason++) {
        stats->skipped[reason] = counters->skipped[reason];
        stats->discovered += stats->skipped[reason];
    }
}
