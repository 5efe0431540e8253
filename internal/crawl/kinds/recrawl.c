#include "crawl/kinds/recrawl.h"

#include "base/error.h"
#include "base/hash.h"
#include "page/predicates.h"
#include "parse/sitemap/date.h"
#include "store/save/saver.h"

enum {
    UNDATED = 1, /* in `listed_at` */
    MAX_VALIDATOR_BYTES = 1024,
};

/*
 * The wait is a deferral, which ends when all else is done. With --depth, sitemaps come first in
 * any case. A URL that the trap guard might refuse must come to it undeferred.
 */
bool sm_recrawl_awaits_sitemaps(const sm_job *job)
{
    sm_crawl *crawl = job->worker->crawl;
    const sm_config *config = crawl->config;
    const sm_entry *entry = job->entry;
    if (!config->trust_lastmod || crawl->has_read_sitemaps)
        return false;
    if (entry->flags & SM_ENTRY_DEFERRED)
        crawl->has_read_sitemaps = true;
    if (config->depth != SM_UNLIMITED || config->resume || sm_crawl_is_shared(crawl) ||
        !entry->depth || entry->kind != SM_ENTRY_PAGE || sm_url_query(&job->url).len ||
        (entry->flags & (SM_ENTRY_DEFERRED | SM_ENTRY_DOUBTFUL | SM_ENTRY_AGAIN)))
        return false;
    sm_old_record record = sm_since_find(crawl->since, entry->url);
    return record.crawl && record.crawl->is_comparable && !record.crawl->listed_at[record.number];
}

/* Of several dates, the latest counts. */
void sm_recrawl_note_lastmod(sm_old_record record, sm_str lastmod)
{
    _Atomic uint32_t *known = &record.crawl->listed_at[record.number];
    uint32_t date = (uint32_t)SM_MIN(SM_MAX(sm_date_latest(lastmod), UNDATED), UINT32_MAX);
    for (uint32_t was = *known; was < date && !atomic_compare_exchange_weak(known, &was, date);)
        continue;
}

/* When the server last showed the record to be right, at the earliest. */
static uint32_t checked_at(const sm_old_crawl *crawl, const sm_page *old)
{
    return old->checked_at ? old->checked_at : crawl->started_at;
}

/*
 * A warning may have had a passing cause. Where a trap ends, the guard finds only by the text of
 * its pages.
 */
static bool may_carry(sm_job *job, const sm_page *old)
{
    const sm_crawl *crawl = job->worker->crawl;
    return sm_str_equal(old->url, job->entry->url) && sm_page_is_readable(old) &&
           old->content_hash.ptr && !old->rendered && !old->warning_count &&
           (old->saved.ptr || !crawl->config->save) &&
           !sm_page_is_in_doubt(old, job->old.crawl->seed_kinds) &&
           !(crawl->traps && sm_since_was_trap(crawl->since, &job->url));
}

/* Which sites are internal depends on the start URLs, and on where they redirect today. */
static bool has_same_link_types(const sm_job *job, const sm_page *old)
{
    sm_scope_view *scope = job->worker->scope;
    sm_str root = sm_str_take(job->url.text, job->url.path_start + 1);
    for (const sm_link *link = old->links; link < old->links + old->link_count; link++) {
        sm_url url;
        bool is_internal = sm_link_is_internal(link);
        if (!(is_internal && sm_str_starts_with(link->url, root)) && sm_link_is_http(link) &&
            sm_url_split(link->url, &url) && sm_scope_is_internal(scope, &url) != is_internal)
            return false;
    }
    return true;
}

void sm_recrawl_read(sm_job *job, const sm_response *response)
{
    sm_page *page = &job->worker->page;
    *page = *job->old_page;
    page->depth = job->entry->depth;
    page->found_on = job->entry->found_on;
    page->checked_at = response->head.ptr ? 0 : checked_at(job->old.crawl, page);
    /* A known tag stays, since a 304 spells it as for an uncompressed reply. */
    if (!page->etag.len && response->etag.len)
        page->etag = response->etag;
    if (response->last_modified.ptr) {
        page->last_modified = response->last_modified;
        page->modified_now = sm_response_is_modified_now(response);
    }
    page->saved = SM_ABSENT;
    page->unchanged = true;
}

/* False if --save needs the old body, and that is lost. */
static bool load_body(sm_job *job)
{
    if (!job->worker->crawl->config->save)
        return true;
    job->old_body = sm_saver_load(job->old.crawl->dir_fd, job->old_page, &job->arena);
    return job->old_body.ptr;
}

static sm_status carry(sm_job *job, sm_response reply, sm_job_step *next, sm_error *error)
{
    job->is_carried = true;
    *sm_old_marks(job->old) |= SM_SINCE_WAS_CARRIED;
    reply.status = job->old_page->status;
    reply.content_type = job->old_page->content_type;
    return next(job, &reply, error);
}

uint32_t sm_recrawl_hash_headers(const sm_response *response)
{
    if (!response->link.len && !response->refresh.len)
        return 0;
    return (uint32_t)sm_hash_in(sm_hash_in(0, response->link), response->refresh) | 1;
}

/*
 * A change to the server's configuration changes these headers, and no validator. Some servers
 * leave them out of every 304, which fetching one such page whole shows.
 */
static bool has_same_headers(sm_job *job, const sm_response *response, const sm_page *old)
{
    uint32_t hash = sm_recrawl_hash_headers(response);
    if (hash == old->header_hash && sm_str_equal(old->x_robots_tag, response->x_robots_tag))
        return true;
    if (hash || response->x_robots_tag.len)
        return false;
    *sm_old_marks(job->old) |= job->origin->has_bare_304 ? 0 : SM_SINCE_304_LACKED_HEADERS;
    return job->origin->has_bare_304;
}

/* Without the weak mark and the quotes. */
static sm_str tag_text(sm_str etag)
{
    sm_str text = sm_str_starts_with(etag, SM_STR("W/")) ? sm_str_drop(etag, 2) : etag;
    return text.len >= 2 && text.ptr[0] == '"' ? (sm_str){text.ptr + 1, text.len - 2} : text;
}

/*
 * A server that goes by dates alone answers 304 for a page that was put back to an older version,
 * but names that version. A 304's tag may lack the "-gzip" or the like of a compressed reply.
 */
static bool names_same_version(const sm_response *response, const sm_page *old)
{
    if (!old->etag.len)
        return !response->last_modified.len ||
               sm_str_equal(response->last_modified, old->last_modified);
    if (!response->etag.len)
        return true;
    sm_str known = tag_text(old->etag);
    sm_str named = tag_text(response->etag);
    return sm_str_starts_with(known, named) &&
           (known.len == named.len || known.ptr[named.len] == '-');
}

sm_status sm_recrawl_receive(sm_job *job, const sm_response *response, sm_job_step *next,
                             sm_error *error)
{
    if (!job->old.crawl || response->status != 304 || response->fault || response->is_challenge)
        return next(job, response, error);
    const sm_page *old = job->old_page;
    if (has_same_link_types(job, old) && names_same_version(response, old) &&
        has_same_headers(job, response, old) && load_body(job) &&
        sm_since_believes(job->worker->crawl->since, job->origin, job->old, SM_CLAIM_NOT_MODIFIED))
        return carry(job, *response, next, error);
    *sm_old_marks(job->old) |= SM_SINCE_FETCH_WHOLE;
    return sm_job_requeue(job, 0, error);
}

static bool is_fit_for_header(sm_str value)
{
    for (size_t i = 0; i < value.len; i++) {
        if ((unsigned char)value.ptr[i] < ' ')
            return false;
    }
    return value.len && value.len <= MAX_VALIDATOR_BYTES;
}

/* Apache appends the content coding to the tag that it sends, and then knows only the bare one. */
static void add_tags(sm_buf *out, sm_str etag)
{
    static const sm_str codings[] = {SM_STR_INIT("-gzip\""), SM_STR_INIT("-br\"")};
    for (size_t i = 0; i < SM_COUNT(codings); i++) {
        if (sm_str_ends_with(etag, codings[i])) {
            sm_buf_add(out, sm_str_take(etag, etag.len - codings[i].len));
            sm_buf_add_text(out, "\", ");
        }
    }
    sm_buf_add(out, etag);
}

/* A date within a second of its reply could hide a change in that second (RFC 9110, 8.8.2.2). */
static sm_list conditions_for(sm_job *job, const sm_page *old)
{
    const char **headers = sm_arena_alloc(&job->arena, 2, sizeof *headers);
    size_t count = 0;
    sm_buf line = {0};
    if (headers && is_fit_for_header(old->etag)) {
        sm_buf_add_text(&line, "If-None-Match: ");
        add_tags(&line, old->etag);
        headers[count++] = sm_arena_adopt(&job->arena, &line).ptr;
    }
    if (headers && is_fit_for_header(old->last_modified) && !old->modified_now) {
        sm_buf_add_text(&line, "If-Modified-Since: ");
        sm_buf_add(&line, old->last_modified);
        headers[count++] = sm_arena_adopt(&job->arena, &line).ptr;
    }
    return (sm_list){headers, count};
}

/* A start URL is always requested, as it shows whether the site is there. */
static bool is_listed_as_older(const sm_job *job, const sm_page *old)
{
    const sm_old_crawl *crawl = job->old.crawl;
    uint32_t listed_at = crawl->listed_at ? crawl->listed_at[job->old.number] : 0;
    return listed_at > UNDATED && listed_at < checked_at(crawl, old) &&
           !(job->entry->flags & SM_ENTRY_START);
}

static sm_status send_for_known(sm_job *job, sm_request request, const sm_page *old,
                                sm_error *error)
{
    sm_trust *validators = &job->origin->trust[SM_CLAIM_NOT_MODIFIED];
    if (is_listed_as_older(job, old) &&
        sm_since_believes(job->worker->crawl->since, job->origin, job->old, SM_CLAIM_LASTMOD)) {
        if (has_same_link_types(job, old) && load_body(job))
            return carry(job, (sm_response){.content_length = -1}, job->ops->finish, error);
    } else if (!validators->is_lost) {
        request.headers = conditions_for(job, old);
    }
    if (!request.headers.count)
        job->old.crawl = NULL;
    return sm_job_lacked_memory(job) ? sm_fail_memory(error) : sm_job_send(job, request, error);
}

sm_status sm_recrawl_send(sm_job *job, sm_request request, sm_error *error)
{
    sm_worker *worker = job->worker;
    bool is_page = request.method == SM_METHOD_GET && request.sink.keep == SM_KEEP_HTML &&
                   sm_job_follows_links(job) && !worker->crawl->link_filter.visit;
    if (is_page && !job->entry->tries.is_retest)
        job->old = sm_since_find(worker->crawl->since, job->entry->url);
    if (job->old.crawl && job->old.crawl->is_comparable &&
        !(*sm_old_marks(job->old) & SM_SINCE_FETCH_WHOLE)) {
        sm_page *old = job->old_page = sm_arena_alloc(&job->arena, 1, sizeof *old);
        sm_status status =
            old ? sm_since_read(worker, job->old, &job->arena, old, error) : sm_fail_memory(error);
        if (status != SM_OK || may_carry(job, old))
            return status == SM_OK ? send_for_known(job, request, old, error) : status;
    }
    job->old.crawl = NULL;
    return sm_job_send(job, request, error);
}
